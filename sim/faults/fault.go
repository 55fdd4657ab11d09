// Package faults defines what can go wrong with a robot, and reads faults as
// scenario files write them. Package sim carries them out.
package faults

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Fault is one fault, checked against a body. It is read-only, so all robots of
// that body can share it.
type Fault struct {
	Kind *Kind
	// Name is what `clear` can call it; it may be "".
	Name string
	// For is how long it lasts; 0 means until it is cleared.
	For time.Duration
	Target
	Filter
	// Axes has a bit for each value of a reading that a sensor fault changes.
	Axes uint8
	// Frame is what Inject sends, if not raw bytes.
	Frame *framespec.Template

	// text is what the fault does, without when or for how long.
	text     string
	identity string
	numbers  map[string]float64
	choices  map[string]string
	bytes    map[string][]byte
}

// Target is what a fault is on.
type Target struct {
	On    string // as written
	Class Class
	Index int   // of the board, sensor or actuator in the body
	Links []int // the robot's: its host links, then each secondary's bus
}

// Filter chooses the frames that a link fault hits.
type Filter struct {
	Direction         protocol.Direction
	Types             []protocol.Type // nil for all
	Rate              float64
	Burst, Nth, Every int
}

// Has reports whether a numeric setting has a value.
func (f *Fault) Has(param string) bool {
	_, ok := f.numbers[param]
	return ok
}

// Number returns a setting in SI units.
func (f *Fault) Number(param string) float64 { return f.numbers[param] }

// Int returns a setting that is a whole number.
func (f *Fault) Int(param string) int { return int(f.numbers[param]) }

// Duration returns a setting that is a length of time.
func (f *Fault) Duration(param string) time.Duration {
	return time.Duration(f.numbers[param]*float64(time.Second) + 0.5)
}

// Choice returns a setting that is one of several names.
func (f *Fault) Choice(param string) string { return f.choices[param] }

// Bytes returns a setting that is bytes, or nil.
func (f *Fault) Bytes(param string) []byte { return f.bytes[param] }

// Identity is the same for faults that differ only in their time, length or
// name, or in how they are spelt. It names the fault's random stream.
func (f *Fault) Identity() string { return f.identity }

// AnyName is the name that every fault goes by.
const AnyName = "all"

// Names are those that `clear` can call the fault; one may be there twice.
func (f *Fault) Names() []string { return []string{AnyName, f.On, f.Kind.Name, cmp.Or(f.Name, f.On)} }

func (f *Fault) identify() {
	// Nine digits hide the rounding of units, so that 100ms is 0.1s.
	f.identity = fmt.Sprintf("%s %s%v %v", f.On, f.Kind.Name, f.Types, f.choices)
	for _, param := range slices.Sorted(maps.Keys(f.numbers)) {
		f.identity += fmt.Sprintf(" %s=%.9g", param, f.numbers[param])
	}
}

// String is the fault as a file would write it.
func (f *Fault) String() string {
	if f.For == 0 {
		return "{" + f.text + "}"
	}
	return fmt.Sprintf("{%s, for: %v}", f.text, f.For)
}

// Harmless reports whether the fault is set never to fire, by a rate of 0.
func (f *Fault) Harmless() bool { return f.Has("rate") && f.Number("rate") == 0 }

// PreventsHandshake reports whether the fault, in place from power-on, would
// keep a robot from being acknowledged, or be spent before a host is there.
func (f *Fault) PreventsHandshake() bool {
	if !f.Kind.PerFrame {
		return f.Kind.silences
	}
	hitsHandshake := f.Types == nil || slices.Contains(f.Types, protocol.TypeHello) || slices.Contains(f.Types, protocol.TypeHelloAck)
	return f.Kind.silences && hitsHandshake && f.Rate == 1 && f.Nth == 0 && f.Every == 0
}
