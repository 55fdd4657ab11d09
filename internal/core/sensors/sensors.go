// Package sensors defines each kind of sensor: its role in body files, and the
// unit, shape and range of its readings. Loaders, boards, faults, values, the
// schemas and the reference all read these definitions.
//
// A kind's physical model is in physics/sensor_kinds.go, and its form on the
// wire is under sense_roles in protocol/profile.yaml. Both are keyed by its role.
package sensors

import (
	"maps"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/units"
)

// Shape says what one reading consists of.
type Shape uint8

// The shapes of a reading.
const (
	None     Shape = iota // The role is not simulated.
	Scalar                // One number, in the kind's Unit.
	Switch                // 1 while it is pressed, and otherwise 0.
	Inertial              // Acceleration along x, y and z, then turn rate about them.
	Bits                  // The charger's status bits, which the board assembles.
)

// Kind describes one kind of sensor.
type Kind struct {
	Shape Shape
	// Unit is the SI symbol of a Scalar reading: "%" for a fraction of 1, and
	// empty for a count.
	Unit string
	// Bounded is true if a reading stays from 0 to 1 whatever its noise and
	// faults, as that of an input pin does.
	Bounded bool
	// Directed is true if the role may end in a direction, as distance_front does.
	Directed bool
	// Continuous is true if every revision reports it at the full rate, in
	// every state of the hardware.
	Continuous bool
	// PowerDetail is true of the roles that revision 1.2 of the protocol added.
	PowerDetail bool
}

// ZeroOnWire returns the reading whose value users see as 0, given that a reading is the SI value × scale + offset.
// That is not offset for a temperature, which they see in °C.
func (k Kind) ZeroOnWire(scale, offset float64) float64 {
	if k.Unit == "K" {
		return offset + units.ZeroCelsius*scale
	}
	return offset
}

var kinds = map[string]Kind{
	"motion":              {Shape: Inertial, Continuous: true},
	"distance":            {Shape: Scalar, Unit: "m", Directed: true},
	"line":                {Shape: Scalar, Unit: "%", Bounded: true, Directed: true, Continuous: true},
	"light":               {Shape: Scalar, Unit: "%", Bounded: true, Directed: true, Continuous: true},
	"button":              {Shape: Switch, Bounded: true, Continuous: true},
	"touch":               {Shape: Switch, Bounded: true, Directed: true, Continuous: true},
	"encoder":             {Shape: Scalar, Continuous: true},
	"temperature":         {Shape: Scalar, Unit: "K"},
	"battery":             {Shape: Scalar, Unit: "V"},
	"battery_soc":         {Shape: Scalar, Unit: "%", PowerDetail: true},
	"battery_current":     {Shape: Scalar, Unit: "A", PowerDetail: true},
	"battery_temperature": {Shape: Scalar, Unit: "K", PowerDetail: true},
	"charger_state":       {Shape: Bits, PowerDetail: true},
}

// Of returns the kind of a role that has no direction at its end, such as a
// bodies.SensorClass. It returns the zero Kind for a role that is not simulated.
func Of[Role ~string](role Role) Kind { return kinds[string(role)] }

// Roles lists the roles of all the kinds, in alphabetical order.
func Roles[Role ~string]() []Role {
	var roles []Role
	for _, role := range slices.Sorted(maps.Keys(kinds)) {
		roles = append(roles, Role(role))
	}
	return roles
}

// UnitOf returns the SI symbol of a reading. An Inertial kind has two, so it
// reports false unless axis begins with "accel" or "gyro". Other kinds ignore axis.
func (k Kind) UnitOf(axis string) (unit string, ok bool) {
	switch {
	case k.Shape != Inertial:
		return k.Unit, true
	case strings.HasPrefix(axis, "accel"):
		return "m/s^2", true
	case strings.HasPrefix(axis, "gyro"):
		return "rad/s", true
	}
	return "", false
}
