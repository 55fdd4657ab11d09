package faults

import (
	"math/rand/v2"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Effect is what one fault does. Its kind sets the fields that it needs, and
// nothing changes once the fault has been read.
type Effect struct {
	// Hit takes each frame that the fault's Filter chooses, and hands it, and any
	// that it adds, to the wire. It must not write to p.Data.
	Hit func(w Wire, p Parcel)
	// Distort changes or drops each reading of a sensor, and reports whether it did.
	Distort func(s *Sample) (hit bool)
	// Begin and End act once, as the fault begins and as it ends.
	Begin, End func(r Robot, on Target)
	// Sends is written to the fault's links once, as soon as one is up. SentFrame
	// is the frame that those bytes were made from, if any.
	Sends     []byte
	SentFrame *framespec.Template

	// These hold a part of the State while the fault lasts. A kind has at most one.
	changeLink     func(l *LinkState, began time.Duration)
	changeBoard    func(*BoardState)
	changeActuator func(*physics.ActuatorFault)
	changePower    func(*PowerState)

	// isTooSlow reports whether a correct host could give up waiting for the frames that Hit holds back.
	isTooSlow func() bool

	// params are the settings to read. finish, if set, runs once they are read, to
	// check and complete them.
	params []Param
	finish func(*reader)
}

// Wire is one direction of a link, as one fault sees it.
type Wire interface {
	// Pass sends a parcel on to the next fault, or to the line.
	Pass(p Parcel)
	// Hold passes a parcel after a time, but not before those held earlier. All
	// that is held passes when the fault ends.
	Hold(p Parcel, length time.Duration)
	// HoldForNext is like Hold, but the next frame overtakes the parcel and releases it.
	HoldForNext(p Parcel, longest time.Duration)
	// Drop counts a parcel as lost.
	Drop(p Parcel)
	// Random returns the fault's own stream for this wire.
	Random() *rand.Rand
}

// Parcel is a frame on its way, with what faults have decided for it so far.
type Parcel struct {
	Data  []byte
	Type  protocol.Type // that it was sent as, if Typed
	Typed bool
	Added bool // by a fault: it is a copy, or garbage
	// Injected is true of bytes that a fault made up, and Late once a fault has kept them waiting.
	Injected, Late bool
	// Origin is set by the first fault that hits the parcel, if anyone is watching.
	Origin *Origin

	BytesPerSecond float64 // 0 for the line's own speed
	Buffer         int     // bytes that may wait; 0 for the line's own limit
	PieceSize      int     // 0 for one piece
	PieceGap       time.Duration
	ThenDown       time.Duration // how long the link closes for once it has arrived
}

// Origin is a parcel as it was sent, and when.
type Origin struct {
	Data []byte
	At   time.Duration
}

// Sample is one reading on its way through a fault.
type Sample struct {
	Values  [protocol.MaxValues]float64
	Dropped bool

	First  [protocol.MaxValues]float64 // the first values that came to the fault
	Age    time.Duration               // since the fault began
	Random *rand.Rand                  // the fault's own stream
}

// Robot is what an effect's Begin and End can do.
type Robot interface {
	// LoseTraffic drops all that is on its way on a target's links.
	LoseTraffic(on Target)
	// ApplyStateIn has the State applied again after a time.
	ApplyStateIn(wait time.Duration)
	// WrapClockIn sets a board's t_ms so that it wraps after a time.
	WrapClockIn(board int, left time.Duration)
	// WarnAtBoot has a board log a warning once it is next acknowledged.
	WarnAtBoot(board int, text string)
	SetCellTemperature(kelvin float64)
}

// State is all that lasting faults hold. Start from a healthy robot's, and Add
// the faults in force, oldest first. They then stack, and can end in any order.
type State struct {
	Links     []LinkState
	Boards    []BoardState
	Actuators []physics.ActuatorFault
	Power     PowerState
}

// Add applies a fault that began at the given time.
func (s *State) Add(f *Fault, began time.Duration) {
	switch {
	case f.changeLink != nil:
		for _, link := range f.Links {
			f.changeLink(&s.Links[link], began)
		}
	case f.changeBoard != nil:
		f.changeBoard(&s.Boards[f.Index])
	case f.changeActuator != nil:
		f.changeActuator(&s.Actuators[f.Index])
	case f.changePower != nil:
		f.changePower(&s.Power)
	}
}
