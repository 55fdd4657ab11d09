package bodies

import (
	"maps"
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// valueReader checks one calibration value and returns it as the tree holds it.
type valueReader func(*yamlfile.Node) any

// calibrationSection is one top-level key of section 2.7 of the protocol.
type calibrationSection struct {
	values map[string]valueReader
	kinds  []ActuatorKind // if any, the section is keyed by the ids of such actuators
}

const maxPulse = 20_000 // µs: the whole period of a servo's signal

var calibrationSections = map[string]calibrationSection{
	"imu": {values: map[string]valueReader{
		"accel_offset": vector(3, number(-1e6, 1e6)),
		"gyro_offset":  vector(3, number(-1e6, 1e6)),
	}},
	"display": {values: map[string]valueReader{
		"rotation":  number(-360, 360),
		"offset_px": pixelOffset,
	}},
	"motors": {kinds: []ActuatorKind{DCMotor, Stepper}, values: map[string]valueReader{
		"deadband":      number(0, fullPower),
		"reverse":       func(n *yamlfile.Node) any { return n.Bool() },
		"ticks_per_rev": number(1, 1e6),
	}},
	"servos": {kinds: []ActuatorKind{Servo}, values: map[string]valueReader{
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

func calibrationShape() shape {
	sections := shape{}
	for name, section := range calibrationSections {
		keys := shape{}
		for key := range section.values {
			keys[key] = nil
		}
		if section.kinds != nil {
			keys = shape{anyID: keys}
		}
		sections[name] = keys
	}
	return sections
}

// CalibrationKeys lists the keys of each section of the calibration tree: those
// that hold values, and those that hold such values for each actuator's id.
func CalibrationKeys() (plain, byActuator map[string][]string) {
	plain, byActuator = map[string][]string{}, map[string][]string{}
	for name, section := range calibrationSections {
		if keys := slices.Sorted(maps.Keys(section.values)); section.kinds == nil {
			plain[name] = keys
		} else {
			byActuator[name] = keys
		}
	}
	return plain, byActuator
}

// CalibrationSections lists the top-level keys of the calibration tree.
func CalibrationSections() []string { return slices.Sorted(maps.Keys(calibrationSections)) }

// StatedCalibration returns a copy of a tree with only the keys that section 2.7
// of the protocol names, and the maps for single actuators that hold them.
func StatedCalibration(tree map[string]any) map[string]any {
	stated := map[string]any{}
	for name, section := range calibrationSections {
		if value, given := tree[name]; given {
			stated[name] = section.stated(value, section.kinds != nil)
		}
	}
	return stated
}

func (s calibrationSection) stated(value any, byActuator bool) any {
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

func (l *loader) readCalibration(tree *yamlfile.Node) {
	if tree != nil {
		l.body.CalibrationAt = tree.Pos
	}
	l.body.Calibration = readKnown(l.warnf, tree, calibrationSections, l.readSection)
}

// ReadCalibrationUpdate reads a part of a calibration tree, for any body. An
// unknown key is an error here, since a board would ignore it.
func ReadCalibrationUpdate(tree *yamlfile.Node) map[string]any {
	refuse := (*yamlfile.Node).Errorf
	return readKnown(refuse, tree, calibrationSections, func(section calibrationSection, node *yamlfile.Node) any {
		if section.kinds == nil {
			return section.read(refuse, node)
		}
		parts := map[string]any{}
		for _, field := range node.Map() {
			parts[field.Key.Text] = section.read(refuse, field.Value)
		}
		return parts
	})
}

// complaint reports an unknown key.
type complaint func(key *yamlfile.Node, format string, args ...any)

// readKnown makes a map of the tree from the keys that are in known.
func readKnown[T any](complain complaint, node *yamlfile.Node, known map[string]T, read func(T, *yamlfile.Node) any) map[string]any {
	tree := map[string]any{}
	for _, field := range node.Map() {
		rule, ok := known[field.Key.Text]
		switch {
		case !ok:
			complain(field.Key, "the protocol has no calibration key %q here, so it is not stored; %s",
				field.Key.Text, suggest.Fix(field.Key.Text, slices.Sorted(maps.Keys(known))))
		case field.Value.Present():
			tree[field.Key.Text] = read(rule, field.Value)
		}
	}
	return tree
}

func (l *loader) readSection(section calibrationSection, node *yamlfile.Node) any {
	if section.kinds == nil {
		return section.read(l.warnf, node)
	}
	parts := map[string]any{}
	for _, field := range node.Map() {
		index, ok := l.lookUp(field.Key, "actuator", l.actuators)
		if !ok {
			continue
		}
		actuator := &l.body.Actuators[index]
		if slices.Contains(ActuatorKinds, actuator.Kind) && !slices.Contains(section.kinds, actuator.Kind) {
			field.Key.Errorf("%q is a %s, and this section is for a %s; move it, or change its kind", actuator.ID, actuator.Kind, section.kinds[0])
			continue
		}
		before := l.Count()
		values := section.read(l.warnf, field.Value)
		if actuator.Kind == Servo && l.Count() == before {
			limitServo(actuator, values, field.Key)
		}
		parts[actuator.ID] = values
	}
	return parts
}

func (s calibrationSection) read(complain complaint, node *yamlfile.Node) map[string]any {
	return readKnown(complain, node, s.values, func(read valueReader, value *yamlfile.Node) any { return read(value) })
}

func limitServo(servo *Actuator, values map[string]any, at *yamlfile.Node) {
	pulse := func(key string, otherwise int) int {
		if value, ok := values[key].(float64); ok {
			return int(value)
		}
		return otherwise
	}
	servo.Min, servo.Max = pulse("min_us", servo.Min), pulse("max_us", servo.Max)
	switch centre := pulse("center_us", servo.Min); {
	case servo.Min >= servo.Max:
		at.Errorf("the servo %q has min_us %d and max_us %d; make min_us the smaller", servo.ID, servo.Min, servo.Max)
	case centre < servo.Min || centre > servo.Max:
		at.Errorf("the servo %q has center_us %d, outside its limits; use %d to %d", servo.ID, centre, servo.Min, servo.Max)
	}
}

// calibratedTicks returns a motor's ticks_per_rev, if the calibration has it.
func (b *Body) calibratedTicks(id string) (float64, bool) {
	motors, _ := b.Calibration["motors"].(map[string]any)
	motor, _ := motors[id].(map[string]any)
	ticks, ok := motor["ticks_per_rev"].(float64)
	return ticks, ok
}
