// Package calibration defines the calibration tree of section 2.7 of the
// protocol: its keys and their ranges. A tree's values are float64, bool,
// string, []any and map[string]any.
package calibration

import (
	"maps"
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// valueReader checks one calibration value and returns it as the tree holds it.
type valueReader func(*yamlfile.Node) any

// Section is one top-level key of section 2.7 of the protocol.
type Section struct {
	values map[string]valueReader
	// Kinds lists the kinds of actuator whose ids key the section. It is nil for
	// a section that holds its values directly.
	Kinds []string
}

const maxPulse = 20_000 // µs: the whole period of a servo's signal

// Sections holds the sections by name. It must not be changed.
var Sections = map[string]Section{
	"imu": {values: map[string]valueReader{
		"accel_offset": vector(3, number(-1e6, 1e6)),
		"gyro_offset":  vector(3, number(-1e6, 1e6)),
	}},
	"display": {values: map[string]valueReader{
		"rotation":  number(-360, 360),
		"offset_px": pixelOffset,
	}},
	"motors": {Kinds: []string{"dc_motor", "stepper"}, values: map[string]valueReader{
		"deadband":      number(0, 1000), // thousandths of full power
		"reverse":       func(n *yamlfile.Node) any { return n.Bool() },
		"ticks_per_rev": number(1, 1e6),
	}},
	"servos": {Kinds: []string{"servo"}, values: map[string]valueReader{
		"min_us":    integer(1, maxPulse),
		"center_us": integer(1, maxPulse),
		"max_us":    integer(1, maxPulse),
	}},
}

func number(low, high float64) valueReader {
	return func(n *yamlfile.Node) any { return n.Float(low, high) }
}

func integer(low, high int64) valueReader {
	return func(n *yamlfile.Node) any { return float64(n.Int(low, high)) }
}

func vector(length int, read valueReader) valueReader {
	return func(n *yamlfile.Node) any {
		if len(n.Items) != length {
			n.Errorf("expected a list of %d numbers; write one for each axis, between [ and ]", length)
		}
		values := make([]any, len(n.Items))
		for i, item := range n.Items {
			values[i] = read(item)
		}
		return values
	}
}

// pixelOffset takes [x, y] or one number, as the protocol does not say which.
func pixelOffset(n *yamlfile.Node) any {
	read := integer(-10_000, 10_000)
	if n.Kind == yamlfile.List {
		read = vector(2, read)
	}
	return read(n)
}

// Keys lists the keys of the section's values, in alphabetical order.
func (s Section) Keys() []string { return slices.Sorted(maps.Keys(s.values)) }

// Stated returns a copy of a tree with only the keys that section 2.7
// of the protocol names, and the maps for single actuators that hold them.
func Stated(tree map[string]any) map[string]any {
	stated := map[string]any{}
	for name, section := range Sections {
		if value, given := tree[name]; given {
			stated[name] = section.stated(value, section.Kinds != nil)
		}
	}
	return stated
}

func (s Section) stated(value any, byActuator bool) any {
	tree, isMap := value.(map[string]any)
	if !isMap {
		return value
	}
	stated := map[string]any{}
	for key, child := range tree {
		if _, isMap := child.(map[string]any); s.values[key] != nil {
			stated[key] = child
		} else if isMap && byActuator {
			stated[key] = s.stated(child, false)
		}
	}
	return stated
}

// ReadUpdate reads a part of a calibration tree, for any body. An
// unknown key is an error here, since a board would ignore it.
func ReadUpdate(tree *yamlfile.Node) map[string]any {
	refuse := (*yamlfile.Node).Errorf
	return Read(refuse, tree, func(section Section, node *yamlfile.Node) any {
		if section.Kinds == nil {
			return section.Read(refuse, node)
		}
		parts := map[string]any{}
		for _, field := range node.Map() {
			parts[field.Key.Text] = section.Read(refuse, field.Value)
		}
		return parts
	})
}

// Reporter reports an unknown key, as an error or as a warning.
type Reporter func(key *yamlfile.Node, format string, args ...any)

// Read reads a tree, calling readSection for each section that it has.
func Read(report Reporter, tree *yamlfile.Node, readSection func(Section, *yamlfile.Node) any) map[string]any {
	return readKnown(report, tree, Sections, readSection)
}

// readKnown reads the keys of a map that are in known, and reports the others.
func readKnown[T any](report Reporter, node *yamlfile.Node, known map[string]T, read func(T, *yamlfile.Node) any) map[string]any {
	tree := map[string]any{}
	for _, field := range node.Map() {
		rule, ok := known[field.Key.Text]
		switch {
		case !ok:
			report(field.Key, "the protocol has no calibration key %q here, so it is not stored; %s",
				field.Key.Text, suggest.Fix(field.Key.Text, slices.Sorted(maps.Keys(known))))
		case field.Value.Present():
			tree[field.Key.Text] = read(rule, field.Value)
		}
	}
	return tree
}

// Read reads the values of the section, or those of one actuator in it.
func (s Section) Read(report Reporter, node *yamlfile.Node) map[string]any {
	return readKnown(report, node, s.values, func(read valueReader, value *yamlfile.Node) any { return read(value) })
}
