// Package audio reads and writes WAV files, and converts between sample rates.
// It sees only readers and writers. A float32 sample has a full scale of ±1.
package audio

import (
	"encoding/binary"
	"fmt"
	"math"
)

// The range of formats that the package handles. Rates are in hertz.
const (
	MinRate     = 8000
	MaxRate     = 192000
	maxChannels = 8
)

// Encoding is how one sample is stored.
type Encoding struct {
	tag  uint16
	bits int
}

// The format tags of a WAV file's fmt chunk.
const (
	tagPCM        = 1
	tagFloat      = 3
	tagExtensible = 0xFFFE
)

// The encodings that can be written. ReadWAV takes more.
var (
	PCM16   = Encoding{tagPCM, 16}
	Float32 = Encoding{tagFloat, 32}
)

// Format describes interleaved samples.
type Format struct {
	Rate     int // hertz
	Channels int
	Encoding Encoding
}

func (f Format) sampleSize() int { return f.Encoding.bits / 8 }

// frameSize is the bytes of one sample for each channel.
func (f Format) frameSize() int { return f.Channels * f.sampleSize() }

func (f Format) checkRange() error {
	switch {
	case f.Rate < MinRate || f.Rate > MaxRate:
		return fmt.Errorf("the sample rate is %d Hz, and must be from %d to %d", f.Rate, MinRate, MaxRate)
	case f.Channels < 1 || f.Channels > maxChannels:
		return fmt.Errorf("there are %d channels, and must be from 1 to %d", f.Channels, maxChannels)
	}
	return nil
}

// sampleReaders turn the first sample of some bytes into a float32.
var sampleReaders = map[Encoding]func([]byte) float32{
	{tagPCM, 8}: func(b []byte) float32 { return float32(int(b[0])-128) / (1 << 7) },
	PCM16:       func(b []byte) float32 { return FromPCM16(int16(binary.LittleEndian.Uint16(b))) },
	{tagPCM, 24}: func(b []byte) float32 {
		return float32(int32(b[0])<<8|int32(b[1])<<16|int32(b[2])<<24) / (1 << 31)
	},
	{tagPCM, 32}:   func(b []byte) float32 { return float32(int32(binary.LittleEndian.Uint32(b))) / (1 << 31) },
	Float32:        func(b []byte) float32 { return clipped(math.Float32frombits(binary.LittleEndian.Uint32(b))) },
	{tagFloat, 64}: func(b []byte) float32 { return clipped(float32(math.Float64frombits(binary.LittleEndian.Uint64(b)))) },
}

// clipped limits a sample to full scale, and silences NaN.
func clipped(sample float32) float32 {
	if math.IsNaN(float64(sample)) {
		return 0
	}
	return max(-1, min(sample, 1))
}

// FromPCM16 converts a sample exactly: ToPCM16 gives it back.
func FromPCM16(sample int16) float32 { return float32(sample) / (1 << 15) }

// ToPCM16 rounds a sample, clips it at full scale, and silences NaN.
func ToPCM16(sample float32) int16 {
	return int16(min(math.RoundToEven(float64(clipped(sample))*(1<<15)), math.MaxInt16))
}
