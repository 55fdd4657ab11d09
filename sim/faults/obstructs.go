package faults

// Obstructs reports whether the fault stops its target, or loses or holds back
// at least half of the frames that it selects.
func (f *Fault) Obstructs() bool {
	if !f.Kind.PerFrame {
		return f.Kind.silences && !f.Kind.Instant
	}
	share := f.Rate * float64(f.Burst)
	if f.Nth > 0 && f.Every == 0 {
		share = min(share, float64(f.Burst-1)) // one frame alone is no obstruction
	} else if f.Every > 0 {
		share /= float64(f.Every)
	}
	return share >= 0.5 && (f.Kind.silences || f.Kind == Delay || f.Kind == Throttle)
}
