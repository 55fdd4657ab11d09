package boards

import (
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// The ids of the buttons that have a meaning in the protocol.
const (
	talkButton = "talk"
	buttonA    = "a"
	buttonB    = "b"
)

// The events of A and B.
const (
	eventButtonA = "button_" + buttonA
	eventButtonB = "button_" + buttonB
)

// eraseHold is how long A and B must be held to erase the configuration (section 2.9).
const eraseHold = 5 * time.Second

// buttons is what a board knows of talk, A and B. Assumed: the primary follows
// those of a secondary too, by its EVENTs and SENSE, and acts as for its own.
type buttons struct {
	talkHeld, aHeld, bHeld bool
	eraseDue               time.Duration
}

// onButton takes the state of any button, and acts if it has changed.
func (b *Board) onButton(id string, pressed bool) {
	switch {
	case id == talkButton && pressed != b.talkHeld:
		b.talkHeld = pressed
		b.onTalk(pressed)
	case id == buttonA && pressed != b.aHeld:
		b.aHeld = pressed
		b.onAOrB(eventButtonA, pressed)
	case id == buttonB && pressed != b.bHeld:
		b.bHeld = pressed
		b.onAOrB(eventButtonB, pressed)
	}
}

// handleButtonEvent acts on a secondary's EVENT, if it is from talk, A or B. The
// primary then sends the event itself, unless the press answers a challenge.
func (b *Board) handleButtonEvent(s *secondary, event string) (taken bool) {
	var id string
	switch event {
	case protocol.EventTalkStart, protocol.EventTalkEnd:
		id = talkButton
	case eventButtonA:
		id = buttonA
	case eventButtonB:
		id = buttonB
	default:
		return false
	}
	if sensor := b.Body.SensorIndex(id); sensor < 0 || &b.Body.Boards[b.Body.Sensors[sensor].Board] != s.spec {
		return false
	}
	b.onButton(id, false) // the end of the last press may have fallen between two readings
	b.onButton(id, event != protocol.EventTalkEnd)
	return true
}

func (b *Board) onAOrB(event string, pressed bool) {
	b.eraseDue = Never
	if b.aHeld && b.bHeld {
		b.eraseDue = b.now + eraseHold
	}
	if pressed && b.challenge != nil {
		b.endChallenge(protocol.PairRejected)
	} else if pressed {
		b.emit(event)
	}
}

// onTalk starts and ends a capture, or consents to a waiting challenge.
// Assumed: a press that consents starts no capture.
func (b *Board) onTalk(pressed bool) {
	switch {
	case pressed && b.challenge != nil:
		b.endChallenge(protocol.PairSigned)
	case pressed:
		b.talking = true
		b.emit(protocol.EventTalkStart)
		b.startCapture()
	case b.talking:
		b.talking = false
		b.endCapture()
		b.emit(protocol.EventTalkEnd)
	}
}
