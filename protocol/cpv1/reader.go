package cpv1

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

// Reader decodes a stream. It reads no further than the frame that it returns.
type Reader struct {
	source  io.Reader
	header  [HeaderSize]byte
	payload []byte
	offset  int64
	err     error
}

// NewReader returns a Reader of source.
func NewReader(source io.Reader) *Reader { return &Reader{source: source} }

// Offset is where the next frame starts, or the one that failed, in bytes.
func (r *Reader) Offset() int64 { return r.offset }

// Next returns the next frame, whose PCM is valid until the next call. The error
// is io.EOF at a clean end. After an error, every call returns that error.
func (r *Reader) Next() (frame Frame, err error) {
	if r.err == nil {
		frame, r.err = r.read()
	}
	if r.err != nil {
		return Frame{}, r.err
	}
	r.offset += int64(HeaderSize + len(r.payload))
	return frame, nil
}

func (r *Reader) read() (frame Frame, err error) {
	if n, err := io.ReadFull(r.source, r.header[:]); errors.Is(err, io.ErrUnexpectedEOF) {
		return frame, ErrTruncated.because("%d of the header's %d bytes came", n, HeaderSize)
	} else if err != nil {
		return frame, err
	}
	le := binary.LittleEndian
	version, size := le.Uint16(r.header[4:]), le.Uint32(r.header[8:])
	switch frame.Type = Type(le.Uint16(r.header[6:])); {
	case string(r.header[:len(Magic)]) != Magic:
		return frame, ErrMagic.because("%q is not %q", r.header[:len(Magic)], Magic)
	case version != Version:
		return frame, ErrVersion.because("%d, and only %d exists", version, Version)
	case !frame.Type.known():
		return frame, ErrType.because("%d", uint16(frame.Type))
	}
	if err := checkSize(int64(size)); err != nil {
		return frame, err
	}
	r.payload = slices.Grow(r.payload[:0], int(size))[:size]
	if n, err := io.ReadFull(r.source, r.payload); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return frame, ErrTruncated.because("%d of the payload's %d bytes came", n, size)
	} else if err != nil {
		return frame, err
	}
	if frame.Type == TypeAudio {
		frame.Audio, err = parseAudio(r.payload)
	} else {
		frame.Message, err = parseMessage(frame.Type, r.payload)
	}
	return frame, err
}
