package sim

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/faults"
)

// Injection is one fault on one robot. Read it, and change it only through
// the robot.
type Injection struct {
	*faults.Fault
	// Serial numbers the robot's faults, from 1.
	Serial int
	Began  time.Duration // or when it will
	// Hits counts the frames or readings that the fault has changed. One that
	// changes a state counts 1 when it begins.
	Hits int

	ended  bool   // perhaps before it began
	stream string // the name of its random numbers
	random *rand.Rand
	stuck  *[protocol.MaxValues]float64
}

// injector is a robot's faults.
type injector struct {
	active     []*Injection // in the order that they began
	waiting    []*Injection // not yet begun
	newest     *Injection
	repeats    map[string]int
	switchedOn bool
	ambient    float64 // K, without faults
}

// FaultScope is what the names in a fault refer to on this robot.
func (c *Config) FaultScope() faults.Scope {
	return faults.Scope{Body: c.Body, Profile: c.Profile, HostLinks: transportsOf(c.Links)}
}

// Inject begins a fault now, written as in a scenario file:
//
//	robot.Inject("{on: usb, do: drop, dir: to_board, for: 2s}")
func (r *Robot) Inject(fault string) (*Injection, error) {
	parsed, err := r.config.FaultScope().Parse(fault)
	if err != nil {
		return nil, err
	}
	return r.Schedule(parsed, r.now), nil
}

// Schedule begins a fault at a time, or at once if that has come. A fault
// begun before the clock is first moved is in place for the first frame.
func (r *Robot) Schedule(fault *faults.Fault, at time.Duration) *Injection {
	r.applyNow(Input{Kind: BeginFault, Fault: fault, Time: at})
	return r.newest
}

// End ends a fault at a time, or at once if that has come. One that has not
// begun by then never does.
func (r *Robot) End(injection *Injection, at time.Duration) {
	r.applyNow(Input{Kind: EndFault, Index: injection.Serial, Time: at})
}

func (r *Robot) schedule(fault *faults.Fault, at time.Duration) {
	injection := &Injection{Fault: fault, Began: max(at, r.now), Serial: 1}
	if r.newest != nil {
		injection.Serial += r.newest.Serial
	}
	r.newest, r.waiting = injection, append(r.waiting, injection)
	r.at(at, func() { r.begin(injection) })
}

func (r *Robot) scheduleEnd(number int, at time.Duration) {
	for _, injection := range slices.Concat(r.active, r.waiting) {
		if injection.Serial == number {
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
	if r.repeats == nil {
		r.repeats = map[string]int{}
	}
	r.repeats[injection.Identity()]++
	injection.stream = fmt.Sprintf("fault.%s.%d", injection.Identity(), r.repeats[injection.Identity()])
	r.record(Event{Kind: FaultBegan, Text: "fault " + injection.String()})
	r.active = append(r.active, injection)
	switch kind := injection.Kind; {
	case kind.PerFrame:
		r.eachWire(injection, func(w *wire) { w.addStage(injection) })
	case kind == faults.OutOfRange:
		injection.Hits++
		r.eachWire(injection, func(w *wire) { w.addStage(injection) })
		r.after(injection.Duration("timeout"), r.applyFaults)
	case kind == faults.Inject, kind == faults.WrongHash, kind == faults.ProtoVer, injection.Class == faults.Sensor:
		// These count their hits as they come.
	default:
		injection.Hits++
	}
	switch injection.Kind {
	case faults.ClockWrap:
		r.nodes[injection.Index].wrapClockIn(injection.Duration("in"))
		r.remove(injection)
	case faults.Disconnect, faults.HalfOpen:
		for _, link := range injection.Links {
			r.links[link].loseTraffic()
		}
	case faults.Temperature:
		r.physics.SetCellTemperature(injection.Number("to"))
	}
	r.excuseFaults()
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
	injection.stream, injection.random = "", nil // a scenario keeps the rest until its end
	r.record(Event{Kind: FaultEnded, Text: "fault ended: " + injection.String()})
	switch kind := injection.Kind; {
	case kind.PerFrame, kind == faults.OutOfRange:
		r.eachWire(injection, func(w *wire) { w.removeStage(injection) })
	case kind == faults.Brownout:
		r.nodes[injection.Index].quirks.BootWarning = brownoutWarning
	}
	r.applyFaults()
	r.excuseFaults()
}

const brownoutWarning = "reset by a brownout"

func (r *Robot) eachWire(injection *Injection, visit func(*wire)) {
	for _, index := range injection.Links {
		for _, direction := range []protocol.Direction{protocol.ToHost, protocol.ToBoard} {
			if injection.Direction&direction != 0 {
				visit(r.links[index].wire(direction))
			}
		}
	}
}

// injectWaiting writes the bytes of each inject fault whose link is up.
func (r *Robot) injectWaiting() {
	for _, injection := range r.Faults() {
		if injection.Kind != faults.Inject || !r.switchedOn {
			continue
		}
		data := injection.Bytes("bytes")
		if injection.Frame != nil {
			data = injection.Frame.Frame(0)
		}
		r.eachWire(injection, func(w *wire) {
			if w.link.up || w.link.isUART() {
				injection.Hits++
				w.transmit(parcel{data: data, buffer: w.queued + len(data)})
			}
		})
		if injection.Hits > 0 {
			r.remove(injection)
			if t := injection.Frame; t != nil && t.Typed && t.Type == protocol.TypeHello {
				r.excuseSilence(r.now, 0) // a host may refuse the board that it describes
			}
		}
	}
}
