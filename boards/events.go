package boards

import (
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
)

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
// index, without waiting for its next sample.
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
	if s.class != bodies.Touch {
		b.onButton(b.Body.Sensors[s.global].ID, s.pressed)
	} else if s.pressed {
		b.emit(protocol.EventTouch)
	}
}
