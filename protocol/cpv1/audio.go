package cpv1

import (
	"encoding/binary"
	"fmt"
	"math"
	"time"
)

// The bounds of audio. Rates are in hertz, and sizes in bytes.
const (
	MinRate      = 8000
	MaxRate      = 192000
	MaxChannels  = 2
	SampleSize   = 4
	MetadataSize = 16
	f32le        = 1
)

// Format is the shape of interleaved f32le samples.
type Format struct{ Rate, Channels int }

func (f Format) String() string { return fmt.Sprintf("%d Hz × %d", f.Rate, f.Channels) }

// Check returns an ErrAudio if the protocol does not allow the format.
func (f Format) Check() error {
	if f.Rate < MinRate || f.Rate > MaxRate {
		return ErrAudio.because("a rate of %d Hz is outside %d to %d", f.Rate, MinRate, MaxRate)
	}
	if f.Channels < 1 || f.Channels > MaxChannels {
		return ErrAudio.because("%d channels, and there must be 1 or 2", f.Channels)
	}
	return nil
}

// Stride is the bytes of one sample for each channel.
func (f Format) Stride() int { return f.Channels * SampleSize }

// SamplesIn is the whole samples, of each channel, that fit in a time.
func (f Format) SamplesIn(length time.Duration) int {
	return int(int64(length/time.Second)*int64(f.Rate) + int64(length%time.Second)*int64(f.Rate)/int64(time.Second))
}

// Audio is the payload of an Audio frame.
type Audio struct {
	Sequence uint32
	Format
	PCM []byte
}

// Samples counts the samples of each channel.
func (a Audio) Samples() int { return len(a.PCM) / a.Stride() }

// Duration is how long the frame plays.
func (a Audio) Duration() time.Duration {
	return time.Duration(a.Samples()) * time.Second / time.Duration(a.Rate)
}

// AppendAudio appends an Audio frame. It allocates only to grow dst.
func AppendAudio(dst []byte, a Audio) ([]byte, error) {
	if err := a.Check(); err != nil {
		return dst, err
	}
	if len(a.PCM) == 0 || len(a.PCM)%a.Stride() != 0 {
		return dst, ErrAudio.because("%d bytes of PCM are not one or more whole samples", len(a.PCM))
	}
	if err := checkSize(MetadataSize + int64(len(a.PCM))); err != nil {
		return dst, err
	}
	le := binary.LittleEndian
	dst = AppendHeader(dst, TypeAudio, uint32(MetadataSize+len(a.PCM)))
	dst = le.AppendUint32(le.AppendUint32(dst, a.Sequence), uint32(a.Rate))
	dst = le.AppendUint16(le.AppendUint16(dst, uint16(a.Channels)), f32le)
	return append(le.AppendUint32(dst, uint32(a.Samples())), a.PCM...), nil
}

func parseAudio(payload []byte) (Audio, error) {
	if len(payload) < MetadataSize {
		return Audio{}, ErrAudio.because("%d bytes cannot hold the metadata", len(payload))
	}
	le := binary.LittleEndian
	a := Audio{le.Uint32(payload), Format{int(le.Uint32(payload[4:])), int(le.Uint16(payload[8:]))}, payload[MetadataSize:]}
	if err := a.Check(); err != nil {
		return Audio{}, err
	}
	switch encoding, samples := le.Uint16(payload[10:]), int64(le.Uint32(payload[12:])); {
	case encoding != f32le:
		return Audio{}, ErrAudio.because("sample format %d is not f32le", encoding)
	case samples == 0:
		return Audio{}, ErrAudio.because("the frame has no samples")
	case samples*int64(a.Stride()) != int64(len(a.PCM)):
		return Audio{}, ErrAudio.because("%d samples need %d bytes, not %d", samples, samples*int64(a.Stride()), len(a.PCM))
	}
	return a, nil
}

// AppendPCM appends mono samples as f32le, the same in each channel.
func AppendPCM(dst []byte, mono []float32, channels int) []byte {
	for _, sample := range mono {
		for range channels {
			dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(sample))
		}
	}
	return dst
}

// AppendSamples appends the values in f32le bytes, still interleaved.
func AppendSamples(dst []float32, pcm []byte) []float32 {
	for ; len(pcm) >= SampleSize; pcm = pcm[SampleSize:] {
		dst = append(dst, math.Float32frombits(binary.LittleEndian.Uint32(pcm)))
	}
	return dst
}

// Continuity finds sequence gaps and format changes in one stream. Assumed: the
// first frame may have any number.
type Continuity struct {
	// Format is the prepared one. If it is zero, the first frame sets it.
	Format  Format
	next    uint32
	started bool
}

// Accept checks the next frame.
func (c *Continuity) Accept(a Audio) error {
	if c.Format == (Format{}) {
		c.Format = a.Format
	}
	if a.Format != c.Format {
		return ErrFormatChange.because("%v was prepared, and %v came", c.Format, a.Format)
	}
	if c.started && a.Sequence != c.next {
		return ErrGap.because("frame %d was due, and %d came", c.next, a.Sequence)
	}
	c.next, c.started = a.Sequence+1, true
	return nil
}

// Restart lets the next frame have any number.
func (c *Continuity) Restart() { c.started = false }
