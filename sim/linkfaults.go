package sim

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/faults"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// stage is one per-frame fault on one wire.
type stage struct {
	*Injection
	random    *rand.Rand
	frames    int // that the filter's types have matched
	burstLeft int
	held      []heldParcel // by due time
	heldBytes int
}

type heldParcel struct {
	parcel
	due time.Duration
}

func (w *wire) addStage(injection *Injection) {
	stream := injection.stream + "." + w.link.Name + "." + w.direction.String()
	w.stages = append(w.stages, &stage{Injection: injection, random: w.link.robot.streams(stream)})
}

// removeStage lets all that a fault holds go on at once, so that later frames
// do not overtake it.
func (w *wire) removeStage(injection *Injection) {
	i := slices.IndexFunc(w.stages, func(s *stage) bool { return s.Injection == injection })
	w.release(i, Never)
	w.stages = slices.Delete(w.stages, i, i+1)
	slows := func(kind *faults.Kind) bool { return kind == faults.Throttle || kind == faults.Split }
	if slows(injection.Kind) && !slices.ContainsFunc(w.stages, func(s *stage) bool { return slows(s.Kind) }) {
		w.hurry()
	}
	if len(w.stages) == 0 && len(w.framer.partial) > 0 {
		w.send(w.framer.take())
	}
}

// matchesType reports whether the filter's types include a parcel's.
func (s *stage) matchesType(p *parcel) bool {
	return s.Types == nil || p.typed && slices.Contains(s.Types, p.kind)
}

// hits counts a frame of a matching type, and decides whether the fault takes it.
func (s *stage) hits() bool {
	s.frames++
	if s.burstLeft > 0 {
		s.burstLeft--
		return true
	}
	chosen := s.Nth == 0 || s.frames == s.Nth
	if s.Every > 0 {
		chosen = s.frames >= s.Nth && (s.frames-s.Nth)%s.Every == 0
	}
	if !chosen || s.random.Float64() >= s.Rate {
		return false
	}
	s.burstLeft = s.Burst - 1
	return true
}

// pass takes a parcel through stage i and those after it.
func (w *wire) pass(i int, p parcel) {
	if i == len(w.stages) {
		w.transmit(p)
		return
	}
	switch s := w.stages[i]; {
	case !s.matchesType(&p), p.madeUp && (s.Kind == faults.Duplicate || s.Kind == faults.Garbage):
		w.pass(i+1, p)
	case s.Kind == faults.Reorder && len(s.held) > 0:
		s.frames++
		w.pass(i+1, p)
		w.release(i, Never)
	case s.hits():
		s.Hits++
		w.apply(i, p)
	default:
		w.pass(i+1, p)
	}
}

func (w *wire) apply(i int, p parcel) {
	s, now := w.stages[i], w.link.robot.now
	switch s.Kind {
	case faults.Drop:
		w.link.robot.metrics.Counters[metrics.FaultDrops]++
		return
	case faults.Corrupt:
		p.data = s.corrupted(p.data)
	case faults.Truncate, faults.DisconnectMidFrame:
		keep := s.Int("keep")
		if keep == 0 {
			keep = 1 + s.random.IntN(max(1, len(p.data)-1))
		}
		p.data = p.data[:min(keep, max(1, len(p.data)-1))]
		p.thenDown = max(p.thenDown, s.Duration("down"))
	case faults.OutOfRange:
		w.hold(s, p, Never)
		return
	case faults.Garbage:
		junk := p
		junk.data, junk.typed, junk.madeUp, junk.thenDown = make([]byte, s.Int("size")), false, true, 0
		for at := range junk.data {
			junk.data[at] = byte(s.random.Uint32())
		}
		w.pass(i+1, junk)
	case faults.Duplicate:
		w.pass(i+1, p)
		p.madeUp = true
		for range s.Int("copies") {
			w.pass(i+1, p)
		}
		return
	case faults.Reorder:
		w.hold(s, p, now+s.Duration("hold"))
		return
	case faults.Delay:
		jitter := s.Duration("jitter")
		w.hold(s, p, now+max(0, s.Duration("by")-jitter+time.Duration(s.random.Int64N(2*int64(jitter)+1))))
		return
	case faults.Throttle:
		if speed := s.Number("to"); p.bytesPerSecond == 0 || speed < p.bytesPerSecond {
			p.bytesPerSecond, p.buffer = speed, s.Int("buffer")
		}
	case faults.Split:
		p.pieceSize, p.pieceGap = s.Int("size"), s.Duration("gap")
	}
	w.pass(i+1, p)
}

// hold keeps a parcel until due, or until those before it have gone.
func (w *wire) hold(s *stage, p parcel, due time.Duration) {
	if s.heldBytes+len(p.data) > faultBuffer {
		w.link.robot.metrics.Counters[metrics.FaultDrops]++
		return
	}
	p.data = bytes.Clone(p.data)
	s.held, s.heldBytes = append(s.held, heldParcel{p, due}), s.heldBytes+len(p.data)
}

// release passes on what stage i holds, as far as it is due by the time until.
func (w *wire) release(i int, until time.Duration) {
	for s := w.stages[i]; len(s.held) > 0 && s.held[0].due <= until; {
		p := s.held[0].parcel
		s.held, s.heldBytes = s.held[1:], s.heldBytes-len(p.data)
		w.pass(i+1, p)
	}
}

// corrupted returns a copy of data with different bits of one region flipped.
func (s *stage) corrupted(data []byte) []byte {
	crcAt := len(data) - (protocol.Overhead - protocol.HeaderSize)
	region := map[string][2]int{
		faults.InMagic: {0, 2}, faults.InLength: {2, 4}, faults.InType: {4, 5}, faults.InSeq: {5, 6},
		faults.InPayload: {protocol.HeaderSize, crcAt}, faults.InCRC: {crcAt, len(data)},
		faults.InBody: {4, len(data)}, faults.InAny: {0, len(data)},
	}[s.Choice("in")]
	switch {
	case len(data) < protocol.Overhead:
		region = [2]int{0, len(data)}
	case region[0] == region[1]: // an empty payload
		region[1] = len(data)
	}
	damaged := bytes.Clone(data)
	for left := s.Int("bits"); left > 0; {
		at, bit := region[0]+s.random.IntN(region[1]-region[0]), byte(1)<<s.random.IntN(8)
		if (damaged[at]^data[at])&bit == 0 {
			damaged[at] ^= bit
			left--
		}
	}
	return damaged
}
