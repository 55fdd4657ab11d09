package bodies

import (
	"maps"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/physics"
)

var simKeys = []string{"boards", "chassis", "parts", "cell", "charger", "gauge", "ideal", "body_hash"}

// highestCellVoltage is what one Li-ion cell gives when full, in V.
const highestCellVoltage = 4.2

// readSim reads the sim section, which may be absent, and uses defaults for
// whatever it leaves out.
func (l *loader) readSim(root *yamlfile.Node) {
	sim := root.Get("sim")
	sim.Only(simKeys...)
	l.warnOfMisnamedSim(root)

	boards := l.settingsByID(sim.Get("boards"), "board", l.boards)
	for i := range l.body.Boards {
		board := &l.body.Boards[i]
		l.readFirmware(board, boards[board.ID])
	}

	spec := physics.DefaultSpec()
	spec.Ideal = sim.Get("ideal").Bool()
	readParams(sim.Get("chassis"), spec.Chassis.Params())
	spec.Cell, _ = physics.CellModel(readModel(sim.Get("cell"), physics.CellModels()))
	readParams(sim.Get("cell"), spec.Cell.Params(), "model")
	readModel(sim.Get("charger"), []string{spec.Charger.Model})
	readParams(sim.Get("charger"), spec.Charger.Params(), "model")
	readModel(sim.Get("gauge"), []string{spec.Gauge.Model})
	readParams(sim.Get("gauge"), spec.Gauge.Params(), "model")

	ids := maps.Clone(l.actuators)
	maps.Copy(ids, l.sensors)
	parts := l.settingsByID(sim.Get("parts"), "part", ids)
	for index, actuator := range l.body.Actuators {
		spec.Actuators = append(spec.Actuators, l.actuatorSpec(index, parts[actuator.ID]))
	}
	for index, sensor := range l.body.Sensors {
		spec.Sensors = append(spec.Sensors, l.sensorSpec(index, parts[sensor.ID], &spec))
	}
	l.body.Physics = &spec
}

// warnOfMisnamedSim looks for a section such as "simulation" that holds sim's keys.
func (l *loader) warnOfMisnamedSim(root *yamlfile.Node) {
	for _, field := range root.Fields {
		holdsOurs := slices.ContainsFunc(simKeys, func(key string) bool { return hasKey(field.Value.Fields, key) })
		if name := field.Key.Text; holdsOurs && name != "sim" && strings.HasPrefix(name, "sim") {
			l.warnf(field.Key, `the section %q is ignored; did you mean "sim"?`, field.Key.Text)
		}
	}
}

// settingsByID returns the values of a map whose keys must be among ids.
func (l *loader) settingsByID(node *yamlfile.Node, what string, ids map[string]int) map[string]*yamlfile.Node {
	settings := map[string]*yamlfile.Node{}
	for _, field := range node.Map() {
		if _, ok := l.lookUp(field.Key, what, ids); ok {
			settings[field.Key.Text] = field.Value
		}
	}
	return settings
}

// readModel returns the model that settings names, or "" for the default.
func readModel(settings *yamlfile.Node, models []string) string {
	return yamlfile.Choice(settings.Get("model"), "model", models)
}

// readParams sets the parameters that settings gives. Any key that is neither a
// parameter nor among otherKeys is a mistake.
func readParams(settings *yamlfile.Node, params []physics.Param, otherKeys ...string) {
	known := otherKeys
	for _, param := range params {
		known = append(known, param.Name)
		if value := settings.Get(param.Name); value != nil {
			*param.Value = value.Quantity(param.Unit, param.Min, param.Max)
		}
	}
	settings.Only(known...)
}

// actuatorSpec returns an actuator's physical model. For a stepper, it also sets
// the limits of its commands in the body.
func (l *loader) actuatorSpec(index int, settings *yamlfile.Node) physics.ActuatorSpec {
	actuator := &l.body.Actuators[index]
	kind := actuator.Kind.Physics()
	if !slices.Contains(ActuatorKinds, actuator.Kind) && len(settings.Map()) > 0 {
		written := l.actuatorEntries[index].Get("kind")
		written.Errorf("%q has figures under sim.parts, but the unknown kind %q; %s", actuator.ID, written.Text, fixFor(l.unaliased(written), ActuatorKinds))
		settings = nil
	}
	spec, _ := physics.ActuatorModel(kind, readModel(settings, physics.ActuatorModels(kind)))
	spec.Name = actuator.ID
	spec.Wheel = l.wheelOf(actuator, l.actuatorEntries[index].Get("role"))
	// A host measures distance by the calibration, so the motor should agree.
	if ticks, ok := l.body.calibratedTicks(actuator.ID); ok && actuator.Kind == DCMotor {
		spec.Motor.TicksPerRev = ticks
	}
	spec.Reversed = settings.Get("reversed").Bool()
	readParams(settings, spec.Params(), "model", "reversed")
	if rated := settings.Get("rated_voltage"); rated != nil && max(spec.Motor.RatedVoltage, spec.Servo.RatedVoltage) > 2*highestCellVoltage {
		l.warnf(rated, "%q runs on one Li-ion cell, at under half of its %s; to get its rated speed, give those figures a rated_voltage of 3.7V", actuator.ID, rated.Text)
	}
	if actuator.Kind == Stepper {
		actuator.Max = int(spec.Stepper.MaxRate)
		actuator.Min = -actuator.Max
	}
	return spec
}

// sensorSpec returns a sensor's physical model. The settings of a sensor that
// reads the gauge or the charger change that part in body instead.
func (l *loader) sensorSpec(index int, settings *yamlfile.Node, body *physics.Spec) physics.SensorSpec {
	sensor, entry := l.body.Sensors[index], l.sensorEntries[index]
	kind := physics.SensorKind(sensor.Class)
	if role := entry.Get("role"); sensor.Class == "" && len(settings.Map()) > 0 {
		role.Errorf("%q has figures under sim.parts, but the unknown role %q; %s", sensor.ID, role.Text, fixFor(l.unaliased(role), SensorClasses))
		settings = nil
	}
	spec, _ := physics.SensorModel(kind, readModel(settings, physics.SensorModels(kind)))
	spec.Name = sensor.ID
	mount(&spec, l.unaliased(entry.Get("role")), body.Chassis)
	switch sensor.Class {
	case Battery, BatterySoC:
		readParams(settings, body.Gauge.Params(), "model")
	case ChargerState:
		readParams(settings, body.Charger.Params(), "model")
	case Encoder:
		readParams(settings, spec.Params(), "model", "follows")
		if follows := settings.Get("follows"); follows != nil {
			spec.Follows, _ = l.lookUp(follows, "actuator", l.actuators)
		} else {
			l.warnf(entry, `nothing turns the encoder %q, so it reads 0; under sim.parts, add "%s: {follows: <an actuator's id>}"`, sensor.ID, sensor.ID)
		}
	default:
		readParams(settings, spec.Params(), "model")
	}
	return spec
}
