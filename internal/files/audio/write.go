package audio

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
)

const (
	// maxDataSize leaves room for a header in RIFF's 32-bit length.
	maxDataSize = math.MaxUint32 - 128
	// writeSize is how many bytes a Writer gathers between calls of Sync.
	writeSize = 64 << 10
	// mark is a LIST/INFO chunk that names the software that wrote the file.
	mark = "LIST\x16\x00\x00\x00INFOISFT\x0a\x00\x00\x00isaac-sim\x00"
)

var errTooLong = errors.New("a WAV file cannot hold more than 4 GiB")

// IsMarked reports whether a file is from a Writer or from AppendMarkedWAV.
func IsMarked(content io.Reader) bool {
	head := make([]byte, len(Format{1, 1, Float32}.appendHeader(nil, 0, mark)))
	n, _ := io.ReadFull(content, head)
	return bytes.HasPrefix(head, []byte("RIFF")) && bytes.Contains(head[:n], []byte(mark+"data"))
}

// AppendWAV appends a whole mono pcm16 file, with the plain header of 44 bytes.
func AppendWAV(dst []byte, samples []int16, rate int) []byte {
	return appendWAV(dst, samples, rate, "")
}

// AppendMarkedWAV is AppendWAV for a file that names isaac-sim as its writer.
func AppendMarkedWAV(dst []byte, samples []int16, rate int) []byte {
	return appendWAV(dst, samples, rate, mark)
}

func appendWAV(dst []byte, samples []int16, rate int, chunks string) []byte {
	format := Format{rate, 1, PCM16}
	dst = format.appendHeader(dst, uint32(len(samples)*format.sampleSize()), chunks)
	for _, sample := range samples {
		dst = binary.LittleEndian.AppendUint16(dst, uint16(sample))
	}
	return dst
}

// appendHeader appends all that comes before dataSize bytes of samples, with any
// further chunks. Its length does not depend on dataSize.
func (f Format) appendHeader(dst []byte, dataSize uint32, chunks string) []byte {
	le, start := binary.LittleEndian, len(dst)
	formatSize := uint32(plainFormatSize)
	var beforeData []byte
	if f.Encoding != PCM16 {
		// All but PCM needs an empty extension, and a count of its frames.
		formatSize += 2
		beforeData = le.AppendUint32([]byte("\x00\x00fact\x04\x00\x00\x00"), dataSize/uint32(f.frameSize()))
	}
	dst = le.AppendUint32(append(dst, "RIFF\x00\x00\x00\x00WAVEfmt "...), formatSize)
	dst = le.AppendUint16(le.AppendUint16(dst, f.Encoding.tag), uint16(f.Channels))
	dst = le.AppendUint32(le.AppendUint32(dst, uint32(f.Rate)), uint32(f.Rate*f.frameSize()))
	dst = le.AppendUint16(le.AppendUint16(dst, uint16(f.frameSize())), uint16(f.Encoding.bits))
	dst = le.AppendUint32(append(append(dst, beforeData...), chunks+"data"...), dataSize)
	le.PutUint32(dst[start+4:], uint32(len(dst)-start-chunkHeaderSize)+dataSize)
	return dst
}

// Writer writes a WAV file as its samples arrive. It writes nothing until it has
// some. From then on the file is valid, and holds all that was written before the
// last Sync. After an error, every call returns that error.
type Writer struct {
	dst      io.WriteSeeker
	format   Format
	waiting  []byte
	dataSize int64 // of what dst has taken
	err      error
}

// NewWriter returns a Writer to dst, which is empty. The encoding is PCM16 or Float32.
func NewWriter(dst io.WriteSeeker, format Format) (*Writer, error) {
	if format.Encoding != PCM16 && format.Encoding != Float32 {
		return nil, errors.New("only pcm16 and float32 can be written")
	}
	if err := format.checkRange(); err != nil {
		return nil, err
	}
	return &Writer{dst: dst, format: format}, nil
}

// WritePCM16 adds interleaved samples, in the file's encoding.
func (w *Writer) WritePCM16(samples []int16) error {
	for _, sample := range samples {
		w.add(FromPCM16(sample))
	}
	return w.err
}

// WriteFloat32 adds interleaved samples, in the file's encoding.
func (w *Writer) WriteFloat32(samples []float32) error {
	for _, sample := range samples {
		w.add(sample)
	}
	return w.err
}

func (w *Writer) add(sample float32) {
	switch {
	case w.err != nil:
		return
	case w.format.Encoding == PCM16:
		w.waiting = binary.LittleEndian.AppendUint16(w.waiting, uint16(ToPCM16(sample)))
	default:
		w.waiting = binary.LittleEndian.AppendUint32(w.waiting, math.Float32bits(sample))
	}
	if len(w.waiting) >= writeSize {
		w.err = w.writeFrames()
	}
}

// writeFrames passes on the whole frames that are waiting.
func (w *Writer) writeFrames() error {
	size := len(w.waiting) - len(w.waiting)%w.format.frameSize()
	switch {
	case size == 0:
		return nil
	case w.dataSize+int64(size) > maxDataSize:
		return errTooLong
	case w.dataSize == 0:
		if err := w.writeHeader(); err != nil {
			return err
		}
	}
	if _, err := w.dst.Write(w.waiting[:size]); err != nil {
		return err
	}
	w.dataSize, w.waiting = w.dataSize+int64(size), append(w.waiting[:0], w.waiting[size:]...)
	return nil
}

// Sync writes the whole frames so far, and then the header that counts them.
// Call it last, too. It neither closes dst nor forces it to disk.
func (w *Writer) Sync() error {
	if w.err == nil {
		w.err = w.writeFrames()
	}
	if w.err == nil && w.dataSize > 0 {
		w.err = w.writeHeader()
	}
	return w.err
}

func (w *Writer) writeHeader() error {
	if _, err := w.dst.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if _, err := w.dst.Write(w.format.appendHeader(nil, uint32(w.dataSize), mark)); err != nil {
		return err
	}
	_, err := w.dst.Seek(w.dataSize, io.SeekCurrent)
	return err
}
