package protocol

import (
	"encoding/binary"
	"errors"
)

// These errors say why a message could not be encoded or decoded.
var (
	ErrUnknownType = errors.New("the wire profile has no such message type")
	ErrUnknownKind = errors.New("the wire profile has no such SENSE kind")
	ErrTooLong     = errors.New("the message does not fit one frame")
	ErrIndexRange  = errors.New("an index does not fit its field")
	ErrTooShort    = errors.New("the payload is shorter than its layout")
)

// Append encodes m as one frame at the end of dst. On an error it returns dst
// as it was. It allocates only for text fields, and to grow dst.
func (p *Profile) Append(dst []byte, seq byte, m Message) ([]byte, error) {
	t := m.messageType()
	id, ok := p.ID(t)
	if !ok {
		return dst, ErrUnknownType
	}
	l := p.layouts[t]
	out := beginFrame(dst, id, seq)
	var count *slot
	var countAt int
	for i := range l.slots {
		s := &l.slots[i]
		switch s.content {
		case slotNumber:
			if s.field.In(m) {
				out = s.appendInt(out, s.field.Int(m), s.field.Wraps)
			}
		case slotCount:
			count, countAt = s, len(out)
			out = s.appendInt(out, 0, true)
		case slotPad:
			out = appendZeros(out, s.size)
		case slotFixed:
			value := s.field.Bytes(m)
			value = value[:min(len(value), s.size)]
			out = appendZeros(append(out, value...), s.size-len(value))
		default:
			var items int
			var err error
			if out, items, err = p.appendVarying(out, l, s.field, m); err != nil {
				return dst, err
			}
			if items > l.maxCount {
				return dst, ErrTooLong
			}
			if count != nil {
				count.appendInt(out[:countAt], int64(items), true)
			}
		}
	}
	if len(out)-len(dst) > HeaderSize+MaxPayload {
		return dst, ErrTooLong
	}
	return endFrame(out, len(dst)), nil
}

func appendZeros(dst []byte, count int) []byte {
	for range count {
		dst = append(dst, 0)
	}
	return dst
}

func (p *Profile) appendVarying(dst []byte, l *layout, field *Field, m Message) (_ []byte, items int, _ error) {
	switch field.Class {
	case ClassReadings:
		readings := *field.Readings(m)
		dst, err := p.appendReadings(dst, l, readings)
		return dst, len(readings), err
	case ClassEntries:
		entries := *field.Entries(m)
		dst, err := appendEntries(dst, l, entries, field.Wraps)
		return dst, len(entries), err
	case ClassPCM:
		samples := *field.PCM(m)
		for _, sample := range samples {
			dst = binary.LittleEndian.AppendUint16(dst, uint16(sample))
		}
		return dst, len(samples), nil
	}
	value := field.Bytes(m)
	return append(dst, value...), len(value), nil
}

func appendEntries(dst []byte, l *layout, entries []Entry, wraps bool) ([]byte, error) {
	for _, entry := range entries {
		for i := range l.entry {
			switch s := &l.entry[i]; s.content {
			case slotIndex:
				if !s.fits(entry.Index) {
					return dst, ErrIndexRange
				}
				dst = s.appendInt(dst, int64(entry.Index), true)
			case slotValue:
				dst = s.appendInt(dst, int64(entry.Value), wraps)
			default:
				dst = appendZeros(dst, s.size)
			}
		}
	}
	return dst, nil
}

func (p *Profile) appendReadings(dst []byte, l *layout, readings []Reading) ([]byte, error) {
	for r := range readings {
		reading := &readings[r]
		kind := p.kind(reading.Kind)
		if kind == nil {
			return dst, ErrUnknownKind
		}
		for i := range l.entry {
			switch s := &l.entry[i]; s.content {
			case slotIndex:
				if !s.fits(reading.Index) {
					return dst, ErrIndexRange
				}
				dst = s.appendInt(dst, int64(reading.Index), true)
			case slotKind:
				dst = s.appendInt(dst, int64(reading.Kind), false)
			case slotValue:
				dst = kind.appendValues(dst, &reading.Values)
			default:
				dst = appendZeros(dst, s.size)
			}
		}
	}
	return dst, nil
}

// ReadingsThatFit is how many of readings, from the first, one SENSE frame
// holds. It is at least one, so that a loop over a long list ends.
func (p *Profile) ReadingsThatFit(readings []Reading) int {
	l := p.layouts[TypeSense]
	room := MaxPayload - l.fixedSize
	for i := range readings {
		room -= l.entrySize
		if kind := p.kind(readings[i].Kind); kind != nil {
			room -= kind.size * kind.count
		}
		if room < 0 || i == l.maxCount {
			return max(i, 1)
		}
	}
	return len(readings)
}

// Capacity is how many entries, samples or bytes of the field that varies in
// length fit one frame of type t.
func (p *Profile) Capacity(t Type) int { return p.layouts[t].capacity }

// itemSize is the least size of one item of a field that varies in length.
func (l *layout) itemSize(field *Field) int {
	if field.Class == ClassPCM {
		return 2
	}
	return max(1, l.entrySize)
}
