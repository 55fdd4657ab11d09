package host

import "github.com/isaac-tools/isaac-sim/protocol"

// MaxParts bounds the indexes that Seen keeps, whatever a frame claims.
const MaxParts = 1 << 10

// Seen is what a host knows of a robot from the wire alone.
type Seen struct {
	// Hello is the latest HELLO of this session, or nil.
	Hello *protocol.Hello
	// Frames counts the frames that could be read, and Unreadable the others.
	Frames, Unreadable int

	readings []latest[protocol.Reading]
	ticks    []latest[int]
}

type latest[T any] struct {
	value  T
	timeMs uint32 // of its frame
	known  bool
}

// Reading returns the latest reading of a sensor, if there has been one.
func (s *Seen) Reading(sensor int) (protocol.Reading, bool) { return lookUp(s.readings, sensor) }

// Ticks returns the latest encoder count of an actuator, if there has been one.
func (s *Seen) Ticks(actuator int) (int, bool) { return lookUp(s.ticks, actuator) }

// ReadingTime returns the t_ms of the frame that held a sensor's latest reading.
func (s *Seen) ReadingTime(sensor int) (float64, bool) { return timeOf(s.readings, sensor) }

// TicksTime returns the t_ms of the frame that held an actuator's latest count.
func (s *Seen) TicksTime(actuator int) (float64, bool) { return timeOf(s.ticks, actuator) }

func timeOf[T any](values []latest[T], index int) (ms float64, known bool) {
	if _, known = lookUp(values, index); known {
		ms = float64(values[index].timeMs)
	}
	return ms, known
}

func lookUp[T any](values []latest[T], index int) (value T, known bool) {
	if index >= len(values) {
		return value, false
	}
	return values[index].value, values[index].known
}

func store[T any](values *[]latest[T], index int, value *T, timeMs uint32) {
	if index < 0 || index >= MaxParts {
		return
	}
	for len(*values) <= index {
		*values = append(*values, latest[T]{})
	}
	slot := &(*values)[index]
	slot.value, slot.timeMs, slot.known = *value, timeMs, true
}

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
			store(&s.readings, m.Readings[i].Index, &m.Readings[i], m.TimeMs)
		}
	case *protocol.Enc:
		for i := range m.Entries {
			store(&s.ticks, m.Entries[i].Index, &m.Entries[i].Value, m.TimeMs)
		}
	}
	s.Frames++
}
