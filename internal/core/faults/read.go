package faults

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/units"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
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

// reader reads one fault.
type reader struct {
	Scope
	*Fault
	node, on *yamlfile.Node
	// numbers and choices are the settings read so far, by name.
	numbers map[string]float64
	choices map[string]string
}

// refuse records why the target cannot have the fault, and returns false.
func (r *reader) refuse(format string, args ...any) bool {
	r.on.Errorf(format, args...)
	return false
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
	kind := Kinds[index]
	f := &Fault{Kind: kind, Name: yamlfile.ReadKey(node, "name", (*yamlfile.Node).Str), For: kind.Lasts}
	r := &reader{Scope: s, Fault: f, node: node, on: on, numbers: map[string]float64{}, choices: map[string]string{}}
	kind.define(&f.Effect)
	var found bool
	if f.Target, found = s.ReadTarget(on, kind.On, kind.Name); !found || kind.checkTarget != nil && !kind.checkTarget(r) {
		return nil
	}
	params, keys := f.params, append([]string{"on", "do", "name"}, otherKeys...)
	if kind.PerFrame {
		params = slices.Concat(params, f.filterParams())
	}
	if !kind.Instant {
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
		r.readParam(param)
	}
	if f.finish != nil {
		f.finish(r)
	}
	if kind.PerFrame {
		r.finishFilter()
	}
	rate, hasRate := r.numbers["rate"]
	f.text, f.Identity, f.NeverFires = strings.Join(text, ", "), r.identity(), hasRate && rate == 0
	return f
}

func (r *reader) identity() string {
	identity := fmt.Sprintf("%s %s%v %v", r.On, r.Kind.Name, r.Types, r.choices)
	for _, name := range slices.Sorted(maps.Keys(r.numbers)) {
		// Nine digits hide the rounding of units, so that 100ms is 0.1s.
		identity += fmt.Sprintf(" %s=%.9g", name, r.numbers[name])
	}
	return identity
}

func readLength(node *yamlfile.Node) time.Duration {
	length := node.Duration()
	if _, err := units.ParseDuration(node.Text); length == 0 && err == nil {
		node.Errorf("a fault that lasts no time does nothing; leave this out to keep it to the end")
	}
	return length
}

func (r *reader) readParam(param Param) {
	switch {
	case r.node.Get(param.Name) != nil:
	case param.Default == Required:
		r.node.Errorf("%s needs %q: %s", r.Kind.Name, param.Name, param.Doc)
		return
	case param.Default == "":
		return
	}
	switch {
	case param.Choices != nil:
		r.choices[param.Name] = readOrDefault(r.node, param, param.readChoice)
		if param.field != nil {
			*param.field.(*string) = r.choices[param.Name]
		}
	case param.field == nil:
	case param.Unit == Bytes:
		*param.field.(*[]byte) = readOrDefault(r.node, param, param.readBytes)
	default:
		r.numbers[param.Name] = readOrDefault(r.node, param, func(node *yamlfile.Node) float64 { return r.readNumber(node, param) })
		param.setNumber(r.numbers[param.Name])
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

func (r *reader) readNumber(node *yamlfile.Node, param Param) float64 {
	switch param.Unit {
	case Whole:
		return float64(node.Int(int64(param.Min), int64(param.Max)))
	case Reading, Change:
		return r.readInSensorUnit(node, param)
	}
	return node.Quantity(param.Unit, param.Min, param.Max)
}

func (p Param) setNumber(number float64) {
	switch field := p.field.(type) {
	case *int:
		*field = int(number)
	case *time.Duration:
		*field = time.Duration(number*float64(time.Second) + 0.5)
	case *float64:
		*field = number
	}
}
