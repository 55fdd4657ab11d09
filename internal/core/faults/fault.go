// Package faults defines what can go wrong with a robot, and reads faults as
// scenario files write them.
//
// Each kind of fault is one entry in the list of its family, such as frameKinds.
// The entry declares its settings, each with its Go type, and the functions of
// its [Effect], which package sim calls.
package faults

import (
	"cmp"
	"fmt"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// Fault is one fault, checked against a body. It is read-only, so all robots of
// that body can share it.
type Fault struct {
	Kind *Kind
	Effect
	// Name is what `clear` can call it; it may be "".
	Name string
	// For is how long it lasts; 0 means until it is cleared.
	For time.Duration
	Target
	Filter
	// Identity is the same for faults that differ only in their time, length or
	// name, or in how they are spelt. It names the fault's random stream, so
	// users' seeds depend on every byte of it.
	Identity string
	// NeverFires says that the fault has a rate of 0.
	NeverFires bool

	// text is what the fault does, without when or for how long.
	text string
}

// Target is what a fault is on.
type Target struct {
	On    string // as written
	Class Class
	Index int   // of the board, sensor or actuator in the body
	Links []int // the robot's: its host links, then each secondary's bus
}

// AnyName is the name that every fault goes by.
const AnyName = "all"

// Names lists what `clear` can call the fault. A name may be there twice.
func (f *Fault) Names() []string { return []string{AnyName, f.On, f.Kind.Name, cmp.Or(f.Name, f.On)} }

// String returns the fault as a file would write it.
func (f *Fault) String() string {
	if f.For == 0 {
		return "{" + f.text + "}"
	}
	return fmt.Sprintf("{%s, for: %v}", f.text, f.For)
}

// PreventsHandshake reports whether the fault, in place from power-on, would
// keep a robot from being acknowledged, or be spent before a host is there.
func (f *Fault) PreventsHandshake() bool {
	if !f.Kind.PerFrame {
		return f.Kind.silences
	}
	return f.Kind.silences && f.includesAny(protocol.TypeHello, protocol.TypeHelloAck) && f.Rate == 1 && f.Nth == 0 && f.Every == 0
}

// Obstructs reports whether the fault could make a correct host give up: it stops
// its target, or it loses or holds back at least half of the session's frames.
func (f *Fault) Obstructs() bool {
	if !f.Kind.PerFrame {
		return f.Kind.silences && !f.Kind.Instant
	}
	return (f.Kind.silences || f.isTooSlow != nil && f.isTooSlow()) && f.share() >= 0.5 &&
		f.includesAny(protocol.TypeHello, protocol.TypeHelloAck, protocol.TypePing, protocol.TypePong)
}
