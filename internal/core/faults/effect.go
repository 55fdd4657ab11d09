package faults

import (
	"math/rand/v2"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Effect is a pointer to the struct of one kind of fault. It acts by implementing
// one or more of the other Effect interfaces, and never changes once it is read.
type Effect interface {
	// define describes the kind, with its Params bound to this value's fields.
	define() Kind
}

// FrameEffect acts on each frame that the fault's Filter chooses.
type FrameEffect interface {
	// Hit hands the parcel, and any that it adds, to the wire. It must not write to p.Data.
	Hit(w Wire, p Parcel)
}

// slowEffect is a FrameEffect that holds frames back.
type slowEffect interface {
	// isTooSlow reports whether a sound host could give up waiting for them.
	isTooSlow() bool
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
	// Drop counts a frame as lost.
	Drop()
	// Random returns the fault's own stream for this wire.
	Random() *rand.Rand
}

// Forever is a length of time that never runs out.
const Forever = time.Duration(1<<63 - 1)

// Parcel is a frame on its way, with what faults have decided for it so far.
type Parcel struct {
	Data   []byte
	Type   protocol.Type // that it was sent as, if Typed
	Typed  bool
	MadeUp bool // it is a copy, or garbage

	BytesPerSecond float64 // 0 for the line's own speed
	Buffer         int     // bytes that may wait; 0 for the line's own limit
	PieceSize      int     // 0 for one piece
	PieceGap       time.Duration
	ThenDown       time.Duration // how long the link closes for once it has arrived
}

// SendEffect writes to the fault's links once, as soon as one is up.
type SendEffect interface {
	// Sends returns the bytes, and the frame that they were made from, if any.
	Sends() ([]byte, *framespec.Template)
}

// SensorEffect acts on each reading of a sensor.
type SensorEffect interface {
	// Distort changes or drops a sample, and reports whether it did.
	Distort(s *Sample) (hit bool)
}

// Sample is one reading on its way through a fault.
type Sample struct {
	Values  [protocol.MaxValues]float64
	Dropped bool

	First  [protocol.MaxValues]float64 // the first values that came to the fault
	Age    time.Duration               // since the fault began
	Random *rand.Rand                  // the fault's own stream
}

// BeginEffect acts once, as the fault begins.
type BeginEffect interface{ Begin(r Robot, on Target) }

// EndEffect acts once, as the fault ends.
type EndEffect interface{ End(r Robot, on Target) }

// Robot is what a BeginEffect or an EndEffect can do.
type Robot interface {
	// LoseTraffic drops all that is on its way on some links.
	LoseTraffic(links []int)
	// ApplyStateIn has the State applied again after a time.
	ApplyStateIn(wait time.Duration)
	// WrapClockIn sets a board's t_ms so that it wraps after a time.
	WrapClockIn(board int, left time.Duration)
	// WarnAtBoot has a board log a warning once it is next acknowledged.
	WarnAtBoot(board int, text string)
	SetCellTemperature(kelvin float64)
}

// These effects hold a part of the State while the fault lasts. A kind has at most one.
type (
	linkEffect interface {
		changeLink(l *LinkState, began time.Duration)
	}
	boardEffect    interface{ changeBoard(*BoardState) }
	actuatorEffect interface{ changeActuator(*physics.ActuatorFault) }
	powerEffect    interface{ changePower(*PowerState) }
)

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
	switch effect := f.Effect.(type) {
	case linkEffect:
		for _, link := range f.Links {
			effect.changeLink(&s.Links[link], began)
		}
	case boardEffect:
		effect.changeBoard(&s.Boards[f.Index])
	case actuatorEffect:
		effect.changeActuator(&s.Actuators[f.Index])
	case powerEffect:
		effect.changePower(&s.Power)
	}
}
