package protocol

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

const timestampSize = 4

// Record is one frame of a recording, frames.bin (section 5).
type Record struct {
	HostTimeMs uint32
	Frame      Frame
}

// Append writes the record at the end of dst.
func (r Record) Append(dst []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(dst, r.HostTimeMs), r.Frame...)
}

// InvalidRecordingError says where a recording stops being valid.
type InvalidRecordingError struct {
	Offset int64 // of the record at fault
	Cause  string
	Frame  Frame // the record's, if its CRC is the cause
}

func (e *InvalidRecordingError) Error() string {
	return fmt.Sprintf("invalid recording: the record at offset %d %s", e.Offset, e.Cause)
}

// RecordingReader reads and validates a recording in constant memory.
type RecordingReader struct {
	source *bufio.Reader
	offset int64
}

// NewRecordingReader reads a recording from source.
func NewRecordingReader(source io.Reader) *RecordingReader {
	return &RecordingReader{source: bufio.NewReaderSize(source, 64<<10)}
}

// Next returns the next record, whose frame is valid until the next call. It
// returns io.EOF at the end, and an *InvalidRecordingError for damage, which
// is never skipped.
func (r *RecordingReader) Next() (Record, error) {
	head, err := r.source.Peek(timestampSize + lengthEnd)
	if len(head) == 0 && errors.Is(err, io.EOF) {
		return Record{}, io.EOF
	} else if err != nil {
		return Record{}, r.readError(err)
	}
	size, ok := FrameSize(head[timestampSize:])
	if !ok {
		return Record{}, &InvalidRecordingError{Offset: r.offset, Cause: "does not start a frame: no magic, or a length over 1024"}
	}
	whole, err := r.source.Peek(timestampSize + size)
	if err != nil {
		return Record{}, r.readError(err)
	}
	record := Record{binary.LittleEndian.Uint32(whole), whole[timestampSize:]}
	if !record.Frame.Intact() {
		return Record{}, &InvalidRecordingError{Offset: r.offset, Cause: "has a bad CRC", Frame: slices.Clone(record.Frame)}
	}
	r.offset += int64(len(whole))
	_, err = r.source.Discard(len(whole))
	return record, err
}

func (r *RecordingReader) readError(err error) error {
	if errors.Is(err, io.EOF) {
		return &InvalidRecordingError{Offset: r.offset, Cause: "runs past the end of the file"}
	}
	return err
}
