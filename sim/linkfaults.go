package sim

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// wireFault is one fault on one wire. It implements faults.Wire.
type wireFault struct {
	injection *Injection
	wire      *wire
	index     int // in wire.faults
	random    *rand.Rand

	frames       int // that the filter's types have matched
	burstLeft    int
	held         []heldParcel // by due time
	heldBytes    int
	waitsForNext bool // the next frame releases what is held
}

type heldParcel struct {
	faults.Parcel
	due time.Duration
}

func (w *wire) addFault(injection *Injection) {
	random := w.link.robot.streams(injection.stream + "." + w.link.Name + "." + w.direction.String())
	w.faults = append(w.faults, &wireFault{injection: injection, wire: w, index: len(w.faults), random: random})
}

// removeFault lets all that a fault holds go on at once, so that later frames
// do not overtake it.
func (w *wire) removeFault(injection *Injection) {
	removed := w.faults[slices.IndexFunc(w.faults, func(f *wireFault) bool { return f.injection == injection })]
	removed.release(Never)
	w.faults = slices.Delete(w.faults, removed.index, removed.index+1)
	for i, f := range w.faults {
		f.index = i
	}
	if removed.slowsLine() && !slices.ContainsFunc(w.faults, (*wireFault).slowsLine) {
		w.hurry()
	}
	if len(w.faults) == 0 && len(w.framer.partial) > 0 {
		w.send(w.framer.take())
	}
}

func (f *wireFault) slowsLine() bool { return f.injection.fault.Kind.SlowsLine }

// pass takes a parcel through fault i and those after it.
func (w *wire) pass(i int, p faults.Parcel) {
	for _, f := range w.faults[i:] {
		switch {
		case f.spares(&p):
		case f.waitsForNext && len(f.held) > 0:
			f.frames++
			f.Pass(p)
			f.release(Never)
			return
		case f.hits():
			f.injection.Hits++
			w.keepOrigin(&p)
			f.injection.fault.Hit(f, p)
			return
		}
	}
	w.transmit(p)
}

// keepOrigin remembers a parcel as it is before any fault changes it.
func (w *wire) keepOrigin(p *faults.Parcel) {
	if r := w.link.robot; r.showsPassages && p.Origin == nil {
		p.Origin = &faults.Origin{Data: bytes.Clone(p.Data), At: r.now}
	}
}

// spares reports whether the fault lets a parcel by without counting it.
func (f *wireFault) spares(p *faults.Parcel) bool {
	fault := f.injection.fault
	isOtherType := fault.Types != nil && (!p.Typed || !slices.Contains(fault.Types, p.Type))
	return isOtherType || p.Added && fault.Kind.AddsFrames
}

// hits counts a frame that is not spared, and decides whether the fault takes it.
func (f *wireFault) hits() bool {
	f.frames++
	if f.burstLeft > 0 {
		f.burstLeft--
		return true
	}
	filter := &f.injection.fault.Filter
	chosen := filter.Nth == 0 || f.frames == filter.Nth
	if filter.Every > 0 {
		chosen = f.frames >= filter.Nth && (f.frames-filter.Nth)%filter.Every == 0
	}
	if !chosen || f.random.Float64() >= filter.Rate {
		return false
	}
	f.burstLeft = filter.Burst - 1
	return true
}

func (f *wireFault) Pass(p faults.Parcel) { f.wire.pass(f.index+1, p) }
func (f *wireFault) Drop(p faults.Parcel) { f.wire.lose(&p, metrics.FaultDrops, Dropped) }
func (f *wireFault) Random() *rand.Rand   { return f.random }

func (f *wireFault) Hold(p faults.Parcel, length time.Duration) {
	if f.heldBytes+len(p.Data) > faultBuffer {
		f.wire.lose(&p, metrics.FaultDrops, Overflowed)
		return
	}
	now := f.wire.link.robot.now
	p.Data, p.Late = bytes.Clone(p.Data), p.Late || length > 0
	f.held, f.heldBytes = append(f.held, heldParcel{p, now + min(length, Never-now)}), f.heldBytes+len(p.Data)
}

func (f *wireFault) HoldForNext(p faults.Parcel, longest time.Duration) {
	f.waitsForNext = true
	f.Hold(p, longest)
}

// release passes on what the fault holds, as far as it is due by the time until.
func (f *wireFault) release(until time.Duration) {
	for len(f.held) > 0 && f.held[0].due <= until {
		p := f.held[0].Parcel
		f.held, f.heldBytes = f.held[1:], f.heldBytes-len(p.Data)
		f.Pass(p)
	}
}
