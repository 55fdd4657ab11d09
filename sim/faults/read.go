package faults

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
	"github.com/isaac-tools/isaac-sim/internal/core/units"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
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
		Kind: Kinds[index], Name: yamlfile.ReadKey(node, "name", (*yamlfile.Node).Str), For: Kinds[index].Lasts,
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
		f.For = cmp.Or(yamlfile.ReadKey(node, "for", readLength), f.For)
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
	case f.Kind == OutOfRange:
		f.Filter = Filter{Direction: protocol.Both, Rate: 1, Burst: 1}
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

func readLength(node *yamlfile.Node) time.Duration {
	length := node.Duration()
	if _, err := units.ParseDuration(node.Text); length == 0 && err == nil {
		node.Errorf("a fault that lasts no time does nothing; leave this out to keep it to the end")
	}
	return length
}

func (s Scope) readParam(f *Fault, parent *yamlfile.Node, param Param) {
	switch {
	case parent.Get(param.Name) != nil:
	case param.Default == Required:
		parent.Errorf("%s needs %q: %s", f.Kind.Name, param.Name, param.Doc)
		return
	case param.Default == "":
		return
	}
	switch param.Unit {
	case Frame:
	case Choice:
		if param.Choices != nil {
			f.choices[param.Name] = readOrDefault(parent, param, param.readChoice)
		}
	case Bytes:
		f.bytes[param.Name] = readOrDefault(parent, param, param.readBytes)
	default:
		f.numbers[param.Name] = readOrDefault(parent, param, func(node *yamlfile.Node) float64 { return s.readNumber(f, node, param) })
	}
}

func readOrDefault[T any](parent *yamlfile.Node, param Param, read func(*yamlfile.Node) T) T {
	if parent.Get(param.Name) == nil {
		return read(&yamlfile.Node{Kind: yamlfile.String, Text: param.Default})
	}
	return yamlfile.ReadKey(parent, param.Name, read)
}

func (p Param) readChoice(node *yamlfile.Node) string {
	return yamlfile.Choice(node, "choice", p.Choices)
}

func (p Param) readBytes(node *yamlfile.Node) []byte {
	data := framespec.ReadBytes(node)
	if p.Max > 0 && len(data) != int(p.Max) {
		node.Errorf("this has %d bytes, and needs %v", len(data), p.Max)
	}
	return data
}

func (s Scope) readNumber(f *Fault, node *yamlfile.Node, param Param) float64 {
	if param.Unit == Whole {
		return float64(node.Int(int64(param.Min), int64(param.Max)))
	}
	if param.Unit != Reading && param.Unit != Change {
		return node.Quantity(param.Unit, param.Min, param.Max)
	}
	unit, ok := sensors.Of(s.Body.Sensors[f.Index].Class).UnitOf(f.Choice("axis"))
	if !ok {
		node.Errorf("say which axis of %s this is for, like \"axis: gyro_z\" or \"axis: accel\"", f.On)
		return 0
	}
	value := node.Quantity(unit, param.Min, param.Max)
	if param.Unit == Change && unit == "K" && !strings.HasSuffix(strings.ToUpper(node.Text), "K") {
		value -= units.ZeroCelsius
	}
	return value
}

func (s Scope) readFilter(f *Fault, node *yamlfile.Node) {
	f.Filter = Filter{
		Direction: framespec.DirectionNamed(f.Choice("dir")),
		Rate:      f.Number("rate"), Burst: f.Int("burst"), Nth: f.Int("nth"), Every: f.Int("every"),
	}
	f.Types = yamlfile.ReadKey(node, "type", func(list *yamlfile.Node) (types []protocol.Type) {
		if len(list.OneOrList()) == 0 {
			list.Errorf("name a message type, or leave this out to hit them all")
		}
		for _, name := range list.OneOrList() {
			if t, ok := framespec.ReadType(name, s.Profile); ok && t.Travels(f.Direction) {
				types = append(types, t)
			} else if ok {
				name.Errorf("%s never travels %s, so the fault would do nothing; change dir", t, f.Direction)
			}
		}
		return types
	})
}

func (s Scope) readInjection(f *Fault, node *yamlfile.Node) {
	if f.Class == Board {
		f.Links = s.Uplinks(f.Index)
	}
	hasFrame := node.Get("frame") != nil
	if hasFrame == (len(f.Bytes("bytes")) > 0) {
		node.Errorf("inject needs either \"bytes\" or \"frame\"")
		return
	}
	f.Direction = protocol.ToHost
	if hasFrame {
		f.Frame = yamlfile.ReadKey(node, "frame", func(frame *yamlfile.Node) *framespec.Template {
			return s.FramesOn(f.Links).ReadTemplate(framespec.AsMap(frame, "type"))
		})
		if f.Frame.Typed && !f.Frame.Type.Travels(protocol.ToHost) {
			f.Direction = protocol.ToBoard
		}
	}
	if dir := f.Choice("dir"); dir != "" {
		f.Direction = framespec.DirectionNamed(dir)
	}
}
