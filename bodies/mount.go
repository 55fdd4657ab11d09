package bodies

import (
	"math"
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/suggest"
	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
	"github.com/isaac-tools/isaac-sim/physics"
)

const (
	// mountReach puts a sensor just inside the outline, as a share of its radius.
	mountReach = 5.0 / 6

	lineSpacing = 0.012 // m: a left and a right sensor just clear 19 mm tape
)

// direction is what the words of a role, such as distance_front_left, say of
// where a part is. Each field is -1, 0 or 1.
type direction struct {
	ahead, left, up float64
}

func directionOf(role []string) direction {
	var d direction
	for _, word := range role {
		switch word {
		case "front", "forward":
			d.ahead = 1
		case "back", "rear":
			d.ahead = -1
		case "left":
			d.left = 1
		case "right":
			d.left = -1
		case "up":
			d.up = 1
		case "down", "floor", "cliff":
			d.up = -1
		}
	}
	return d
}

// wheelOf returns the side that an actuator's role makes it drive. Roles that
// have nothing to do with driving are only labels.
func (l *loader) wheelOf(actuator *Actuator, role *yamlfile.Node) physics.Wheel {
	text := l.word(role)
	parts := words(text)
	side := directionOf(parts).left
	switch {
	case !slices.Contains(parts, "drive") || side == 0:
		if meant, ok := suggest.Closest(text, []string{"drive_left", "drive_right"}); ok {
			l.warnf(role, "the role %q drives no wheel; did you mean %q?", text, meant)
		}
		return physics.NoWheel
	case actuator.Kind != DCMotor && actuator.Kind != Stepper:
		l.warnf(role, "%q drives no wheel, because of its kind; use %s or %s", actuator.ID, DCMotor, Stepper)
		return physics.NoWheel
	case side > 0:
		return physics.LeftWheel
	}
	return physics.RightWheel
}

// mount places a sensor by its role. A distance or line sensor is at the front
// unless the role says otherwise; a light or touch sensor stays in the middle.
func mount(spec *physics.SensorSpec, role string, chassis physics.ChassisSpec) {
	parts := words(role)
	d, reach := directionOf(parts), chassis.Radius*mountReach
	directed := d.ahead != 0 || d.left != 0
	switch {
	case spec.Kind == physics.Line:
		spec.X, spec.Y = math.Copysign(reach, d.ahead), d.left*lineSpacing
		if slices.Contains(parts, "far") || slices.Contains(parts, "outer") {
			spec.Y *= 2
		}
	case spec.Kind == physics.Distance:
		if d.up > 0 {
			spec.Distance.Gaze = physics.Upward
		} else if d.up < 0 {
			spec.Distance.Gaze = physics.Downward
			// Level with the wheels, it would see an edge too late.
			d.ahead = math.Copysign(1, d.ahead)
		}
		d.faceOut(spec, reach)
	case spec.Kind == physics.Light && directed:
		spec.Directivity = 1
		d.faceOut(spec, reach)
	case spec.Kind == physics.Touch && directed:
		d.faceOut(spec, chassis.Radius)
	}
}

// faceOut puts a sensor at a distance from the centre, facing away from it.
func (d direction) faceOut(spec *physics.SensorSpec, distance float64) {
	spec.Yaw = math.Atan2(d.left, d.ahead)
	spec.X, spec.Y = distance*math.Cos(spec.Yaw), distance*math.Sin(spec.Yaw)
}
