package bodies

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/physics"
)

const (
	fullPower = 1000

	// A servo's limits without calibration, in µs.
	defaultMinPulse = 500
	defaultMaxPulse = 2500

	minRateHz = 0.001
	maxRateHz = 1000
)

// actuatorPhysics gives the physical model of each kind. Any other kind has the
// zero value, which is inert.
var actuatorPhysics = map[ActuatorKind]physics.ActuatorKind{
	DCMotor: physics.DCMotor, Servo: physics.Servo, Stepper: physics.Stepper,
}

// The kinds and classes that are simulated, in alphabetical order.
var (
	ActuatorKinds = slices.Sorted(maps.Keys(actuatorPhysics))
	SensorClasses = sensors.Roles[SensorClass]()
)

// Physics returns the kind's physical model.
func (k ActuatorKind) Physics() physics.ActuatorKind { return actuatorPhysics[k] }

func (l *loader) readParts(root *yamlfile.Node) {
	l.actuatorEntries = entries(root.Get("actuators"), "actuators", maxParts)
	l.sensorEntries = entries(root.Get("sensors"), "sensors", maxParts)
	l.actuators, l.sensors = map[string]int{}, map[string]int{}

	ids := idSet{} // one for both lists, since sim and scenarios name a part by id alone
	for index, entry := range l.actuatorEntries {
		id := ids.add(require(entry, "id", "left"))
		l.actuators[id] = index
		l.body.Actuators = append(l.body.Actuators, l.readActuator(id, entry))
	}
	for index, entry := range l.sensorEntries {
		id := ids.add(require(entry, "id", "imu"))
		l.sensors[id] = index
		l.body.Sensors = append(l.body.Sensors, l.readSensor(id, entry))
	}
}

// readActuator reads one entry of actuators. actuatorSpec sets a stepper's limits later.
func (l *loader) readActuator(id string, entry *yamlfile.Node) Actuator {
	actuator := Actuator{ID: id, Role: entry.Get("role").Str()}
	kind := require(entry, "kind", string(DCMotor))
	if kind == nil {
		return actuator
	}
	var known bool
	if actuator.Kind, known = suggest.Match(l.unaliased(kind), ActuatorKinds); !known {
		actuator.Kind = ActuatorKind(kind.Text)
		l.warnf(kind, "the actuator %q has the unknown kind %q, so it keeps its index and does nothing; %s",
			id, kind.Text, fixFor(l.unaliased(kind), ActuatorKinds))
		return actuator
	}
	if encoder := entry.Get("encoder"); encoder.Present() {
		// A map or a list describes an encoder, by its pins for example.
		actuator.Encoder = encoder.Kind == yamlfile.Map || encoder.Kind == yamlfile.List || encoder.Bool()
	}
	switch actuator.Kind {
	case DCMotor:
		actuator.Min, actuator.Max = -fullPower, fullPower
	case Servo:
		actuator.Min, actuator.Max = defaultMinPulse, defaultMaxPulse
	}
	return actuator
}

func (l *loader) readSensor(id string, entry *yamlfile.Node) Sensor {
	role := require(entry, "role", string(Motion))
	sensor := Sensor{ID: id, Role: role.Str(), Class: classOf(l.unaliased(role))}
	if role != nil && sensor.Class == "" {
		l.warnf(role, "the sensor %q has the unknown role %q, so it keeps its index and does nothing; %s",
			id, role.Text, fixFor(l.unaliased(role), SensorClasses))
	} else if sensors.Of(sensor.Class).Directed {
		l.warnOfMisspeltDirection(role)
	}
	if rate := entry.Get("rate_hz"); rate.Present() {
		unit := "Hz"
		if _, bare := rate.AsNumber(); bare {
			unit = "" // the key gives it
		}
		sensor.RateHz = rate.Quantity(unit, minRateHz, maxRateHz)
	}
	return sensor
}

// commonNames are what people call some kinds and roles.
var commonNames = map[string]string{
	"motor": "dc_motor", "dc": "dc_motor", "bumper": "touch_front", "imu": "motion", "range": "distance", "sonar": "distance",
}

// fixFor says what to write in place of an unknown kind or role.
func fixFor[S ~string](name string, known []S) string {
	if ours, ok := commonNames[suggest.Fold(name)]; ok && slices.ContainsFunc(known, func(k S) bool { return strings.HasPrefix(ours, string(k)) }) {
		return fmt.Sprintf("did you mean %q?", ours)
	}
	return suggest.Fix(name, known)
}

func classOf(role string) SensorClass {
	if parts := words(role); len(parts) > 0 {
		if class := SensorClass(parts[0]); sensors.Of(class).Directed {
			return class
		}
	}
	class, _ := suggest.Match(role, SensorClasses)
	return class
}

// placeParts puts each part on its board, which makes the index maps.
func (l *loader) placeParts() {
	for index, entry := range l.actuatorEntries {
		actuator := &l.body.Actuators[index]
		actuator.Board, _ = l.boardOf(entry)
		board := &l.body.Boards[actuator.Board]
		actuator.Local = len(board.Actuators)
		board.Actuators = append(board.Actuators, index)
	}
	for index, entry := range l.sensorEntries {
		sensor := &l.body.Sensors[index]
		sensor.Board, _ = l.boardOf(entry)
		board := &l.body.Boards[sensor.Board]
		sensor.Local = len(board.Sensors)
		board.Sensors = append(board.Sensors, index)
	}
}
