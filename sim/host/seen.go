package host

import "github.com/isaac-tools/isaac-sim/protocol"

// MaxParts bounds the indexes that Seen keeps, whatever a frame claims.
const MaxParts = 1 << 10

// Seen is what a host knows of a robot from the wire alone.
type Seen struct {
	// Hello is the latest of this session, or nil.
	Hello *protocol.Hello
	// Frames counts those that could be read, and Unreadable the others.
	Frames, Unreadable int

	readings []latest[protocol.Reading]
	ticks    []latest[int]
}

type latest[T any] struct {
	value T
	known bool
}

// Reading returns the latest reading of a sensor, if there has been one.
func (s *Seen) Reading(sensor int) (protocol.Reading, bool) { return lookUp(s.readings, sensor) }

// Ticks returns the latest encoder count of an actuator, if there has been one.
func (s *Seen) Ticks(actuator int) (int, bool) { return lookUp(s.ticks, actuator) }

func lookUp[T any](values []latest[T], index int) (value T, known bool) {
	if index >= len(values) {
		return value, false
	}
	return values[index].value, values[index].known
}

func store[T any](values *[]latest[T], index int, value *T) {
	if index < 0 || index >= MaxParts {
		return
	}
	for len(*values) <= index {
		*values = append(*values, latest[T]{})
	}
	slot := &(*values)[index]
	slot.value, slot.known = *value, true
}

func (s *Seen) newSession() { s.Hello = nil }

func (s *Seen) add(m protocol.Message) {
	switch m := m.(type) {
	case nil:
		s.Unreadable++
		return
	case *protocol.Hello:
		hello := *m
		s.Hello = &hello
	case *protocol.Sense:
		for i := range m.Readings {
			store(&s.readings, m.Readings[i].Index, &m.Readings[i])
		}
	case *protocol.Enc:
		for i := range m.Entries {
			store(&s.ticks, m.Entries[i].Index, &m.Entries[i].Value)
		}
	}
	s.Frames++
}
