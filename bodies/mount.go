package bodies

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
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

// directions maps each word of a role to the direction that it gives.
var directions = map[string]direction{
	"front": {ahead: 1}, "forward": {ahead: 1}, "back": {ahead: -1}, "rear": {ahead: -1},
	"left": {left: 1}, "right": {left: -1},
	"up": {up: 1}, "down": {up: -1}, "floor": {up: -1}, "cliff": {up: -1},
}

var directionWords = slices.Sorted(maps.Keys(directions))

// nearDirections are real words that are one typing error away from a direction.
// They get no warning.
var nearDirections = []string{"black", "flood", "lift", "read", "real"}

func directionOf(role []string) (d direction) {
	for _, word := range role {
		said := directions[word]
		d = direction{cmp.Or(said.ahead, d.ahead), cmp.Or(said.left, d.left), cmp.Or(said.up, d.up)}
	}
	return d
}

// warnOfMisspeltDirection looks at the words of a role after its first. Any
// other word that is no direction is only a label.
func (l *loader) warnOfMisspeltDirection(role *yamlfile.Node) {
	for _, word := range words(l.unaliased(role))[1:] {
		if meant, ok := suggest.Closest(word, directionWords); ok && meant != word && meant[0] == word[0] && !slices.Contains(nearDirections, word) {
			l.warnf(role, "%q in the role %q gives no direction; did you mean %q?", word, role.Text, meant)
		}
	}
}

// wheelOf returns the side that an actuator's role makes it drive. Roles that
// have nothing to do with driving are only labels.
func (l *loader) wheelOf(actuator *Actuator, role *yamlfile.Node) physics.Wheel {
	text := l.unaliased(role)
	parts := words(text)
	side, canDrive := directionOf(parts).left, actuator.Kind == DCMotor || actuator.Kind == Stepper
	switch {
	case !slices.Contains(parts, "drive") || side == 0:
		if meant, ok := suggest.Closest(text, []string{"drive_left", "drive_right"}); ok {
			l.warnf(role, "the role %q drives no wheel; did you mean %q?", text, meant)
		} else if canDrive && len(parts) > 0 && (parts[0] == "drive" || side != 0 && slices.Contains([]string{"wheel", "track", "tread"}, parts[0])) {
			l.warnf(role, "the role %q drives no wheel; use drive_left or drive_right", text)
		}
		return physics.NoWheel
	case !canDrive:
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
