package audio

import "math"

// The low-pass filter is a sinc under a Kaiser window. It is flat up to 90% of
// the lower rate's Nyquist frequency, and 80 dB down from that frequency on.
const (
	cutoff     = 0.95 // of the lower Nyquist frequency: halfway through the transition
	halfWidth  = 56   // in samples of the lower rate
	kaiserBeta = 8.4
	// maxPhases is how finely one sample of the lower rate is divided. Between
	// phases so close, interpolation errs by less than the stop band lets through.
	maxPhases = 512
)

// filter holds the weights for an output at each of several evenly spaced
// phases between two inputs, and then for one on the second input.
type filter struct {
	taps, phases int
	weights      []float32
}

// newFilter designs the filter for up outputs to every down inputs, a ratio in
// its lowest terms.
func newFilter(up, down int) filter {
	scale := min(1, float64(up)/float64(down))
	half := int(math.Ceil(halfWidth/scale/2)) * 2 // even, as apply takes four taps a round
	f := filter{taps: 2 * half, phases: min(up, int(math.Ceil(maxPhases*scale)))}
	f.weights = make([]float32, (f.phases+1)*f.taps)
	windowPeak := besselI0(kaiserBeta)
	for i := range f.weights {
		distance := float64(i%f.taps-(half-1)) - float64(i/f.taps)/float64(f.phases) // in inputs
		edge := distance / float64(half)
		window := besselI0(kaiserBeta*math.Sqrt(1-edge*edge)) / windowPeak
		f.weights[i] = float32(cutoff * scale * sinc(cutoff*scale*distance) * window)
	}
	return f
}

// apply weighs the first f.taps of inputs.
func (f *filter) apply(phase int, inputs []float32) float32 {
	weights := f.weights[phase*f.taps:][:f.taps]
	// The processor adds separate sums in parallel. With one sum, a run that loads
	// a minute of 44.1 kHz sound takes 50% more CPU.
	var a, b, c, d float32
	for ; len(weights) >= 4 && len(inputs) >= 4; weights, inputs = weights[4:], inputs[4:] {
		a += weights[0] * inputs[0]
		b += weights[1] * inputs[1]
		c += weights[2] * inputs[2]
		d += weights[3] * inputs[3]
	}
	return a + b + c + d
}

func sinc(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Sin(math.Pi*x) / (math.Pi * x)
}

// besselI0 is the modified Bessel function of the first kind, by its series.
func besselI0(x float64) float64 {
	sum := 1.0
	for k, term := 1.0, 1.0; term > 1e-10*sum; k++ {
		term *= x * x / (4 * k * k)
		sum += term
	}
	return sum
}
