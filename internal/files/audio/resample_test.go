package audio_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/files/audio"
)

var ratePairs = [][2]int{
	{48000, 16000}, {44100, 16000}, {16000, 44100}, {16000, 48000}, {8000, 16000}, {11025, 16000},
	{192000, 8000}, {8000, 192000}, {191999, 16000}, {16000, 16001}, {16001, 16000},
}

func tone(hertz float64, rate, length int) []float32 {
	samples := make([]float32, length)
	for i := range samples {
		samples[i] = float32(math.Sin(2*math.Pi*hertz*float64(i)/float64(rate) + 1))
	}
	return samples
}

func resample(r *audio.Resampler, samples []float32) []float32 {
	return r.Flush(r.Process(nil, samples))
}

// worstError is the largest difference away from the ends, in decibels of full scale.
func worstError(got, want []float32) float64 {
	worst := 0.0
	for i := len(got) / 4; i < len(got)*3/4; i++ {
		worst = max(worst, math.Abs(float64(got[i]-want[i])))
	}
	return 20 * math.Log10(worst)
}

// Comparing sample by sample finds a wrong level, a delay and images alike.
func TestTonesPassUnchangedOrAreStopped(t *testing.T) {
	for _, rates := range ratePairs {
		from, to := rates[0], rates[1]
		r, nyquist := audio.NewResampler(from, to), float64(min(from, to))/2
		pass, stop := math.Inf(-1), math.Inf(-1)
		for step := range 19 {
			hertz := nyquist * float64(step) / 20
			got := resample(r, tone(hertz, from, from/25))
			pass = max(pass, worstError(got, tone(hertz, to, len(got))))
		}
		for excess := 0.0; nyquist+excess < float64(from)/2; excess = 1.3*excess + 7 {
			got := resample(r, tone(nyquist+excess, from, from/25))
			stop = max(stop, worstError(got, make([]float32, len(got))))
		}
		t.Logf("%d to %d Hz: pass band error %.1f dB, stop band %.1f dB", from, to, pass, stop)
		if pass > -78 || stop > -80 {
			t.Fail()
		}
	}
}

func TestLengthIsKeptHoweverTheInputIsCut(t *testing.T) {
	for _, rates := range append(ratePairs, [2]int{16000, 16000}) {
		from, to := rates[0], rates[1]
		r := audio.NewResampler(from, to)
		for _, length := range []int{0, 1, 2, 441, 3001} {
			input := tone(440, from, length)
			whole := resample(r, input)
			if want := (length*to + from - 1) / from; len(whole) != want {
				t.Errorf("%v: %d samples gave %d, want %d", rates, length, len(whole), want)
			}
			var pieces []float32
			for piece := range slices.Chunk(input, 7) {
				pieces = r.Process(pieces, piece)
			}
			if !slices.Equal(r.Flush(pieces), whole) {
				t.Errorf("%v: %d samples in pieces differ", rates, length)
			}
		}
	}
}

func TestAStreamAllocatesNothing(t *testing.T) {
	r, input, output := audio.NewResampler(44100, 16000), tone(440, 44100, 512), make([]float32, 0, 512)
	r.Process(output, input)
	if allocations := testing.AllocsPerRun(50, func() { r.Process(output, input) }); allocations != 0 {
		t.Errorf("%v allocations a block", allocations)
	}
}

func BenchmarkResampleOneSecond(b *testing.B) {
	for _, rates := range ratePairs {
		b.Run(fmt.Sprint(rates), func(b *testing.B) {
			r, input := audio.NewResampler(rates[0], rates[1]), tone(440, rates[0], rates[0])
			var output []float32
			for b.Loop() {
				output = r.Process(output[:0], input)
			}
		})
	}
}
