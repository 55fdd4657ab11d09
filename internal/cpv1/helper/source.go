package helper

import (
	"fmt"
	"math"

	"github.com/isaac-tools/isaac-sim/internal/files/audio"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
)

// source returns the sample at an index of a capture helper's input.
type source func(index int64) float32

func newSource(s settings, rate int) (source, error) {
	if s.Input == "" {
		if s.ToneHz >= float64(rate)/2 {
			return nil, fmt.Errorf("%sTONE_HZ must be below half the rate of %d Hz", settingPrefix, rate)
		}
		step := 2 * math.Pi * s.ToneHz / float64(rate)
		return func(index int64) float32 { return float32(s.Level * math.Sin(step*float64(index))) }, nil
	}
	samples, err := userfiles.SoundAt(s.Input, rate)
	length := int64(len(samples))
	return func(index int64) float32 {
		if length == 0 || index >= length && !s.Loop {
			return 0
		}
		return audio.FromPCM16(samples[index%length])
	}, err
}
