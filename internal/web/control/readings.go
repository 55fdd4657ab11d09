package control

import (
	"math"
	"strings"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

// Quantity is a value that describes a part.
type Quantity struct {
	Name string `json:"name"` // its key in a State's Values and HostRead
	// Unit is "%" for a fraction from 0 to 1, and empty for a count or a flag.
	Unit string `json:"unit"`
	// Reported is true if SENSE or ENC can carry it.
	Reported bool `json:"reported"`
}

// HostReading is the last reading of a value that reached a host, in that value's unit.
type HostReading struct {
	Value Value   `json:"value"`
	Age   float64 `json:"age"`
}

// valueUnits has the unit of each of a robot's values, by its name.
type valueUnits map[string]sim.Unit

func unitsOf(values []*sim.Value) valueUnits {
	byName := make(valueUnits, len(values))
	for _, value := range values {
		if _, taken := byName[value.Name]; !taken {
			byName[value.Name] = value.Unit
		}
	}
	return byName
}

func (u valueUnits) quantity(name string, reported bool) Quantity {
	if u[name] == sim.Fraction {
		return Quantity{name, sim.Fraction.SI, reported}
	}
	return Quantity{name, u[name].Symbol, reported}
}

// chargerBits are in the order of the names that sensedNames gives for them.
var chargerBits = []string{protocol.BitExternalPower, protocol.BitCharging, protocol.BitCharged, protocol.BitFault}

// sensedNames lists the true values that a sensor's reading stands for, in the reading's order.
func sensedNames(sensor *bodies.Sensor) []string {
	switch sensors.Of(sensor.Class).Shape {
	case sensors.Scalar:
		return []string{sensor.Key + ".value"}
	case sensors.Switch:
		return []string{sensor.Key + ".pressed"}
	case sensors.Inertial:
		return each(protocol.MotionAxes, func(axis string) string { return sensor.Key + "." + axis })
	case sensors.Bits:
		return each(chargerBits, func(bit string) string {
			return "charger." + strings.Replace(bit, protocol.BitExternalPower, "powered", 1)
		})
	default:
		return nil
	}
}

func (u valueUnits) ofSensor(sensor *bodies.Sensor, profile *protocol.Profile) []Quantity {
	_, reported := profile.SenseRoles[string(sensor.Class)]
	return each(sensedNames(sensor), func(name string) Quantity { return u.quantity(name, reported) })
}

// actuatorValues names the values that say what each simulated kind of actuator is doing.
var actuatorValues = map[bodies.ActuatorKind][]string{
	bodies.DCMotor: {"rpm", "current"}, bodies.Stepper: {"rpm", "angle"}, bodies.Servo: {"angle"},
}

func (u valueUnits) ofActuator(actuator *bodies.Actuator) []Quantity {
	names := append([]string{"command"}, actuatorValues[actuator.Kind]...)
	quantities := each(names, func(name string) Quantity { return u.quantity(actuator.Key+"."+name, false) })
	if actuator.Encoder {
		quantities = append(quantities, u.quantity(actuator.Key+".ticks", true))
	}
	return quantities
}

// hostRead converts readings from the wire's units, and names them as their true values are.
func (u valueUnits) hostRead(config *sim.Config, readings *fleet.Readings, now time.Duration) map[string]HostReading {
	read := map[string]HostReading{}
	for i := range config.Body.Sensors {
		sensor := &config.Body.Sensors[i]
		last, known := readings.Sensors[i]
		role, reported := config.Profile.SenseRoles[string(sensor.Class)]
		if !known || !reported || last.Value.Kind != role.Kind {
			continue
		}
		for axis, name := range sensedNames(sensor) {
			kind := sensors.Of(sensor.Class)
			number := (last.Value.Values[axis] - kind.ZeroOnWire(role.Scale, role.Offset)) / role.Scale
			switch kind.Shape {
			case sensors.Bits:
				number = math.NaN()
				if bit, exists := config.Profile.ChargerBits.Code(chargerBits[axis]); exists {
					number = float64(int(last.Value.Values[0]) >> bit & 1)
				}
			case sensors.Switch:
				number = sim.Truth(number >= 0.5)
			}
			read[name] = HostReading{Value{number, u[name]}, (now - last.At).Seconds()}
		}
	}
	for i, actuator := range config.Body.Actuators {
		if last, known := readings.Ticks[i]; known {
			read[actuator.Key+".ticks"] = HostReading{Value{float64(last.Value), sim.Plain}, (now - last.At).Seconds()}
		}
	}
	return read
}
