// Package frametext describes frames for people. It never shows a secret or a
// control character.
package frametext

import (
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/isaac-tools/isaac-sim/internal/core/cbortree"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// PartNames gives names to the indexes in frames. An index past the end of its
// list is shown as a number.
type PartNames struct {
	Actuators, Sensors []string
}

// PartName returns names[index], or the index itself.
func PartName(names []string, index int) string {
	if index >= 0 && index < len(names) {
		return names[index]
	}
	return strconv.Itoa(index)
}

// maxShownBytes is how much of a byte string a description spells out.
const maxShownBytes = 65

// Describe returns one line about a frame, whatever the frame holds.
func Describe(p *protocol.Profile, frame protocol.Frame, names PartNames) string {
	return string(AppendDescription(nil, p, p.NewParser(), frame, names))
}

// AppendDescription appends what Describe returns. It reuses a parser of p, which
// saves allocations on a stream of frames.
func AppendDescription(line []byte, p *protocol.Profile, parser *protocol.Parser, frame protocol.Frame, names PartNames) []byte {
	if !frame.Intact() {
		return DamageOf(p, frame).appendTo(appendName(line, p, frame))
	}
	return AppendIntact(line, p, parser, frame, names)
}

// AppendIntact is AppendDescription for a frame whose CRC is known to be right.
func AppendIntact(line []byte, p *protocol.Profile, parser *protocol.Parser, frame protocol.Frame, names PartNames) []byte {
	line = appendName(line, p, frame)
	m, err := parser.Parse(frame)
	secret := IntactHoldsSecrets(p, frame)
	if err != nil {
		payload := shortHex(frame.Payload())
		if secret {
			payload = plaintext.Hidden
		}
		return fmt.Appendf(line, " payload=%s: %v", payload, err)
	}
	for _, field := range protocol.TypeOf(m).Fields() {
		switch {
		case secret && field.Class != protocol.ClassCBOR:
			// Under a wrong profile, even a number can be eight bytes of a secret.
			line = append(appendLabel(line, field.Name), plaintext.Hidden...)
		case field.In(m):
			line = appendField(line, p, field, m, names)
		}
	}
	return line
}

// appendName appends a frame's type and number. It reads only the header.
func appendName(line []byte, p *protocol.Profile, frame protocol.Frame) []byte {
	if t, known := p.Type(frame.ID()); known {
		line = append(line, t.String()...)
	} else {
		line = fmt.Appendf(line, "type 0x%02X", frame.ID())
	}
	return strconv.AppendUint(append(line, " #"...), uint64(frame.Seq()), 10)
}

func appendLabel(line []byte, name string) []byte {
	return append(append(append(line, ' '), name...), '=')
}

func appendField(line []byte, p *protocol.Profile, field *protocol.Field, m protocol.Message, names PartNames) []byte {
	switch field.Class {
	case protocol.ClassNumber:
		return AppendNumber(appendLabel(line, field.Name), p, field, m)
	case protocol.ClassText:
		return strconv.AppendQuote(appendLabel(line, field.Name), string(field.Bytes(m)))
	case protocol.ClassBytes:
		if value := field.Bytes(m); len(value) > 0 {
			return append(appendLabel(line, field.Name), shortHex(value)...)
		}
	case protocol.ClassCBOR:
		tree, err := protocol.DecodeCBOR(field.Bytes(m))
		if err != nil {
			return fmt.Appendf(line, " (%d bytes, not a CBOR map)", len(field.Bytes(m)))
		}
		return appendTree(append(line, ' '), cbortree.Redact(tree))
	case protocol.ClassPCM:
		return fmt.Appendf(line, " samples=%d", len(*field.PCM(m)))
	case protocol.ClassEntries:
		for _, entry := range *field.Entries(m) {
			line = strconv.AppendInt(appendLabel(line, PartName(names.Actuators, entry.Index)), int64(entry.Value), 10)
		}
	case protocol.ClassReadings:
		for _, reading := range *field.Readings(m) {
			line = AppendReading(appendLabel(line, PartName(names.Sensors, reading.Index)), p, reading)
		}
	}
	return line
}

// AppendNumber appends a number field's value: its name if it has one, else its digits.
func AppendNumber(dst []byte, p *protocol.Profile, field *protocol.Field, m protocol.Message) []byte {
	switch value := field.Int(m); {
	case field.Table != nil:
		return append(dst, field.Table(p).Name(int(value))...)
	case field.Wraps:
		return strconv.AppendUint(dst, uint64(value), 10)
	default:
		return strconv.AppendInt(dst, value, 10)
	}
}

// AppendReading appends a reading's value, or its values in brackets.
func AppendReading(line []byte, p *protocol.Profile, reading protocol.Reading) []byte {
	count, decimals := p.ValueCount(reading.Kind), 3
	if p.HoldsIntegers(reading.Kind) {
		decimals = 0
	}
	if count == 1 {
		return strconv.AppendFloat(line, reading.Values[0], 'f', decimals, 64)
	}
	line = append(line, '[')
	for i, value := range reading.Values[:count] {
		if i > 0 {
			line = append(line, ' ')
		}
		line = strconv.AppendFloat(line, value, 'f', decimals, 64)
	}
	return append(line, ']')
}

func shortHex(value []byte) string {
	if len(value) > maxShownBytes {
		return fmt.Sprintf("%x…(%d bytes)", value[:16], len(value))
	}
	return hex.EncodeToString(value)
}

func appendTree(line []byte, value any) []byte {
	switch value := value.(type) {
	case protocol.Tree:
		line = append(line, '{')
		for i, key := range slices.Sorted(maps.Keys(value)) {
			if i > 0 {
				line = append(line, ", "...)
			}
			line = appendTree(fmt.Appendf(line, "%q: ", key), value[key])
		}
		return append(line, '}')
	case []any:
		line = append(line, '[')
		for i, child := range value {
			if i > 0 {
				line = append(line, ", "...)
			}
			line = appendTree(line, child)
		}
		return append(line, ']')
	case string:
		return strconv.AppendQuote(line, value)
	case []byte:
		return fmt.Appendf(line, "h'%x'", value)
	case nil:
		return append(line, "null"...)
	}
	return fmt.Append(line, value)
}
