// Package framespec reads frames as scenarios write them, by type and field:
// a [Template] to send, or a [Pattern] to wait for.
package framespec

import (
	"cmp"
	"encoding/hex"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Scope is what the names in a frame refer to.
type Scope struct {
	Body    *bodies.Body
	Profile *protocol.Profile
	// Board is the board whose part numbering the frame uses: 0 on a host link.
	Board int
}

// PartNames returns the part ids in the order of one board's frames: global
// for the primary, board 0, and local for a secondary.
func PartNames(body *bodies.Body, board int) (names frametext.PartNames) {
	for _, part := range body.Actuators {
		if board == 0 || part.Board == board {
			names.Actuators = append(names.Actuators, part.ID)
		}
	}
	for _, part := range body.Sensors {
		if board == 0 || part.Board == board {
			names.Sensors = append(names.Sensors, part.ID)
		}
	}
	return names
}

// ReadType reads the name of a message type that the profile has.
func ReadType(node *yamlfile.Node, profile *protocol.Profile) (protocol.Type, bool) {
	names := protocol.TypeNames()
	index := slices.Index(names, yamlfile.Choice(node, "message type", names))
	if index < 0 {
		return 0, false
	}
	t := protocol.Type(index)
	_, exists := profile.ID(t)
	if !exists {
		node.Errorf("the wire profile has removed %s", t)
	}
	return t, exists
}

// ReadDirection reads to_host, to_board or both, which is also the default.
func ReadDirection(node *yamlfile.Node) protocol.Direction {
	return DirectionNamed(yamlfile.Choice(node, "direction", []string{"both", "to_host", "to_board"}))
}

// DirectionNamed returns the direction called to_host or to_board, or else both.
func DirectionNamed(name string) protocol.Direction {
	return cmp.Or(map[string]protocol.Direction{"to_host": protocol.ToHost, "to_board": protocol.ToBoard}[name], protocol.Both)
}

// ParseHex reads bytes in hex as people write them: "a55a", "A5 5A", "0xA5, 0x5".
func ParseHex(text string) (data []byte, err error) {
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;:"'[]{}-`, r) }
	for word := range strings.FieldsFuncSeq(strings.ReplaceAll(strings.ToLower(text), `\x`, " "), isSeparator) {
		digits, prefixed := strings.CutPrefix(word, "0x")
		if prefixed && len(digits) == 1 {
			digits = "0" + digits
		}
		if data, err = hex.AppendDecode(data, []byte(digits)); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// ReadBytes reads hex, a list of numbers, or {text: …}.
func ReadBytes(node *yamlfile.Node) (data []byte) {
	switch {
	case !node.Present():
	case node.Kind == yamlfile.List:
		for _, item := range node.Items {
			data = append(data, byte(item.Int(0, math.MaxUint8)))
		}
	case node.Kind == yamlfile.Map:
		node.Only("text")
		data = []byte(node.Require("text").Str())
	default:
		var err error
		if data, err = ParseHex(node.Text); err != nil {
			node.Errorf("this is not bytes; write pairs of hex digits, a list of numbers, or {text: …}") // it may be a secret
		}
	}
	return data
}

// readCode reads a number, or its name in a table, which may be nil.
func readCode(node *yamlfile.Node, what string, table *protocol.Table) int64 {
	if _, isNumber := node.AsNumber(); isNumber || table == nil {
		return node.Int(-1<<53, 1<<53)
	}
	code, _ := table.Code(yamlfile.Choice(node, what, table.Names()))
	return int64(code)
}

// readPart reads the id or the index of one of names.
func readPart(node *yamlfile.Node, what string, names []string) int {
	if _, isNumber := node.AsNumber(); isNumber && !slices.Contains(names, node.Text) {
		return int(node.Int(0, math.MaxUint16))
	}
	return slices.Index(names, yamlfile.Choice(node, what, names))
}

// displayArgs are keys that spell CMD_DISPLAY's args by name.
var displayArgs = []string{"expression", "event", "brightness", "text"}

// FieldKeys lists the keys that describe a message of type t.
func FieldKeys(t protocol.Type) (keys []string) {
	for _, field := range t.Fields() {
		keys = append(keys, field.Name)
	}
	if t == protocol.TypeCmdDisplay {
		keys = append(keys, displayArgs...)
	}
	return keys
}

// fieldBytes returns the bytes that node gives for a field, if it gives any.
func (s Scope) fieldBytes(node *yamlfile.Node, t protocol.Type, field *protocol.Field) (data []byte, given bool) {
	if value := node.Get(field.Name); value != nil {
		if data = ReadBytes(value); field.Size > 0 && len(data) != field.Size {
			value.Errorf("%s has %d bytes, and needs %d", field.Name, len(data), field.Size)
		}
		return data, true
	}
	if t != protocol.TypeCmdDisplay {
		return nil, false
	}
	tables := map[string]*protocol.Table{"expression": protocol.Expressions, "event": s.Profile.Events}
	for _, key := range displayArgs {
		if value := node.Get(key); value != nil && key == "text" {
			return []byte(value.Str()), true
		} else if value != nil {
			code := readCode(value, key, tables[key])
			if code < 0 || code > math.MaxUint8 {
				value.Errorf("%s is out of range; use 0 to %d", value.Text, math.MaxUint8)
			}
			return []byte{byte(code)}, true
		}
	}
	return nil, false
}

// ReadTree reads any value as CBOR would hold it. leaf, if not nil, may take
// over a string by returning a value for it.
func ReadTree(node *yamlfile.Node, leaf func(*yamlfile.Node) any) any {
	switch node.Kind {
	case yamlfile.Map:
		tree := protocol.Tree{}
		for _, field := range node.Fields {
			tree[field.Key.Text] = ReadTree(field.Value, leaf)
		}
		return tree
	case yamlfile.List:
		list := make([]any, len(node.Items))
		for i, item := range node.Items {
			list[i] = ReadTree(item, leaf)
		}
		return list
	case yamlfile.Bool:
		return node.Bool()
	case yamlfile.Null:
		return nil
	}
	// An unquoted id or address in hex is text, though YAML takes it for a number.
	const longestHexNumber = len("0x") + 13
	if number, ok := node.AsNumber(); ok && node.Kind == yamlfile.Number &&
		(!strings.HasPrefix(node.Text, "0x") || len(node.Text) <= longestHexNumber) {
		return number
	}
	if leaf != nil {
		if value := leaf(node); value != nil {
			return value
		}
	}
	return node.Text
}
