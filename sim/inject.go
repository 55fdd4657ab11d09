package sim

import (
	"fmt"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Fault is a fault that has been checked against a body. Only Robot.ParseFault
// and scenario files make one. It is read-only, so robots with the same body and
// links can share it.
type Fault interface {
	// String returns the fault as a scenario file would write it.
	String() string
	// Names lists what a scenario's `clear` step can call the fault.
	Names() []string
}

// Injection is one fault on one robot. Read it, and change it only through
// the robot.
type Injection struct {
	Fault
	// On, Do, Name and For are the fault's keys of those names. Name may be "",
	// and For is 0 if the fault lasts until it is ended.
	On, Do, Name string
	For          time.Duration
	// Serial numbers the robot's faults, from 1.
	Serial int
	Began  time.Duration // or when it will
	// Hits counts the frames or readings that the fault has changed. One that
	// changes a state counts 1 when it begins.
	Hits int

	fault  *faults.Fault  // the same as Fault
	ended  bool           // perhaps before it began
	stream string         // the name of its random numbers
	sample *faults.Sample // of a sensor's fault, from its first reading on
}

// injector is a robot's faults.
type injector struct {
	active     []*Injection // in the order that they began
	waiting    []*Injection // not yet begun
	newest     *Injection
	repeats    map[string]int // faults begun so far, by Identity
	switchedOn bool
	ambient    float64      // K, without faults
	faultState faults.State // what the active ones hold, as of the last applyFaults
}

func (c *Config) faultScope() faults.Scope {
	return faults.Scope{Body: c.Body, Profile: c.Profile, HostLinks: c.Transports()}
}

// ParseFault reads a fault, written as for Inject, for Schedule or a BeginFault input.
func (r *Robot) ParseFault(text string) (Fault, error) {
	fault, err := r.config.faultScope().Parse(text)
	if err != nil {
		return nil, err
	}
	return fault, nil
}

// Inject begins a fault now, written as in a scenario file:
//
//	robot.Inject("{on: usb, do: drop, dir: to_board, for: 2s}")
func (r *Robot) Inject(fault string) (*Injection, error) {
	parsed, err := r.ParseFault(fault)
	if err != nil {
		return nil, err
	}
	return r.Schedule(parsed, r.now), nil
}

// Schedule begins a fault at a time, or at once if that has come. A fault
// begun before the clock is first moved is in place for the first frame.
func (r *Robot) Schedule(fault Fault, at time.Duration) *Injection {
	r.mustApply(Present, Input{Kind: BeginFault, Fault: fault, Time: at})
	return r.newest
}

// End ends a fault at a time, or at once if that has come. One that has not
// begun by then never does.
func (r *Robot) End(injection *Injection, at time.Duration) {
	r.mustApply(Present, Input{Kind: EndFault, Index: injection.Serial, Time: at})
}

func (r *Robot) schedule(given Fault, at time.Duration) error {
	f, ok := given.(*faults.Fault)
	if !ok {
		return fmt.Errorf("the fault %v did not come from ParseFault", given)
	}
	injection := &Injection{Fault: f, fault: f, On: f.On, Do: f.Kind.Name, Name: f.Name, For: f.For, Began: max(at, r.now), Serial: 1}
	if r.newest != nil {
		injection.Serial += r.newest.Serial
	}
	r.newest, r.waiting = injection, append(r.waiting, injection)
	r.at(at, func() { r.begin(injection) })
	return nil
}

func (r *Robot) scheduleEnd(serial int, at time.Duration) {
	for _, injection := range slices.Concat(r.active, r.waiting) {
		if injection.Serial == serial {
			r.at(at, func() { r.end(injection) })
		}
	}
}

// Faults lists the faults in force, oldest first.
func (r *Robot) Faults() []*Injection { return slices.Clone(r.active) }

func (r *Robot) begin(injection *Injection) {
	r.waiting = slices.DeleteFunc(r.waiting, func(other *Injection) bool { return other == injection })
	if injection.ended {
		return
	}
	f := injection.fault
	r.repeats[f.Identity]++
	injection.stream = fmt.Sprintf("fault.%s.%d", f.Identity, r.repeats[f.Identity])
	r.record(Event{Kind: FaultBegan, Text: "fault " + f.String()})
	// The others count their hits as they come.
	sends := f.Sends != nil
	if !sends && !f.Kind.PerFrame && !f.Kind.AltersHello && f.Class != faults.Sensor {
		injection.Hits++
	}
	if sends || !f.Kind.Instant {
		r.active = append(r.active, injection)
	}
	if f.Hit != nil {
		r.eachWire(f, func(w *wire) { w.addFault(injection) })
	}
	if f.Begin != nil {
		f.Begin((*faultActions)(r), f.Target)
	}
	r.updateFaultExcuses()
	r.applyFaults()
	if injection.For > 0 {
		r.after(injection.For, func() { r.end(injection) })
	}
}

func (r *Robot) remove(injection *Injection) bool {
	i := slices.Index(r.active, injection)
	if i >= 0 {
		r.active = slices.Delete(r.active, i, i+1)
	}
	return i >= 0
}

func (r *Robot) end(injection *Injection) {
	injection.ended = true
	if !r.remove(injection) {
		return
	}
	injection.stream, injection.sample = "", nil // a scenario keeps the rest until its end
	r.record(Event{Kind: FaultEnded, Text: "fault ended: " + injection.String()})
	f := injection.fault
	if f.Hit != nil {
		r.eachWire(f, func(w *wire) { w.removeFault(injection) })
	}
	if f.End != nil {
		f.End((*faultActions)(r), f.Target)
	}
	r.applyFaults()
	r.updateFaultExcuses()
}

func (r *Robot) eachWire(f *faults.Fault, visit func(*wire)) {
	for _, index := range f.Links {
		for _, direction := range []protocol.Direction{protocol.ToHost, protocol.ToBoard} {
			if f.Direction&direction != 0 {
				visit(r.links[index].wire(direction))
			}
		}
	}
}

// injectWaiting writes the bytes that faults send, on each link that is up.
func (r *Robot) injectWaiting() {
	for _, injection := range r.Faults() {
		data, frame := injection.fault.Sends, injection.fault.SentFrame
		if data == nil || !r.switchedOn {
			continue
		}
		r.eachWire(injection.fault, func(w *wire) {
			if w.link.up || w.link.isUART() {
				injection.Hits++
				w.transmit(faults.Parcel{Data: data, Injected: true, Buffer: w.queued + len(data)})
			}
		})
		if injection.Hits > 0 {
			r.remove(injection)
			if frame != nil && frame.Typed && frame.Type == protocol.TypeHello {
				r.excuseSilence(r.now, forGood) // a host may refuse the board that it describes
			}
		}
	}
}
