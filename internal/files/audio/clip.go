package audio

import (
	"slices"
)

// blockFrames is how much of a clip is held as floats at a time.
const blockFrames = 4096

// Clip is the sound of a WAV file. It is read-only, and so safe to share.
type Clip struct {
	Format
	data []byte // whole frames, as stored
}

func (c *Clip) frames() int { return len(c.data) / c.frameSize() }

// Mono16 returns the mean of the channels at a rate from MinRate to MaxRate. A
// mono pcm16 clip of that rate comes back unchanged.
func (c *Clip) Mono16(rate int) []int16 {
	resampler := NewResampler(c.Rate, rate)
	samples := make([]int16, 0, int64(c.frames())*int64(rate)/int64(c.Rate)+1)
	var mono, resampled []float32
	for block := range slices.Chunk(c.data, blockFrames*c.frameSize()) {
		mono = c.appendMono(mono[:0], block)
		resampled = resampler.Process(resampled[:0], mono)
		samples = appendPCM16(samples, resampled)
	}
	return appendPCM16(samples, resampler.Flush(resampled[:0]))
}

func (c *Clip) appendMono(dst []float32, frames []byte) []float32 {
	read, size := sampleReaders[c.Encoding], c.sampleSize()
	for len(frames) > 0 {
		var sum float32
		for range c.Channels {
			sum, frames = sum+read(frames), frames[size:]
		}
		dst = append(dst, sum/float32(c.Channels))
	}
	return dst
}

func appendPCM16(dst []int16, samples []float32) []int16 {
	for _, sample := range samples {
		dst = append(dst, ToPCM16(sample))
	}
	return dst
}
