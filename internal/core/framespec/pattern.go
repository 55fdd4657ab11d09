package framespec

import (
	"bytes"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/cbortree"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Pattern matches frames of one type, by the fields that it names.
type Pattern struct {
	Type protocol.Type
	// AnyType is set for a pattern that names no type.
	AnyType bool

	badCRC bool
	frame  []func(protocol.Frame) bool
	fields []func(protocol.Message) bool
}

// PatternKeys are the keys of a pattern, beside its type's fields.
var PatternKeys = []string{"type", "length", "payload", "frame_seq", "crc"}

// Matches tests a frame of the pattern's type. m is its message, or nil if it
// could not be read. A damaged frame matches only a pattern that asks for one.
func (p *Pattern) Matches(frame protocol.Frame, m protocol.Message) bool {
	if damaged := m == nil && !frame.Intact(); damaged != p.badCRC || m == nil && len(p.fields) > 0 {
		return false
	}
	for _, test := range p.frame {
		if !test(frame) {
			return false
		}
	}
	for _, test := range p.fields {
		if !test(m) {
			return false
		}
	}
	return true
}

// ReadPattern reads a pattern. The map may also hold otherKeys. The result is
// never nil; mistakes are recorded on the node.
func (s Scope) ReadPattern(node *yamlfile.Node, otherKeys ...string) *Pattern {
	p := &Pattern{AnyType: node.Get("type") == nil, badCRC: readBadCRC(node)}
	keys := slices.Concat(PatternKeys, otherKeys)
	if !p.AnyType {
		var known bool
		if p.Type, known = ReadType(node.Get("type"), s.Profile); !known {
			return p
		}
		keys = append(keys, FieldKeys(p.Type)...)
		for _, field := range p.Type.Fields() {
			p.fields = append(p.fields, s.fieldTests(node, p.Type, field)...)
		}
	}
	node.Only(keys...)
	if p.badCRC && len(p.fields) > 0 {
		node.Errorf("the fields of a frame with a bad CRC cannot be read; match it by type, length or frame_seq")
	}
	if value := node.Get("length"); value != nil {
		bounds := ReadBounds(value)
		p.frame = append(p.frame, func(f protocol.Frame) bool { return bounds.Holds(float64(len(f.Payload()))) })
	}
	if value := node.Get("frame_seq"); value != nil {
		bounds := ReadBounds(value)
		p.frame = append(p.frame, func(f protocol.Frame) bool { return bounds.Holds(float64(f.Seq())) })
	}
	if value := node.Get("payload"); value != nil {
		want := ReadBytes(value)
		p.frame = append(p.frame, func(f protocol.Frame) bool { return bytes.Equal(f.Payload(), want) })
	}
	return p
}

func (s Scope) fieldTests(node *yamlfile.Node, t protocol.Type, field *protocol.Field) (tests []func(protocol.Message) bool) {
	add := func(test func(protocol.Message) bool) { tests = append(tests, test) }
	value := node.Get(field.Name)
	switch {
	case field.Class == protocol.ClassBytes:
		if want, given := s.fieldBytes(node, t, field); given {
			add(func(m protocol.Message) bool { return bytes.Equal(field.Bytes(m), want) })
		}
	case value == nil:
	case field.Class == protocol.ClassNumber:
		bounds, isComparison := parseBounds(value.Text)
		if !isComparison {
			code := float64(readCode(value, field.Name, s.table(field)))
			bounds = Bounds{code, code}
		}
		add(func(m protocol.Message) bool { return field.In(m) && bounds.Holds(float64(field.Int(m))) })
	case field.Class == protocol.ClassText:
		want := []byte(value.Str())
		add(func(m protocol.Message) bool { return bytes.Contains(field.Bytes(m), want) })
	case field.Class == protocol.ClassPCM:
		bounds := ReadBounds(value)
		add(func(m protocol.Message) bool { return bounds.Holds(float64(len(*field.PCM(m)))) })
	case field.Class == protocol.ClassCBOR:
		add(cborTest(value, field))
	case field.Class == protocol.ClassEntries:
		for _, pair := range pairs(value) {
			index, bounds := s.ReadActuator(pair.Key), ReadBounds(pair.Value)
			add(func(m protocol.Message) bool {
				return slices.ContainsFunc(*field.Entries(m), func(e protocol.Entry) bool { return e.Index == index && bounds.Holds(float64(e.Value)) })
			})
		}
	default:
		for _, pair := range pairs(value) {
			add(s.readingTest(pair, field))
		}
	}
	return tests
}

// readingTest matches "front: '< 0.3'" or "imu.gyro_z: '> 1'". With the value
// "any", the sensor need only be in the frame.
func (s Scope) readingTest(pair yamlfile.Field, field *protocol.Field) func(protocol.Message) bool {
	sensor, axis := *pair.Key, 0
	for i, name := range protocol.MotionAxes {
		if id, ok := strings.CutSuffix(sensor.Text, "."+name); ok {
			sensor.Text, axis = id, i
		}
	}
	index := readPart(&sensor, "sensor", PartNames(s.Body, s.Board).Sensors)
	holds := func(float64) bool { return true }
	if pair.Value.Text != "any" {
		holds = ReadBounds(pair.Value).Holds
	}
	return func(m protocol.Message) bool {
		return slices.ContainsFunc(*field.Readings(m), func(r protocol.Reading) bool { return r.Index == index && holds(r.Values[axis]) })
	}
}

func cborTest(node *yamlfile.Node, field *protocol.Field) func(protocol.Message) bool {
	if node.Kind != yamlfile.Map {
		want := ReadBytes(node)
		return func(m protocol.Message) bool { return bytes.Equal(field.Bytes(m), want) }
	}
	want := ReadTree(node, func(text *yamlfile.Node) any {
		if bounds, ok := parseBounds(text.Text); ok {
			return bounds
		}
		return nil
	})
	return func(m protocol.Message) bool {
		tree, err := protocol.DecodeCBOR(field.Bytes(m))
		return err == nil && contains(tree, want)
	}
}

// contains reports whether got has all that want names. A null in a map of
// want matches an absent key.
func contains(got, want any) bool {
	switch want := want.(type) {
	case protocol.Tree:
		tree, ok := got.(protocol.Tree)
		for key, child := range want {
			ok = ok && contains(tree[key], child)
		}
		return ok
	case []any:
		list, ok := got.([]any)
		return ok && slices.EqualFunc(list, want, contains)
	case float64:
		return contains(got, Bounds{want, want})
	case Bounds:
		number, ok := cbortree.Number(got)
		return ok && want.Holds(number)
	}
	return got == want
}
