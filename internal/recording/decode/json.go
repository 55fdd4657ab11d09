package decode

import (
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf16"

	"github.com/isaac-tools/isaac-sim/internal/core/cbortree"
	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// wideField can exceed the 53 bits that JSON's readers keep of a number.
const wideField = "chain_id"

// appendJSON appends one object, on a line of its own.
//
// Inside it, every value is followed by a comma, and closing overwrites the last.
func (f *formatter) appendJSON(dst []byte, item *Item) []byte {
	dst = append(dst, '{')
	if item.Input == Recording {
		dst = appendInt(appendKey(dst, "host_t_ms"), int64(item.HostTimeMs))
	} else {
		dst = appendInt(appendKey(dst, "offset"), item.Offset)
	}
	dst = append(append(append(dst, `"dir":"`...), f.directions[item.Frame.ID()]...), `","type":"`...)
	dst = appendInt(append(append(dst, f.typeNames[item.Frame.ID()]...), `","seq":`...), int64(item.Frame.Seq()))
	if item.Skipped > 0 {
		dst = appendInt(appendKey(dst, "skipped_before"), item.Skipped)
	}
	c := f.read(item)
	if c.problem != nil {
		dst = appendString(appendKey(dst, "error"), c.problem.Error())
		if c.payload != nil {
			dst = appendHex(appendKey(dst, "payload"), c.payload)
		}
		if c.damage != nil {
			dst = appendDamage(dst, c.damage)
		}
	} else {
		for _, field := range protocol.TypeOf(c.message).Fields() {
			if field.In(c.message) {
				dst = f.appendJSONField(appendKey(dst, fieldName(field)), field, &c)
			}
		}
	}
	if unread := f.unread.count(item.Frame); unread > 0 {
		dst = appendInt(appendKey(dst, unreadKey), int64(unread))
	}
	if f.showsHex && f.mayShowHex(item.Frame) {
		dst = appendHex(appendKey(dst, hexKey), item.Frame.Payload())
	} else if f.showsHex {
		dst = appendString(appendKey(dst, hexKey), plaintext.Hidden)
	}
	dst[len(dst)-1] = '}'
	return append(dst, '\n')
}

func appendDamage(dst []byte, damage *frametext.Damage) []byte {
	dst = appendHex(appendKey(dst, "header"), damage.Header)
	dst = appendString(appendKey(dst, "crc_received"), damage.Received)
	dst = appendString(appendKey(dst, "crc_expected"), damage.Expected)
	if damage.Slip != "" {
		dst = appendString(appendKey(dst, "slip"), damage.Slip)
	}
	return dst
}

func (f *formatter) appendJSONField(dst []byte, field *protocol.Field, c *content) []byte {
	switch m := c.message; field.Class {
	case protocol.ClassNumber:
		if field.Table != nil || field.Name == wideField {
			return appendString(dst, string(frametext.AppendNumber(nil, f.profile, field, m)))
		}
		return append(frametext.AppendNumber(dst, f.profile, field, m), ',')
	case protocol.ClassText:
		return appendString(dst, string(field.Bytes(m)))
	case protocol.ClassBytes:
		return appendHex(dst, field.Bytes(m))
	case protocol.ClassPCM:
		dst = append(dst, '[')
		for _, sample := range *field.PCM(m) {
			dst = appendInt(dst, int64(sample))
		}
		return closeWith(dst, ']')
	case protocol.ClassEntries:
		dst = append(dst, '{')
		for _, entry := range *field.Entries(m) {
			dst = appendInt(appendKey(dst, frametext.PartName(f.jsonNames.Actuators, entry.Index)), int64(entry.Value))
		}
		return closeWith(dst, '}')
	case protocol.ClassReadings:
		dst = append(dst, '{')
		for _, reading := range *field.Readings(m) {
			dst = appendKey(dst, frametext.PartName(f.jsonNames.Sensors, reading.Index))
			dst = appendReading(dst, reading.Values[:f.profile.ValueCount(reading.Kind)])
		}
		return closeWith(dst, '}')
	}
	return appendJSONTree(dst, c.tree)
}

func appendReading(dst []byte, values []float64) []byte {
	if len(values) == 1 {
		return appendNumber(dst, values[0])
	}
	dst = append(dst, '[')
	for _, value := range values {
		dst = appendNumber(dst, value)
	}
	return closeWith(dst, ']')
}

// TreeJSON writes a tree as the format jsonl does, without its secrets.
func TreeJSON(tree protocol.Tree) []byte {
	text := appendJSONTree(nil, cbortree.Redact(tree))
	return text[:len(text)-1] // the comma
}

func appendJSONTree(dst []byte, value any) []byte {
	switch value := value.(type) {
	case protocol.Tree:
		dst = append(dst, '{')
		for _, key := range slices.Sorted(maps.Keys(value)) {
			dst = appendJSONTree(append(appendEscaped(append(dst, '"'), key), `":`...), value[key])
		}
		return closeWith(dst, '}')
	case []any:
		dst = append(dst, '[')
		for _, child := range value {
			dst = appendJSONTree(dst, child)
		}
		return closeWith(dst, ']')
	case float64:
		return appendNumber(dst, value)
	case []byte:
		return appendHex(dst, value)
	}
	text, isText := leafText(value)
	if isText {
		return appendString(dst, text)
	}
	return append(append(dst, text...), ',')
}

// closeWith ends a list or an object, which may be empty.
func closeWith(dst []byte, bracket byte) []byte {
	if last := len(dst) - 1; dst[last] == ',' {
		dst = dst[:last]
	}
	return append(dst, bracket, ',')
}

// appendKey appends a key that is already escaped.
func appendKey(dst []byte, key string) []byte {
	return append(append(append(dst, '"'), key...), `":`...)
}

func appendInt(dst []byte, value int64) []byte { return append(strconv.AppendInt(dst, value, 10), ',') }

func appendNumber(dst []byte, value float64) []byte {
	if !isFinite(value) {
		return append(dst, "null,"...)
	}
	return append(appendFloat(dst, value), ',')
}

func appendHex(dst, value []byte) []byte {
	return append(hex.AppendEncode(append(dst, '"'), value), `",`...)
}

func appendString(dst []byte, text string) []byte {
	return append(appendEscaped(append(dst, '"'), text), `",`...)
}

// appendEscaped escapes what JSON must, and also all else that does not print,
// which encoding/json would pass to a terminal. Bad UTF-8 becomes U+FFFD.
func appendEscaped(dst []byte, text string) []byte {
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case unicode.IsPrint(r):
			dst = append(dst, string(r)...)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				dst = fmt.Appendf(dst, `\u%04x`, unit)
			}
		}
	}
	return dst
}
