package fileschema

import (
	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/protocol"
)

var frameKeyDocs = map[string]string{
	"type":      "The message type.",
	"id":        "A type byte, or `unknown`, in place of `type`.",
	"payload":   "The whole payload, as bytes.",
	"extra":     "Bytes to append to the payload.",
	"frame_seq": "The header's seq.",
	"crc":       "`bad` for a wrong CRC.",
	"keep":      "The size to cut the frame to.",
	"length":    "The payload's size.",
	"bytes":     "Any bytes, in place of a frame.",
	"on":        "The link.",
	"dir":       "`to_host`, `to_board` or `both`.",
	"count":     "How many: a number, a range such as 3..5, or a comparison.",
}

func messageType(d definitions) *schema {
	return d.define("message_type", func() *schema { return choice(protocol.TypeNames()...) })
}

// frame is a message type, or a map of ownKeys and of the fields of its type.
func frame(d definitions, name string, ownKeys ...string) *schema {
	return d.define(name, func() *schema {
		own, allowed := keys{}, anyValues(ownKeys...)
		for _, key := range ownKeys {
			own[key] = anything().doc(frameKeyDocs[key])
		}
		own["type"] = messageType(d).doc(frameKeyDocs["type"])
		s := openMap(own)
		s.If, s.Else = &schema{Required: []string{"type"}}, closedMap(allowed)
		for index, typeName := range protocol.TypeNames() {
			s.AllOf = append(s.AllOf, when("type", typeName, closedMap(allowed.with(fields(protocol.Type(index))))))
		}
		return mapOr(s, messageType(d))
	})
}

func fields(t protocol.Type) keys {
	known := keys{}
	for _, key := range framespec.FieldKeys(t) {
		known[key] = anything().doc("A field of " + t.String() + ".")
	}
	for _, field := range t.Fields() {
		if field.Table != nil {
			known[field.Name] = suggested(field.Table(protocol.DefaultProfile()).Names()...).doc(known[field.Name].Description)
		}
	}
	return known
}
