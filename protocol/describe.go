package protocol

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
)

// Hidden stands in for a secret wherever a frame is shown.
const Hidden = plaintext.Hidden

// secretKeys are the provisioning keys that are never shown (section 2.9).
var secretKeys = []string{"psk", "device_token", "voice_ca"}

// IsSecret reports whether the value of a provisioning key must not be shown.
func IsSecret(key string) bool { return slices.Contains(secretKeys, strings.ToLower(key)) }

// encodedSecretKeys are the secret keys as CBOR writes them.
var encodedSecretKeys = func() (encoded [][]byte) {
	for _, key := range secretKeys {
		encoded = append(encoded, must(cborEncoder.Marshal(key)))
	}
	return encoded
}()

func namesSecret(data []byte) bool {
	return slices.ContainsFunc(encodedSecretKeys, func(key []byte) bool { return bytes.Contains(data, key) })
}

// Redact returns a copy of a tree's value with its secrets replaced by Hidden.
// So is a string with a secret inside: nested CBOR, or what a wrong length swallowed.
// A URL, such as voice_base, loses its password.
func Redact(value any) any { return withSecrets(value, Hidden) }

// withSecrets copies a value with replacement for each secret; nil leaves out
// the secret keys, and changes nothing else.
func withSecrets(value, replacement any) any {
	replaces := replacement != nil
	switch value := value.(type) {
	case Tree:
		tree := make(Tree, len(value))
		for key, child := range value {
			switch {
			case replaces && namesSecret([]byte(key)):
				tree[Hidden] = replacement
			case !IsSecret(key):
				tree[key] = withSecrets(child, replacement)
			case replaces:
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
	case []byte:
		if replaces && namesSecret(value) {
			return replacement
		}
	case string:
		if replaces && namesSecret([]byte(value)) {
			return replacement
		} else if replaces {
			return plaintext.Redact(value)
		}
	}
	return value
}

// MayHoldSecrets reports whether the raw bytes of a frame must not be shown:
// it is provisioning, or it could be, since it is damaged, names a secret key,
// or is of an unknown type and starts like a CBOR map.
func (p *Profile) MayHoldSecrets(frame Frame) bool {
	const majorTypeMap = 5
	t, known := p.Type(frame.ID())
	payload := frame.Payload()
	return t == TypeProvision || t == TypeCalSet || !frame.Intact() ||
		!known && len(payload) > 0 && payload[0]>>5 == majorTypeMap || namesSecret(payload)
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
	return string(p.NewParser().AppendDescription(nil, frame, names))
}

// AppendDescription is Describe for a stream of frames.
func (r *Parser) AppendDescription(line []byte, frame Frame, names PartNames) []byte {
	p := r.profile
	t, known := p.Type(frame.ID())
	if known {
		line = append(line, t.String()...)
	} else {
		line = fmt.Appendf(line, "type 0x%02X", frame.ID())
	}
	line = strconv.AppendUint(append(line, " #"...), uint64(frame.Seq()), 10)
	if !frame.Intact() {
		return fmt.Appendf(line, " with a bad CRC (%d bytes)", len(frame))
	}
	m, err := r.Parse(frame)
	secret := p.MayHoldSecrets(frame)
	if err != nil {
		payload := shortHex(frame.Payload())
		if secret {
			payload = Hidden
		}
		return fmt.Appendf(line, " payload=%s: %v", payload, err)
	}
	for _, field := range t.Fields() {
		switch {
		case secret && field.Class != ClassCBOR:
			// Under a wrong profile, even a number can be eight bytes of a secret.
			line = append(appendLabel(line, field.Name), Hidden...)
		case field.In(m):
			line = p.describeField(line, field, m, names)
		}
	}
	return line
}

func appendLabel(line []byte, name string) []byte {
	return append(append(append(line, ' '), name...), '=')
}

func (p *Profile) describeField(line []byte, field *Field, m Message, names PartNames) []byte {
	switch field.Class {
	case ClassNumber:
		return p.AppendNumber(appendLabel(line, field.Name), field, m)
	case ClassText:
		return strconv.AppendQuote(appendLabel(line, field.Name), string(field.Bytes(m)))
	case ClassBytes:
		if value := field.Bytes(m); len(value) > 0 {
			return append(appendLabel(line, field.Name), shortHex(value)...)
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
			line = strconv.AppendInt(appendLabel(line, PartName(names.Actuators, entry.Index)), int64(entry.Value), 10)
		}
	case ClassReadings:
		for _, reading := range *field.Readings(m) {
			line = p.appendReading(appendLabel(line, PartName(names.Sensors, reading.Index)), reading)
		}
	}
	return line
}

// NumberText is a number field's value: its name if it has one, else its digits.
func (p *Profile) NumberText(field *Field, m Message) string {
	return string(p.AppendNumber(nil, field, m))
}

// AppendNumber appends what NumberText returns.
func (p *Profile) AppendNumber(dst []byte, field *Field, m Message) []byte {
	switch value := field.Int(m); {
	case field.Table != nil:
		return append(dst, field.Table(p).Name(int(value))...)
	case field.wraps:
		return strconv.AppendUint(dst, uint64(value), 10)
	default:
		return strconv.AppendInt(dst, value, 10)
	}
}

// ReadingText is a reading's value, or its values in brackets.
func (p *Profile) ReadingText(reading Reading) string { return string(p.appendReading(nil, reading)) }

func (p *Profile) appendReading(line []byte, reading Reading) []byte {
	count, decimals := p.ValueCount(reading.Kind), 3
	if kind := p.kind(reading.Kind); kind != nil && !kind.float && kind.scale == nil {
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
