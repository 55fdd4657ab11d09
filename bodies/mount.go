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

	// In m.
	lineSpacing   = 0.012 // a left and a right sensor just clear 19 mm tape
	floorDistance = 0.03  // what a distance sensor that faces down reads
	blindRange    = 0.01  // from the centre, no wall is ever nearer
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

// mount places a distance or line sensor by its role: at the front, unless the
// role says otherwise.
func mount(spec *physics.SensorSpec, role string, chassis physics.ChassisSpec) {
	parts := words(role)
	d, reach := directionOf(parts), chassis.Radius*mountReach
	switch {
	case spec.Kind == physics.Line:
		spec.X, spec.Y = math.Copysign(reach, d.ahead), d.left*lineSpacing
		if slices.Contains(parts, "far") || slices.Contains(parts, "outer") {
			spec.Y *= 2
		}
	case spec.Kind == physics.Distance && d.up != 0:
		// The world is flat, so a vertical ray meets no wall and reads a constant.
		spec.X, spec.Distance.MinRange, spec.Distance.MaxRange = 0, 0, blindRange
		if d.up < 0 {
			spec.Distance.NoTarget = floorDistance
		}
	case spec.Kind == physics.Distance:
		spec.Yaw = math.Atan2(d.left, d.ahead)
		spec.X, spec.Y = reach*math.Cos(spec.Yaw), reach*math.Sin(spec.Yaw)
	}
}
