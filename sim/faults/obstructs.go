package faults

import (
	"slices"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// slowestLine is the speed, in bytes a second, below which telemetry starts to queue.
const slowestLine = 8000

// Obstructs reports whether the fault could make a sound host give up: it stops
// its target, or it loses or holds back at least half of the session's frames.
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
	hitsSession := f.Types == nil || slices.ContainsFunc(f.Types, func(t protocol.Type) bool {
		return t == protocol.TypeHello || t == protocol.TypeHelloAck || t == protocol.TypePing || t == protocol.TypePong
	})
	holdsBack := f.Kind == Delay && f.Duration("by")+f.Duration("jitter") >= 2*protocol.PingInterval ||
		f.Kind == Throttle && f.Number("to") < slowestLine
	return share >= 0.5 && hitsSession && (f.Kind.silences || holdsBack)
}
