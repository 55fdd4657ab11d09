package protocol

import (
	"encoding/binary"
	"iter"
	"time"
)

// Sizes of section 1, in bytes.
const (
	MaxPayload = 1024
	HeaderSize = 6
	Overhead   = HeaderSize + crcSize
	MaxFrame   = MaxPayload + Overhead

	magicSize = 2
	lengthEnd = 4 // the header up to and including the length
	crcSize   = 2
)

// Version is the proto_ver of HELLO and HELLO_ACK (section 2.1).
const Version = 1

// Timings that the protocol text states.
const (
	PartialFrameTimeout = 200 * time.Millisecond // section 1.2
	HelloInterval       = 2 * time.Second        // section 2.1
	SafetyTimeout       = 500 * time.Millisecond // section 2.2
	DefaultPairTimeout  = 60 * time.Second       // section 2.9: what a timeout_s of 0 means
	PingInterval        = 250 * time.Millisecond // section 3.1
)

// Baud is the speed of the USB serial port (section 3.1).
const Baud = 921600

// Magic is the two bytes that start a frame.
const Magic = "\xA5\x5A"

// Frame is the bytes of one whole frame, from its magic to its CRC.
type Frame []byte

// ID is the type byte. A Profile says which Type it stands for.
func (f Frame) ID() byte { return f[4] }

// Seq is the sender's counter.
func (f Frame) Seq() byte { return f[5] }

// Payload is the bytes between the header and the CRC.
func (f Frame) Payload() []byte { return f[HeaderSize : len(f)-crcSize] }

// Intact reports whether the CRC matches.
func (f Frame) Intact() bool {
	end := len(f) - crcSize
	return CRC16(f[magicSize:end]) == binary.LittleEndian.Uint16(f[end:])
}

// AppendFrame frames a payload of at most MaxPayload bytes.
func AppendFrame(dst []byte, id, seq byte, payload []byte) []byte {
	return endFrame(append(beginFrame(dst, id, seq), payload...), len(dst))
}

func beginFrame(dst []byte, id, seq byte) []byte {
	return append(dst, Magic[0], Magic[1], 0, 0, id, seq)
}

// endFrame fills in the length and CRC of the frame begun at dst[start].
func endFrame(dst []byte, start int) []byte {
	binary.LittleEndian.PutUint16(dst[start+magicSize:], uint16(len(dst)-start-HeaderSize))
	return binary.LittleEndian.AppendUint16(dst, CRC16(dst[start+magicSize:]))
}

// Frames yields the whole frames that stand back to back at the start of data.
func Frames(data []byte) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		for size, ok := FrameSize(data); ok && size <= len(data) && yield(data[:size]); size, ok = FrameSize(data) {
			data = data[size:]
		}
	}
}

// FrameSize returns the size of the frame that data begins with, or false if
// data does not begin with the magic and a possible length.
func FrameSize(data []byte) (int, bool) {
	if len(data) < lengthEnd || data[0] != Magic[0] || data[1] != Magic[1] {
		return 0, false
	}
	length := int(binary.LittleEndian.Uint16(data[magicSize:]))
	return length + Overhead, length <= MaxPayload
}
