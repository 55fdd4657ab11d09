package peripherals

import (
	"math"
	"slices"
	"testing"

	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

func TestTheMicrophoneConvertsWithoutAliasing(t *testing.T) {
	for _, c := range []struct {
		rate, channels int
		hertz          float64
		peak           int16
	}{{8000, 1, 997, 16384}, {44100, 2, 997, 16384}, {192000, 2, 997, 16384}, {48000, 2, 9000, 0}, {192000, 1, 15000, 0}} {
		tone := make([]float32, c.rate/2)
		for i := range tone {
			tone[i] = float32(math.Sin(2*math.Pi*c.hertz*float64(i)/float64(c.rate))) / 2
		}
		var mic helperMic
		mic.receive(cpv1.Audio{Format: cpv1.Format{Rate: c.rate, Channels: c.channels}, PCM: cpv1.AppendPCM(nil, tone, c.channels)})
		heard := make([]int16, micLatency)
		mic.Listen(heard, true)
		if peak := slices.Max(heard); math.Abs(float64(peak-c.peak)) > 16 {
			t.Errorf("%+v: the peak is %d", c, peak)
		}
	}
}
