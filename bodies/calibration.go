package bodies

import (
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/calibration"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

func calibrationShape() shape {
	sections := shape{}
	for name, section := range calibration.Sections {
		keys := shape{}
		for _, key := range section.Keys() {
			keys[key] = nil
		}
		if section.Kinds != nil {
			keys = shape{anyID: keys}
		}
		sections[name] = keys
	}
	return sections
}

func (l *loader) readCalibration(tree *yamlfile.Node) {
	if tree != nil {
		l.body.CalibrationAt = tree.String()
	}
	l.body.Calibration = calibration.Read(l.warnf, tree, l.readSection)
}

func (l *loader) readSection(section calibration.Section, node *yamlfile.Node) any {
	if section.Kinds == nil {
		return section.Read(l.warnf, node)
	}
	parts := map[string]any{}
	for _, field := range node.Map() {
		index, ok := l.lookUp(field.Key, "actuator", l.actuators)
		if !ok {
			continue
		}
		actuator := &l.body.Actuators[index]
		if slices.Contains(ActuatorKinds, actuator.Kind) && !slices.Contains(section.Kinds, string(actuator.Kind)) {
			field.Key.Errorf("%q is a %s, and this section is for a %s; move it, or change its kind", actuator.ID, actuator.Kind, section.Kinds[0])
			continue
		}
		before := l.Count()
		values := section.Read(l.warnf, field.Value)
		if actuator.Kind == Servo && l.Count() == before {
			limitServo(actuator, values, field.Key)
		}
		parts[actuator.ID] = values
	}
	return parts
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
