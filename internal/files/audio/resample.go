package audio

// Resampler converts one channel from one rate to another, as it streams.
//
// Output k is the sound at time k/to, so nothing is shifted, and n inputs give
// n×to/from outputs, rounded up. An output waits for the 56 samples of the lower
// rate that follow it: 3.5 ms at 16 kHz. Equal rates pass straight through.
type Resampler struct {
	up, down int // outputs to inputs, in lowest terms
	filter   filter
	// held begins with the first input that the next output needs.
	held []float32
	// fraction is how far the next output lies past an input, in 1/up of one.
	fraction int
}

// NewResampler returns a resampler between rates from MinRate to MaxRate.
func NewResampler(from, to int) *Resampler {
	divisor := from
	for rest := to; rest != 0; {
		divisor, rest = rest, divisor%rest
	}
	r := &Resampler{up: to / divisor, down: from / divisor}
	if from != to {
		r.filter = newFilter(r.up, r.down)
		r.reset()
	}
	return r
}

// reset puts silence before the first input.
func (r *Resampler) reset() {
	r.held = append(r.held[:0], make([]float32, max(0, r.filter.taps/2-1))...)
	r.fraction = 0
}

// Process takes src, and appends to dst the outputs that are ready. How the
// input is cut up makes no difference to them. It allocates only to grow dst,
// and for a longer src than any before.
func (r *Resampler) Process(dst, src []float32) []float32 {
	if r.up == r.down {
		return append(dst, src...)
	}
	r.held = append(r.held, src...)
	inputs := r.held
	for len(inputs) >= r.filter.taps {
		position := r.fraction * r.filter.phases
		phase, beyond := position/r.up, position%r.up
		output := r.filter.apply(phase, inputs)
		if beyond != 0 {
			output += (r.filter.apply(phase+1, inputs) - output) * float32(beyond) / float32(r.up)
		}
		dst = append(dst, output)
		next := r.fraction + r.down
		inputs, r.fraction = inputs[next/r.up:], next%r.up
	}
	r.held = append(r.held[:0], inputs...)
	return dst
}

// Flush appends the last outputs, as if silence followed, and makes the
// resampler ready for another stream.
func (r *Resampler) Flush(dst []float32) []float32 {
	r.held = append(r.held, make([]float32, r.filter.taps/2)...)
	dst = r.Process(dst, nil)
	r.reset()
	return dst
}
