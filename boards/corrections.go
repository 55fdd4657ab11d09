package boards

import (
	"math"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/cbortree"
	"github.com/isaac-tools/isaac-sim/protocol"
)

const (
	fullPower     = 1000
	nominalCentre = 1500   // µs
	longestPulse  = 20_000 // µs: the whole period of a servo's signal
)

// corrections is the effect of the calibration tree. Section 2.7 names its
// keys; what each does is assumed. The primary applies it to every board's
// parts, so a secondary's is neutral. A value of the wrong type does nothing.
type corrections struct {
	actuators []actuatorCorrection // by global index
	imuOffset [protocol.MaxValues]float64
	rotation  float64
	offset    [2]float64
}

type actuatorCorrection struct {
	kind      bodies.ActuatorKind
	low, high int
	deadband  int // thousandths of full power that the least command gets
	trim      int // µs added to a servo's pulse
	reverse   bool
}

func branch(tree protocol.Tree, key string) protocol.Tree {
	child, _ := tree[key].(protocol.Tree)
	return child
}

// within returns value if it is a number from low to high, and otherwise fallback.
func within(value any, low, high, fallback float64) float64 {
	if number, ok := cbortree.Number(value); ok && low <= number && number <= high {
		return number
	}
	return fallback
}

func readVector(value any, into []float64) {
	list, _ := value.([]any)
	for i := range min(len(list), len(into)) {
		into[i] = within(list[i], -math.MaxFloat32, math.MaxFloat32, 0)
	}
}

func (b *Board) applyCalibration() {
	var tree protocol.Tree
	if b.isPrimary() {
		tree = b.treeOf(&b.memory)
	}
	c := corrections{actuators: make([]actuatorCorrection, len(b.Body.Actuators))}
	for i, part := range b.Body.Actuators {
		a := actuatorCorrection{kind: part.Kind, low: part.Min, high: part.Max}
		motor, servo := branch(branch(tree, "motors"), part.ID), branch(branch(tree, "servos"), part.ID)
		pulse := func(key string, fallback int) int { return int(within(servo[key], 1, longestPulse, float64(fallback))) }
		switch {
		case part.Kind == bodies.Servo && !b.isPrimary():
			a.low, a.high = 1, longestPulse
		case part.Kind == bodies.Servo:
			a.low, a.trim = pulse("min_us", a.low), pulse("center_us", nominalCentre)-nominalCentre
			a.high = max(a.low, pulse("max_us", a.high))
		case part.Kind == bodies.DCMotor:
			a.deadband = int(within(motor["deadband"], 0, fullPower, 0))
			fallthrough
		default:
			a.reverse = motor["reverse"] == true
		}
		c.actuators[i] = a
	}
	readVector(branch(tree, "imu")["accel_offset"], c.imuOffset[:3])
	readVector(branch(tree, "imu")["gyro_offset"], c.imuOffset[3:])
	readVector(branch(tree, "display")["offset_px"], c.offset[:])
	c.rotation = within(branch(tree, "display")["rotation"], -360, 360, 0)
	b.calibration = c
	for local, value := range b.commands {
		b.drive(local, value)
	}
}

// clamp brings a command into range. Assumed: 0 gives a servo no pulse.
func (a *actuatorCorrection) clamp(value int) int {
	if value == 0 {
		return 0
	}
	return max(a.low, min(value, a.high))
}

// output is what the part is given for a clamped command.
func (a *actuatorCorrection) output(value int) int {
	if value == 0 {
		return 0
	}
	if a.kind == bodies.Servo {
		return max(a.low, min(value+a.trim, a.high))
	}
	// The deadband is skipped over: commands from 1 to full span the rest.
	magnitude := max(value, -value)
	magnitude += a.deadband * (fullPower - magnitude) / fullPower
	if (value < 0) != a.reverse {
		return -magnitude
	}
	return magnitude
}

// correctMotion takes the offsets off a motion reading that is in SI × scale.
func (c *corrections) correctMotion(values *[protocol.MaxValues]float64, scale float64) {
	for axis, offset := range c.imuOffset {
		values[axis] -= offset * scale
	}
}
