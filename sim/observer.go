package sim

import (
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Observer watches a robot. Any of its functions may be nil. They may read the
// robot but must not change it, and their slices are valid only during the call.
type Observer struct {
	// Input sees each input, once it has been applied.
	Input func(Input)
	// Event sees each line of the robot's log.
	Event func(Event)
	// Frame sees each frame as a board sent or received it.
	Frame func(Traffic)
	// Passage sees each frame once, when it is known what became of it, and also the
	// bytes that are no frame. A board makes no frame for a link that it knows is down.
	Passage func(Passage)
	// HostBytes sees a host link as its host does: what the host sent, before any
	// fault, and what reaches it, after them.
	HostBytes func(at time.Duration, link int, direction protocol.Direction, data []byte)
	// Speaker gets the sound that the robot plays, at 16 kHz.
	Speaker func(samples []int16)
	// Change is called after each physics step and each instant of activity.
	Change func()
}

// Observe adds an observer. Copies of the config made earlier do not get it.
func (c *Config) Observe(observer Observer) { c.Observers = append(slices.Clip(c.Observers), observer) }

// EventKind says what an Event is about: one of the kinds of boards.Note, or
// of those below.
type EventKind = boards.NoteKind

// The kinds of event that a robot adds to those of its boards.
const (
	Attached   EventKind = "attached"
	Detached   EventKind = "detached"
	DialFailed EventKind = "dial_failed"
	Overrun    EventKind = "overrun"
	Booted     EventKind = "booted"
	BrownedOut EventKind = "brownout"
	FaultBegan EventKind = "fault"
	FaultEnded EventKind = "fault_ended"
)

// Event is one line of a robot's log.
type Event struct {
	At    time.Duration
	Kind  EventKind
	Board string // its id; empty for an event of a link alone
	Link  string // its name; empty for an event of a whole board
	Text  string
}

// Traffic is a frame as a board sent or received it. A frame on a UART is
// reported once, on arrival.
type Traffic struct {
	At        time.Duration
	LinkIndex int // the host links come first, then each secondary's bus
	Link      string
	Direction protocol.Direction
	Frame     protocol.Frame // valid during the call
	// Board is the index of the board whose numbering the frame uses.
	Board int
}

func (r *Robot) showInput(in *Input) {
	in.value = nil
	for i := range r.observers {
		if observe := r.observers[i].Input; observe != nil {
			observe(*in)
		}
	}
}

func (r *Robot) record(event Event) {
	r.showHandled() // a frame comes before the events that it causes
	event.At = r.now
	for i := range r.observers {
		if observe := r.observers[i].Event; observe != nil {
			observe(event)
		}
	}
}

func (l *link) showFrame(direction protocol.Direction, frame protocol.Frame) {
	for i := range l.robot.observers {
		if observe := l.robot.observers[i].Frame; observe != nil {
			observe(Traffic{l.robot.now, l.index, l.Name, direction, frame, l.far})
		}
	}
}

func (r *Robot) showPassage(p Passage) {
	for i := range r.observers {
		if observe := r.observers[i].Passage; observe != nil {
			observe(p)
		}
	}
}

func (l *link) showHostBytes(direction protocol.Direction, data []byte) {
	for i := range l.robot.observers {
		if observe := l.robot.observers[i].HostBytes; observe != nil {
			observe(l.robot.now, l.index, direction, data)
		}
	}
}

func (r *Robot) showSound(samples []int16) {
	for i := range r.observers {
		if observe := r.observers[i].Speaker; observe != nil {
			observe(samples)
		}
	}
}

func (r *Robot) showChange() {
	for i := range r.observers {
		if observe := r.observers[i].Change; observe != nil {
			observe()
		}
	}
}
