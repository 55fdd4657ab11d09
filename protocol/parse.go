package protocol

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

// Parser turns frames into messages. It reuses one message of each type, so
// that a stream costs no allocations.
type Parser struct {
	profile  *Profile
	messages [typeCount]Message
}

// NewParser returns a parser for frames of this profile.
func (p *Profile) NewParser() *Parser { return &Parser{profile: p} }

// Parse decodes a frame, without checking its CRC. The message is valid until
// the next of its type is parsed, and its []byte fields point into the frame.
// Bytes beyond the layout are ignored (section 1.3).
func (r *Parser) Parse(frame Frame) (Message, error) {
	t, ok := r.profile.Type(frame.ID())
	if !ok {
		return nil, ErrUnknownType
	}
	if r.messages[t] == nil {
		r.messages[t] = t.New()
	}
	m := r.messages[t]
	if err := r.profile.parse(r.profile.layouts[t], frame.Payload(), m); err != nil {
		return nil, err
	}
	return m, nil
}

// Accept applies sections 1.2 and 1.3 to a frame that travelled in direction
// d. It returns either the message, or the answer that the receiver must send: a
// *Nack or an *Err. Both are nil for a damaged NACK, which gets no answer.
func (r *Parser) Accept(frame Frame, d Direction) (m, answer Message) {
	t, known := r.profile.Type(frame.ID())
	switch intact := frame.Intact(); {
	case !intact && t == TypeNack:
		return nil, nil
	case !intact:
		return nil, &Nack{Seq: frame.Seq()}
	case !known:
		return nil, r.profile.Refusal(CodeBadType, fmt.Sprintf("unknown type 0x%02X", frame.ID()))
	case !t.Travels(d):
		return nil, r.profile.Refusal(CodeBadType, fmt.Sprintf("%s (0x%02X) travels the other way", t, frame.ID()))
	}
	m, err := r.Parse(frame)
	if err != nil {
		return nil, r.profile.Refusal(CodeBadLength, fmt.Sprintf("%s of %d bytes: %v", t, len(frame.Payload()), err))
	}
	return m, nil
}

// uncounted stands for the count of a field that runs to the payload's end.
const uncounted = -1

func (p *Profile) parse(l *layout, payload []byte, m Message) (err error) {
	hasOptional := len(payload) >= l.fixedSize
	count := uncounted
	for i := range l.slots {
		s := &l.slots[i]
		if s.field != nil && s.field.present != nil {
			*s.field.present(m) = hasOptional
			if !hasOptional {
				s.field.SetInt(m, 0)
				continue
			}
		}
		if len(payload) < s.size {
			return ErrTooShort
		}
		switch s.content {
		case slotNumber:
			s.field.SetInt(m, s.readInt(payload))
		case slotCount:
			claimed := s.readInt(payload)
			if claimed < 0 || claimed > MaxPayload {
				return ErrTooShort
			}
			count = int(claimed)
		case slotFixed:
			value := payload[:s.size]
			if s.field.Class == ClassText {
				value, _, _ = bytes.Cut(value, []byte{0})
			}
			s.field.SetBytes(m, value)
		case slotVarying:
			if payload, err = p.parseVarying(l, s.field, payload, count, m); err != nil {
				return err
			}
		}
		payload = payload[s.size:]
	}
	return nil
}

func (p *Profile) parseVarying(l *layout, field *Field, payload []byte, count int, m Message) (rest []byte, err error) {
	if field.Class == ClassReadings {
		return p.parseReadings(l, payload, count, field.Readings(m))
	}
	itemSize := l.itemSize(field)
	if count == uncounted {
		count = len(payload) / itemSize
	}
	if count*itemSize > len(payload) {
		return nil, ErrTooShort
	}
	items, rest := payload[:count*itemSize], payload[count*itemSize:]
	switch field.Class {
	case ClassEntries:
		entries := field.Entries(m)
		*entries = parseEntries(l, items, (*entries)[:0])
	case ClassPCM:
		pcm := field.PCM(m)
		samples := (*pcm)[:0]
		for ; len(items) > 0; items = items[itemSize:] {
			samples = append(samples, int16(binary.LittleEndian.Uint16(items)))
		}
		*pcm = samples
	default:
		field.SetBytes(m, items)
	}
	return rest, nil
}

func parseEntries(l *layout, items []byte, entries []Entry) []Entry {
	for len(items) > 0 {
		var entry Entry
		for i := range l.entry {
			s := &l.entry[i]
			switch s.content {
			case slotIndex:
				entry.Index = int(s.readInt(items))
			case slotValue:
				entry.Value = int(s.readInt(items))
			}
			items = items[s.size:]
		}
		entries = append(entries, entry)
	}
	return entries
}

func (p *Profile) parseReadings(l *layout, payload []byte, count int, into *[]Reading) (rest []byte, err error) {
	readings := (*into)[:0]
	for len(readings) != count && (count != uncounted || len(payload) >= l.entrySize) {
		readings = append(readings, Reading{})
		reading := &readings[len(readings)-1]
		for i := range l.entry {
			s := &l.entry[i]
			size := s.size
			if len(payload) < size {
				return nil, ErrTooShort
			}
			switch s.content {
			case slotIndex:
				reading.Index = int(s.readInt(payload))
			case slotKind:
				reading.Kind = int(s.readInt(payload))
			case slotValue:
				kind := p.kind(reading.Kind)
				if kind == nil {
					return nil, ErrUnknownKind
				}
				if size = kind.size * kind.count; len(payload) < size {
					return nil, ErrTooShort
				}
				kind.readValues(payload, &reading.Values)
			}
			payload = payload[size:]
		}
	}
	*into = readings
	return payload, nil
}
