// Package cpv1 is the codec of CPV1: framed audio and JSON between a host and
// its capture, route and output helpers. It holds only what the protocol page
// states, except where a comment says "assumed".
package cpv1

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"unicode/utf8"
)

// The header's constants. Sizes are in bytes.
const (
	Magic      = "CPV1"
	Version    = 1
	HeaderSize = 12
	MaxPayload = 16 << 20
)

// Type is a frame's type.
type Type uint16

// The types of frame.
const (
	TypeReady Type = iota + 1
	TypeAudio
	TypeError
	TypeStatus
)

// Types lists every type of frame.
var Types = []Type{TypeReady, TypeAudio, TypeError, TypeStatus}

func (t Type) known() bool { return t >= TypeReady && t <= TypeStatus }

// String is the name that a JSON payload of the type carries.
func (t Type) String() string {
	if !t.known() {
		return fmt.Sprintf("type %d", uint16(t))
	}
	return [...]string{"ready", "audio", "error", "status"}[t-TypeReady]
}

// Violation is a kind of protocol error. Every violation ends the stream. The
// errors of this package wrap one, for errors.Is.
type Violation string

// The violations.
const (
	ErrMagic        Violation = "bad magic"
	ErrVersion      Violation = "unknown version"
	ErrType         Violation = "unknown frame type"
	ErrOversized    Violation = "oversized payload"
	ErrTruncated    Violation = "truncated frame"
	ErrJSON         Violation = "invalid JSON"
	ErrTypeMismatch Violation = "JSON type mismatch"
	ErrAudio        Violation = "invalid audio"
	ErrGap          Violation = "sequence gap"
	ErrFormatChange Violation = "format change"
)

func (v Violation) Error() string { return string(v) }

func (v Violation) because(format string, args ...any) error {
	return fmt.Errorf("%w: %s", v, fmt.Sprintf(format, args...))
}

// Message is the JSON object of a Ready, Error or Status frame.
type Message map[string]any

// Text returns a field that is a string, or else "".
func (m Message) Text(name string) string {
	text, _ := m[name].(string)
	return text
}

// Int returns a decoded field that is a number, or else 0.
func (m Message) Int(name string) int {
	number, _ := m[name].(float64)
	return int(number)
}

// Frame is a decoded frame: Audio for TypeAudio, and otherwise Message.
type Frame struct {
	Type    Type
	Message Message
	Audio   Audio
}

// AppendHeader appends a header, without checking it.
func AppendHeader(dst []byte, t Type, payloadSize uint32) []byte {
	le := binary.LittleEndian
	return le.AppendUint32(le.AppendUint16(le.AppendUint16(append(dst, Magic...), Version), uint16(t)), payloadSize)
}

// AppendMessage appends a Ready, Error or Status frame, and supplies its "type".
func AppendMessage(dst []byte, t Type, message Message) ([]byte, error) {
	if !t.known() || t == TypeAudio {
		return dst, ErrType.because("%v carries no JSON", t)
	}
	typed := Message{}
	maps.Copy(typed, message)
	typed["type"] = t.String()
	payload, err := json.Marshal(typed)
	if err != nil {
		return dst, ErrJSON.because("%v", err)
	}
	if err := checkSize(int64(len(payload))); err != nil {
		return dst, err
	}
	return append(AppendHeader(dst, t, uint32(len(payload))), payload...), nil
}

func checkSize(size int64) error {
	if size > MaxPayload {
		return ErrOversized.because("%d bytes, and the limit is %d", size, MaxPayload)
	}
	return nil
}

func parseMessage(t Type, payload []byte) (message Message, err error) {
	if !utf8.Valid(payload) {
		return nil, ErrJSON.because("the %v payload is not UTF-8", t)
	}
	if !json.Valid(payload) {
		return nil, ErrJSON.because("the %v payload does not parse", t)
	}
	if json.Unmarshal(payload, &message) != nil || message == nil {
		return nil, ErrJSON.because("the %v payload is not an object of usable values", t)
	}
	if said := message.Text("type"); said != t.String() {
		return nil, ErrTypeMismatch.because("the header says %v and the payload %.40q", t, said)
	}
	return message, nil
}
