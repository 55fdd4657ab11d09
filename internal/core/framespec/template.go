package framespec

import (
	"math"
	"slices"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Template is a frame to send, which may be wrong on purpose.
type Template struct {
	// Type is meaningful only if Typed; otherwise the frame was given by its id.
	Type  protocol.Type
	Typed bool

	id      byte
	payload []byte
	seq     int // -1 for the sender's own
	badCRC  bool
	keep    int // 0 for all bytes
}

// TemplateKeys are the keys of a frame to send, beside its type's fields.
var TemplateKeys = []string{"type", "id", "payload", "extra", "frame_seq", "crc", "keep"}

// Frame returns the bytes, numbered seq unless the template has its own.
func (t *Template) Frame(seq byte) []byte {
	if t.seq >= 0 {
		seq = byte(t.seq)
	}
	frame := protocol.AppendFrame(nil, t.id, seq, t.payload)
	if t.badCRC {
		frame[len(frame)-1] ^= 0xFF
	}
	if t.keep > 0 {
		frame = frame[:min(t.keep, len(frame))]
	}
	return frame
}

// ReadTemplate reads a frame to send. The map may also hold otherKeys. The
// result is never nil; mistakes are recorded on the node.
func (s Scope) ReadTemplate(node *yamlfile.Node, otherKeys ...string) *Template {
	t := &Template{seq: -1, keep: int(node.Get("keep").Int(1, protocol.MaxFrame))}
	keys := slices.Concat(TemplateKeys, otherKeys)
	if id := node.Get("id"); id != nil && node.Get("type") == nil {
		t.id = s.readID(id)
	} else if t.Type, t.Typed = ReadType(node.Require("type"), s.Profile); t.Typed {
		t.id, _ = s.Profile.ID(t.Type)
	} else {
		return t
	}
	if payload := node.Get("payload"); payload != nil || !t.Typed {
		t.payload = ReadBytes(payload)
	} else {
		keys = append(keys, FieldKeys(t.Type)...)
		frame, err := s.Profile.Append(nil, 0, s.readMessage(node, t.Type))
		if err != nil {
			node.Errorf("this %s cannot be sent: %v", t.Type, err)
			return t
		}
		t.payload = protocol.Frame(frame).Payload()
		s.checkNumbersFit(node, frame)
	}
	node.Only(keys...)
	if t.payload = append(t.payload, ReadBytes(node.Get("extra"))...); len(t.payload) > protocol.MaxPayload {
		node.Errorf("the payload has %d bytes, and a frame holds %d", len(t.payload), protocol.MaxPayload)
	}
	if seq := node.Get("frame_seq"); seq != nil {
		t.seq = int(seq.Int(0, math.MaxUint8))
	}
	t.badCRC = readBadCRC(node)
	return t
}

// checkNumbersFit refuses a number that encoding wrapped or saturated.
func (s Scope) checkNumbersFit(node *yamlfile.Node, frame protocol.Frame) {
	sent, err := s.Profile.NewParser().Parse(frame)
	if err != nil {
		return
	}
	for _, field := range protocol.TypeOf(sent).Fields() {
		value := node.Get(field.Name)
		if number, ok := value.AsNumber(); ok && field.Class == protocol.ClassNumber && float64(field.Int(sent)) != math.Trunc(number) {
			value.Errorf("%s does not fit %s, and would be sent as %d", value.Text, field.Name, field.Int(sent))
		}
	}
}

func readBadCRC(node *yamlfile.Node) bool {
	return yamlfile.Choice(node.Get("crc"), "crc", []string{"good", "bad"}) == "bad"
}

// readID reads a type byte, or "unknown" for one that the profile does not use.
func (s Scope) readID(node *yamlfile.Node) byte {
	if node.Text != "unknown" {
		return byte(node.Int(0, math.MaxUint8))
	}
	for id := byte(0x6F); ; id++ {
		if _, used := s.Profile.Type(id); !used {
			return id
		}
	}
}

// defaultMessage has what a well-behaved sender would put in fields left out.
func (s Scope) defaultMessage(t protocol.Type) protocol.Message {
	switch t {
	case protocol.TypeHello:
		board := &s.Body.Boards[s.Board]
		return &protocol.Hello{ProtoVer: protocol.Version, BodyHash: s.Body.Hash, BoardID: board.ID, FirmwareCRC: board.FirmwareCRC}
	case protocol.TypeHelloAck:
		return &protocol.HelloAck{ProtoVer: protocol.Version}
	}
	return t.New()
}

func (s Scope) readMessage(node *yamlfile.Node, t protocol.Type) protocol.Message {
	m := s.defaultMessage(t)
	if hello, ok := m.(*protocol.Hello); ok {
		hello.HasHardware = node.Get("hw_rev") != nil || node.Get("hw_variant") != nil
	}
	for _, field := range t.Fields() {
		if field.Class == protocol.ClassBytes {
			if data, given := s.fieldBytes(node, t, field); given {
				field.SetBytes(m, data)
			}
		} else if value := node.Get(field.Name); value != nil {
			s.setField(m, field, value)
		}
	}
	return m
}

func (s Scope) table(field *protocol.Field) *protocol.Table {
	if field.Table == nil {
		return nil
	}
	return field.Table(s.Profile)
}

func (s Scope) setField(m protocol.Message, field *protocol.Field, value *yamlfile.Node) {
	switch field.Class {
	case protocol.ClassNumber:
		field.SetInt(m, readCode(value, field.Name, s.table(field)))
	case protocol.ClassText:
		field.SetBytes(m, []byte(value.Str()))
	case protocol.ClassCBOR:
		field.SetBytes(m, readCBOR(value))
	case protocol.ClassPCM:
		*field.PCM(m) = readSamples(value)
	case protocol.ClassEntries:
		for _, pair := range pairs(value) {
			entry := protocol.Entry{Index: s.ReadActuator(pair.Key), Value: int(pair.Value.Int(math.MinInt32, math.MaxInt32))}
			*field.Entries(m) = append(*field.Entries(m), entry)
		}
	case protocol.ClassReadings:
		for _, pair := range pairs(value) {
			*field.Readings(m) = append(*field.Readings(m), s.readReading(pair))
		}
	}
}

// ReadActuator reads an actuator's id or index, and returns its index on the wire.
func (s Scope) ReadActuator(node *yamlfile.Node) int {
	return readPart(node, "actuator", PartNames(s.Body, s.Board).Actuators)
}

func readCBOR(node *yamlfile.Node) []byte {
	if node.Kind != yamlfile.Map {
		return ReadBytes(node)
	}
	data, err := protocol.EncodeCBOR(ReadTree(node, nil).(protocol.Tree))
	if err != nil {
		node.Errorf("%v", err)
	}
	return data
}

// readSamples reads a list of samples, or a number of silent ones.
func readSamples(node *yamlfile.Node) (samples []int16) {
	if node.Kind != yamlfile.List {
		return make([]int16, node.Int(0, protocol.MaxPayload))
	}
	for _, item := range node.Items {
		samples = append(samples, int16(item.Int(math.MinInt16, math.MaxInt16)))
	}
	return samples
}

func (s Scope) readReading(pair yamlfile.Field) (reading protocol.Reading) {
	names := PartNames(s.Body, s.Board).Sensors
	reading.Index = readPart(pair.Key, "sensor", names)
	if reading.Index >= 0 && reading.Index < len(names) {
		global := slices.IndexFunc(s.Body.Sensors, func(sensor bodies.Sensor) bool { return sensor.ID == names[reading.Index] })
		reading.Kind = s.Profile.SenseRoles[string(s.Body.Sensors[global].Class)].Kind
	}
	values := pair.Value.OneOrList()
	if want := s.Profile.ValueCount(reading.Kind); len(values) != want {
		pair.Value.Errorf("this reading has %d values, and needs %d", len(values), want)
		return reading
	}
	for i, value := range values {
		reading.Values[i] = value.Float(-math.MaxFloat32, math.MaxFloat32)
	}
	return reading
}
