package boards

import (
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// The ids of the buttons that have a meaning in the protocol.
const (
	talkButton = "talk"
	buttonA    = "a"
	buttonB    = "b"
)

// eraseHold is how long A and B erase the configuration after (section 2.9).
const eraseHold = 5 * time.Second

// emit reports an event to the host and to the rules (section 2.5).
func (b *Board) emit(event string, args ...byte) {
	b.sendEvent(event, args)
	b.feedRules(event)
}

func (b *Board) sendEvent(event string, args []byte) {
	if id, exists := b.Profile.Events.Code(event); exists {
		b.note(EventSent, NoPort, "event %s", event)
		b.sendToHosts(&protocol.Event{ID: id, Args: args}, event == protocol.EventPaired)
	}
}

func (b *Board) feedRules(event string) {
	if b.runtime != nil {
		b.runtime.Event(b.now, event)
	}
}

// Interrupt makes the board read a button or touch sensor now, by its global
// index, and not wait for its next sample.
func (b *Board) Interrupt(now time.Duration, sensor int) {
	b.now = now
	for i := range b.sensors {
		if s := &b.sensors[i]; s.global == sensor {
			b.sample(s, new(protocol.Reading))
		}
	}
	b.schedule()
}

// onSwitch acts on a button or touch sensor that has changed. Which event each
// gives is assumed.
func (b *Board) onSwitch(s *sensorStream) {
	id := b.Body.Sensors[s.global].ID
	switch {
	case s.class == bodies.Touch:
		if s.pressed {
			b.emit(protocol.EventTouch)
		}
	case id == talkButton:
		b.onTalk(s.pressed)
	case id == buttonA || id == buttonB:
		b.eraseDue = Never
		if b.isPressed(buttonA) && b.isPressed(buttonB) {
			b.eraseDue = b.now + eraseHold
		}
		if s.pressed && b.challenge != nil {
			b.endChallenge(protocol.PairRejected)
		} else if s.pressed {
			b.emit("button_" + id)
		}
	}
}

func (b *Board) isPressed(button string) bool {
	for i := range b.sensors {
		if s := &b.sensors[i]; s.pressed && b.Body.Sensors[s.global].ID == button {
			return true
		}
	}
	return false
}

// onTalk consents to a challenge, which, assumed, starts no capture.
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
