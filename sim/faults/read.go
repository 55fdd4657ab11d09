package faults

import (
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/units"
	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/framespec"
)

// Parse reads one fault, such as "{on: usb, do: drop, for: 2s}".
func (s Scope) Parse(text string) (*Fault, error) {
	var reader yamlfile.Reader
	fault := s.Read(reader.Parse("fault", []byte(text)))
	if err := reader.Err(); err != nil {
		return nil, err
	}
	return fault, nil
}

// KindNames lists the names of Kinds, in order.
func KindNames() []string {
	names := make([]string, len(Kinds))
	for i, kind := range Kinds {
		names[i] = kind.Name
	}
	return names
}

// Read reads a fault from a map that may also hold otherKeys. Mistakes are
// recorded on the node, and may make the result nil.
func (s Scope) Read(node *yamlfile.Node, otherKeys ...string) *Fault {
	names := KindNames()
	index := slices.Index(names, yamlfile.Choice(node.Require("do"), "fault", names))
	on := node.Require("on")
	if index < 0 || on == nil {
		return nil
	}
	f := &Fault{
		Kind: Kinds[index], Name: node.Get("name").Str(), For: Kinds[index].Lasts,
		numbers: map[string]float64{}, choices: map[string]string{}, bytes: map[string][]byte{},
	}
	var found bool
	if f.Target, found = s.readTarget(on, f.Kind); !found {
		return nil
	}
	params, keys := f.Kind.Params, append([]string{"on", "do", "name"}, otherKeys...)
	if f.Kind.PerFrame {
		params = slices.Concat(params, FilterParams)
	}
	if !f.Kind.Instant {
		keys = append(keys, "for")
		f.readLength(node.Get("for"))
	}
	text := []string{"on: " + on.Flow(), "do: " + f.Kind.Name}
	for _, param := range params {
		keys = append(keys, param.Name)
		if value := node.Get(param.Name); value != nil {
			text = append(text, param.Name+": "+framespec.Shown(value))
		}
	}
	if !node.Only(keys...) {
		return nil
	}
	for _, param := range params {
		s.readParam(f, node, param)
	}
	f.text = strings.Join(text, ", ")
	s.checkLink(f, on)
	switch {
	case f.Kind.PerFrame:
		s.readFilter(f, node)
	case f.Kind == Inject:
		s.readInjection(f, node)
	case f.Class == Sensor:
		s.readAxes(f, node)
	case f.Class == Actuator:
		s.checkActuator(f, on)
	}
	f.identify()
	return f
}

func (f *Fault) readLength(node *yamlfile.Node) {
	if node == nil {
		return
	}
	f.For = node.Duration()
	if _, err := units.ParseDuration(node.Text); f.For == 0 && err == nil {
		node.Errorf("a fault that lasts no time does nothing; leave out \"for\" to keep it to the end")
	}
}

func (s Scope) readParam(f *Fault, parent *yamlfile.Node, param Param) {
	node := parent.Get(param.Name)
	switch {
	case node != nil:
	case param.Default == Required:
		parent.Errorf("%s needs %q: %s", f.Kind.Name, param.Name, param.Doc)
		return
	case param.Default == "":
		return
	default:
		node = &yamlfile.Node{Kind: yamlfile.String, Text: param.Default}
	}
	switch param.Unit {
	case Frame:
	case Choice:
		if param.Choices != nil {
			f.choices[param.Name] = yamlfile.Choice(node, param.Name, param.Choices)
		}
	case Bytes:
		data := framespec.ReadBytes(node)
		if f.bytes[param.Name] = data; param.Max > 0 && len(data) != int(param.Max) {
			node.Errorf("%s has %d bytes, and needs %v", param.Name, len(data), param.Max)
		}
	case Whole:
		f.numbers[param.Name] = float64(node.Int(int64(param.Min), int64(param.Max)))
	case Reading, Change:
		unit := SensorUnit(s.Body.Sensors[f.Index].Class, f.Choice("axis"))
		if unit == noAxis {
			node.Errorf("say which axis of %s this is for, like \"axis: gyro_z\" or \"axis: accel\"", f.On)
			return
		}
		value := node.Quantity(unit, param.Min, param.Max)
		if param.Unit == Change && unit == "K" && !strings.HasSuffix(strings.ToUpper(node.Text), "K") {
			value -= units.ZeroCelsius
		}
		f.numbers[param.Name] = value
	default:
		f.numbers[param.Name] = node.Quantity(param.Unit, param.Min, param.Max)
	}
}

func (s Scope) readFilter(f *Fault, node *yamlfile.Node) {
	f.Filter = Filter{
		Direction: framespec.ReadDirection(node.Get("dir")),
		Rate:      f.Number("rate"), Burst: f.Int("burst"), Nth: f.Int("nth"), Every: f.Int("every"),
	}
	types := node.Get("type")
	if types != nil && len(types.OneOrList()) == 0 {
		types.Errorf("name a message type, or leave out \"type\" to hit them all")
	}
	for _, name := range types.OneOrList() {
		if t, ok := framespec.ReadType(name, s.Profile); ok && t.Travels(f.Direction) {
			f.Types = append(f.Types, t)
		} else if ok {
			name.Errorf("%s never travels %s, so the fault would do nothing; change dir", t, f.Direction)
		}
	}
}

func (s Scope) readInjection(f *Fault, node *yamlfile.Node) {
	if f.Class == Board {
		f.Links = s.Uplinks(f.Index)
	}
	frame := node.Get("frame")
	if (frame == nil) == (len(f.Bytes("bytes")) == 0) {
		node.Errorf("inject needs either \"bytes\" or \"frame\"")
		return
	}
	f.Direction = protocol.ToHost
	if frame != nil {
		f.Frame = s.FramesOn(f.Links).ReadTemplate(framespec.AsMap(frame, "type"))
		if f.Frame.Typed && !f.Frame.Type.Travels(protocol.ToHost) {
			f.Direction = protocol.ToBoard
		}
	}
	if dir := node.Get("dir"); dir != nil {
		f.Direction = framespec.ReadDirection(dir)
	}
}
