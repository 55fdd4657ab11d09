package physics

import (
	"math"

	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
)

// sensor is one entry of Spec.Sensors.
type sensor struct {
	spec      *SensorSpec
	kind      *sensorPhysics
	imu       *imu
	noise     randomSource
	aim       Vector  // the way that it faces, in the chassis's axes
	bias      float64 // of this unit: a share of the distance, or an analogue offset
	pressed   bool
	bounded   bool // its readings stay from 0 to 1
	bumper    bool // a Touch sensor at the rim
	protrudes bool // its mount is on the outline or beyond, where it can meet an obstacle
}

func newSensor(spec *SensorSpec, chassis *ChassisSpec, draw randomSources, dt float64) sensor {
	const rim = 0.75 // of the chassis's radius
	s := sensor{
		spec: spec, kind: spec.Kind.physics(), aim: direction(spec.Yaw),
		bounded:   sensors.Of(spec.Kind).Bounded,
		protrudes: math.Hypot(spec.X, spec.Y) > chassis.Radius-contactGap,
	}
	source := "sensor." + spec.Name
	switch spec.Kind {
	case IMU:
		s.imu = newIMU(spec, draw(source+".tolerance"), draw(source+".noise"), draw(source+".walk"), dt)
	case Distance:
		s.noise = draw(source + ".noise")
		s.bias = draw(source + ".tolerance").within(spec.Distance.ScaleTolerance)
	case Touch:
		s.aim = direction(math.Atan2(spec.Y, spec.X))
		s.bumper = math.Hypot(spec.X, spec.Y) >= rim*chassis.Radius
	}
	if s.kind.analogue {
		s.noise = draw(source + ".noise")
		s.bias = draw(source + ".tolerance").within(spec.Analogue.Offset)
	}
	return s
}

// Truth gives what a perfect sensor would read now, as Sample lays it out. It
// keeps a range finder's limits, but has no error, resolution or delay, and
// draws no random numbers.
func (r *Robot) Truth(sensor int, out *[6]float64) bool {
	s := &r.sensors[sensor]
	switch {
	case s.imu != nil:
		r.imuMotion(s.imu, r.chassis.acceleration(r.stepRate), out)
	case s.kind.truth != nil:
		out[0] = s.kind.truth(r, s)
	default:
		return false
	}
	return true
}

// Sample takes a reading, with the sensor's errors and fresh noise. An IMU
// fills out, and the other kinds set only out[0]; SensorKind gives the units.
// It reports false for InertSensor and ChargerState, which have no reading.
func (r *Robot) Sample(sensor int, out *[6]float64) bool {
	s := &r.sensors[sensor]
	switch {
	case s.imu != nil:
		r.imuMotion(s.imu, s.imu.filtered, out)
		s.imu.measure(out)
	case s.kind.analogue:
		out[0] = s.readAnalogue(s.kind.truth(r, s))
	case s.kind.sample != nil:
		out[0] = s.kind.sample(r, s)
	default:
		return r.Truth(sensor, out)
	}
	return true
}

// SetPressed presses or releases a Button or a Touch sensor.
func (r *Robot) SetPressed(sensor int, pressed bool) {
	r.sensors[sensor].pressed = pressed
}

// Pressed reports whether a Button or a Touch sensor is pressed: by SetPressed
// or, for a Touch sensor at the rim, by a wall or a robot within its arc.
func (r *Robot) Pressed(sensor int) bool { return r.readSwitch(&r.sensors[sensor]) == 1 }

func (r *Robot) readSwitch(s *sensor) float64 {
	if s.pressed || s.bumper && r.chassis.touches(s.aim, math.Cos(s.spec.Arc/2)) {
		return 1
	}
	return 0
}

// sight is the sensor's mount and aim in the world. Only the outline collides, so
// a mount beyond it is drawn back to the near side of any wall or robot that it
// would pass through.
func (s *sensor) sight(c *chassis) ray {
	mount := c.locate(Vector{s.spec.X, s.spec.Y})
	if s.protrudes {
		mount = c.reachTowards(mount)
	}
	return ray{mount, s.aim.rotated(c.facing)}
}

// reachTowards returns a point or, if a wall or a robot lies between the centre
// and it, the place just before that.
func (c *chassis) reachTowards(point Vector) Vector {
	const gap = 1e-6 // m: more than rounding could cross
	to := point.minus(c.position)
	length := to.length()
	if length == 0 {
		return point
	}
	path, free := ray{c.position, to.times(1 / length)}, length+gap
	if c.clearance+c.spec.Radius < free {
		free = c.world.walls.cast(path, free)
	}
	if c.arena != nil && !c.airborne {
		free = c.arena.grid.cast(path, c.member, free)
	}
	if free == length+gap {
		return point
	}
	return path.at(free - gap)
}

// rangeOf returns the true distance to a range finder's target, or any greater
// than its reach if there is none.
func (r *Robot) rangeOf(s *sensor) float64 {
	c, spec := &r.chassis, &s.spec.Distance
	sight, beyond := s.sight(c), spec.MaxRange+contactGap
	switch {
	case spec.Gaze == Level:
		distance := beyond
		if c.clearance+c.spec.Radius < beyond+math.Abs(s.spec.X)+math.Abs(s.spec.Y) { // a wall may be in reach
			distance = c.world.walls.cast(sight, beyond)
		}
		if c.arena != nil && !c.airborne {
			return c.arena.grid.cast(sight, c.member, distance)
		}
		return distance
	case spec.Gaze == Upward || c.airborne:
		return beyond
	case c.world.Table.Holds(sight.origin):
		return spec.Height
	default:
		return spec.Height + c.world.Table.Height
	}
}

// limit returns the reading of a faultless unit at a distance.
func (s *DistanceSpec) limit(distance float64) float64 {
	if distance > s.MaxRange {
		return s.NoTarget
	}
	return max(distance, s.MinRange)
}

func (s *sensor) readDistance(distance float64) float64 {
	spec := &s.spec.Distance
	if distance > spec.MaxRange {
		return spec.NoTarget
	}
	distance += distance*s.bias + s.noise.normal()*(spec.Noise+spec.RelativeNoise*distance)
	return max(quantise(distance, spec.Resolution), spec.MinRange)
}

func (s *sensor) readAnalogue(truth float64) float64 {
	spec := &s.spec.Analogue
	reading := quantise(truth+s.bias+s.noise.normal()*spec.Noise, spec.Resolution)
	if s.bounded {
		return clamp(reading, 0, 1)
	}
	return reading
}

func (r *Robot) encoderTicks(spec *SensorSpec, angle func(*actuator) float64) float64 {
	if spec.Follows == NoActuator {
		return 0
	}
	return math.RoundToEven(angle(&r.actuators[spec.Follows]) / turn * spec.TicksPerRev)
}
