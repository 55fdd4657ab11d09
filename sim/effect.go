package sim

import (
	"time"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// EffectKind says what a robot wants done.
type EffectKind uint8

// The kinds of effect.
const (
	// Write sends Bytes to the host. On MQTT they are one message, and on BLE
	// one notification, unless [Config.OnMTU] is set.
	Write EffectKind = iota
	// Open, on MQTT, makes one attempt at a session under the robot's ID. The
	// caller answers with LinkUp if it succeeds, and always in the end with
	// LinkDown. On other links it lets hosts in again after Close.
	Open
	// Close ends the session or attempt, after the writes before it, and keeps
	// hosts away until Open.
	Close
	// Persist stores Memory durably. The caller answers with Stored.
	Persist
	// CallVoice posts Voice to the voice service. The caller answers with VoiceReply.
	CallVoice
)

// Effect is something for the robot's caller to do. Link indexes Config.Links.
type Effect struct {
	Kind  EffectKind
	Link  int
	At    time.Duration
	Bytes []byte

	Memory *boards.Memory
	Voice  *boards.VoiceRequest
}

// TakeEffects returns the effects since the last call, in order. They are
// valid until the next call of any other method that takes a time.
func (r *Robot) TakeEffects() []Effect {
	effects := r.effects
	r.effects, r.effectBytes = r.effects[:0], r.effectBytes[:0]
	if r.releaseBuffers {
		r.effects, r.effectBytes, r.releaseBuffers = nil, nil, false
	}
	return effects
}

func (r *Robot) emit(kind EffectKind, link int, data []byte) {
	start := len(r.effectBytes)
	r.effectBytes = append(r.effectBytes, data...)
	r.effects = append(r.effects, Effect{Kind: kind, Link: link, At: r.now, Bytes: r.effectBytes[start:]})
}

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

func (r *Robot) record(event Event) {
	if r.config.OnEvent != nil {
		event.At = r.now
		r.config.OnEvent(event)
	}
}

func (r *Robot) tap(link int, direction protocol.Direction, data []byte) {
	if r.config.OnHostBytes != nil {
		r.config.OnHostBytes(r.now, link, direction, data)
	}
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
