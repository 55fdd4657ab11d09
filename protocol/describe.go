package protocol

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Hidden stands in for a secret wherever a frame is shown.
const Hidden = "(hidden)"

// secretKeys are the provisioning keys that are never shown (section 2.9).
var secretKeys = []string{"psk", "device_token", "voice_ca"}

// IsSecret reports whether the value of a provisioning key must not be shown.
func IsSecret(key string) bool { return slices.Contains(secretKeys, strings.ToLower(key)) }

// Redact returns a copy of a tree's value with its secrets replaced by Hidden.
func Redact(value any) any { return withSecrets(value, Hidden) }

// withSecrets copies a value with replacement for each secret; nil leaves them out.
func withSecrets(value, replacement any) any {
	switch value := value.(type) {
	case Tree:
		tree := make(Tree, len(value))
		for key, child := range value {
			if !IsSecret(key) {
				tree[key] = withSecrets(child, replacement)
			} else if replacement != nil {
				tree[key] = replacement
			}
		}
		return tree
	case []any:
		list := make([]any, len(value))
		for i, child := range value {
			list[i] = withSecrets(child, replacement)
		}
		return list
	}
	return value
}

// MayHoldSecrets reports whether the raw bytes of a frame must not be shown:
// it is provisioning, or it could be, since it is damaged, names a secret key,
// or is of an unknown type and starts like a CBOR map.
func (p *Profile) MayHoldSecrets(frame Frame) bool {
	const majorTypeText, majorTypeMap = 3, 5
	t, known := p.Type(frame.ID())
	payload := frame.Payload()
	return t == TypeProvision || t == TypeCalSet || !frame.Intact() ||
		!known && len(payload) > 0 && payload[0]>>5 == majorTypeMap ||
		slices.ContainsFunc(secretKeys, func(key string) bool {
			return bytes.Contains(payload, append([]byte{majorTypeText<<5 | byte(len(key))}, key...))
		})
}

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

// Describe returns one line about a frame, for people. It shows no secrets and
// no control characters, whatever the frame holds.
func (p *Profile) Describe(frame Frame, names PartNames) string {
	t, known := p.Type(frame.ID())
	name := fmt.Sprintf("type 0x%02X", frame.ID())
	if known {
		name = t.String()
	}
	if !frame.Intact() {
		return fmt.Sprintf("%s #%d with a bad CRC (%d bytes)", name, frame.Seq(), len(frame))
	}
	m, err := p.NewParser().Parse(frame)
	secret := p.MayHoldSecrets(frame)
	if err != nil {
		payload := shortHex(frame.Payload())
		if secret {
			payload = Hidden
		}
		return fmt.Sprintf("%s #%d payload=%s: %v", name, frame.Seq(), payload, err)
	}
	line := fmt.Appendf(nil, "%s #%d", name, frame.Seq())
	for _, field := range t.Fields() {
		switch {
		case secret && field.Class != ClassCBOR && field.Class != ClassNumber:
			line = fmt.Appendf(line, " %s=%s", field.Name, Hidden)
		case field.In(m):
			line = p.describeField(line, field, m, names)
		}
	}
	return string(line)
}

func (p *Profile) describeField(line []byte, field *Field, m Message, names PartNames) []byte {
	switch field.Class {
	case ClassNumber:
		return fmt.Appendf(line, " %s=%s", field.Name, p.NumberText(field, m))
	case ClassText:
		return fmt.Appendf(line, " %s=%q", field.Name, field.Bytes(m))
	case ClassBytes:
		if value := field.Bytes(m); len(value) > 0 {
			return fmt.Appendf(line, " %s=%s", field.Name, shortHex(value))
		}
	case ClassCBOR:
		tree, err := DecodeCBOR(field.Bytes(m))
		if err != nil {
			return fmt.Appendf(line, " (%d bytes, not a CBOR map)", len(field.Bytes(m)))
		}
		return appendTree(append(line, ' '), Redact(tree))
	case ClassPCM:
		return fmt.Appendf(line, " samples=%d", len(*field.PCM(m)))
	case ClassEntries:
		for _, entry := range *field.Entries(m) {
			line = fmt.Appendf(line, " %s=%d", PartName(names.Actuators, entry.Index), entry.Value)
		}
	case ClassReadings:
		for _, reading := range *field.Readings(m) {
			line = fmt.Appendf(line, " %s=%s", PartName(names.Sensors, reading.Index), p.ReadingText(reading))
		}
	}
	return line
}

// NumberText is a number field's value: its name if it has one, else its digits.
func (p *Profile) NumberText(field *Field, m Message) string {
	switch value := field.Int(m); {
	case field.Table != nil:
		return field.Table(p).Name(int(value))
	case field.wraps:
		return strconv.FormatUint(uint64(value), 10)
	default:
		return strconv.FormatInt(value, 10)
	}
}

// ReadingText is a reading's value, or its values in brackets.
func (p *Profile) ReadingText(reading Reading) string {
	texts := make([]string, p.ValueCount(reading.Kind))
	for i := range texts {
		decimals := 3
		if kind := p.kind(reading.Kind); !kind.float && kind.scale == nil {
			decimals = 0
		}
		texts[i] = strconv.FormatFloat(reading.Values[i], 'f', decimals, 64)
	}
	if len(texts) == 1 {
		return texts[0]
	}
	return "[" + strings.Join(texts, " ") + "]"
}

func shortHex(value []byte) string {
	if len(value) > maxShownBytes {
		return fmt.Sprintf("%x…(%d bytes)", value[:16], len(value))
	}
	return hex.EncodeToString(value)
}

func appendTree(line []byte, value any) []byte {
	switch value := value.(type) {
	case Tree:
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
