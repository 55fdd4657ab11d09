package physics

import "math"

// chassis is a disc on two wheels, which never slides sideways.
type chassis struct {
	spec          *ChassisSpec
	wheels        [2]wheel // left, right
	free, blocked coupling // clear of the walls, and held by one
	halfRadius    float64  // of a wheel
	turnRatio     float64  // wheel radius over track

	position  Vector
	heading   float64
	facing    Vector  // direction(heading), turned a little each step
	clearance float64 // distance that can be driven before a wall could be met

	speed, yawRate         float64
	lastSpeed, lastYawRate float64 // one step earlier
}

// build completes a chassis whose motors are already on its wheels' shafts.
func (c *chassis) build(spec *ChassisSpec, dt float64) {
	weightImpulse := spec.Mass * gravity / 2 * spec.WheelRadius * dt
	for side := range c.wheels {
		w := &c.wheels[side]
		w.inertia += spec.WheelInertia
		w.friction += spec.RollingResistance * weightImpulse
		w.stiction += spec.RollingResistance * weightImpulse
		w.traction = spec.Traction * weightImpulse
	}
	c.spec = spec
	c.halfRadius = spec.WheelRadius / 2
	c.turnRatio = spec.WheelRadius / spec.Track
	c.couple()
}

// couple works out how the wheels move the chassis, which their faults change.
func (c *chassis) couple() {
	for side := range c.wheels {
		w := &c.wheels[side]
		w.grip = 1 - w.slip
	}
	spec := c.spec
	along := 1 / (spec.Mass * spec.WheelRadius * spec.WheelRadius)
	lever := spec.Track / 2 / spec.GyrationRadius
	c.free = newCoupling(along, along*lever*lever, &c.wheels)
	c.blocked = newCoupling(0, along*lever*lever, &c.wheels)
}

func (c *chassis) step(world *World, supply, dt float64) {
	l, r := &c.wheels[0], &c.wheels[1]
	c.lastSpeed, c.lastYawRate = c.speed, c.yawRate
	spin := (r.ground - l.ground) / 2
	left, right := c.free.roll(&c.wheels, l.ground, r.ground, supply)
	c.followWheels()

	// The chord of an arc points half-way through its turn.
	course := c.facing.rotated(smallDirection(c.yawRate * dt / 2))
	if speed, blocked := c.limitSpeed(world, course, dt); blocked {
		rolling := speed / (2 * c.halfRadius)
		left, right = c.blocked.roll(&c.wheels, rolling-spin, rolling+spin, supply)
		c.followWheels()
		c.speed = speed
	}

	l.advance(left, dt)
	r.advance(right, dt)
	c.position = c.position.plus(course.times(c.speed * dt))
	c.heading += c.yawRate * dt
	c.facing = c.facing.rotated(smallDirection(c.yawRate * dt))
}

func (c *chassis) followWheels() {
	left, right := c.wheels[0].ground, c.wheels[1].ground
	c.speed = (left + right) * c.halfRadius
	c.yawRate = (right - left) * c.turnRatio
}

// limitSpeed reports whether a wall is met in this step, and the speed that
// ends the step touching it. It looks at the walls only once the clearance is used up.
func (c *chassis) limitSpeed(world *World, course Vector, dt float64) (speed float64, blocked bool) {
	travel := math.Abs(c.speed) * dt
	if travel <= c.clearance {
		c.clearance -= travel
		return c.speed, false
	}
	sign := math.Copysign(1, c.speed)
	ahead, around := world.room(c.position, c.spec.Radius, course.times(sign))
	c.clearance = max(around-travel, 0)
	if travel <= ahead {
		return c.speed, false
	}
	return sign * ahead / dt, true
}

// realign wraps the heading, and removes the error that facing has gathered.
func (c *chassis) realign() {
	if math.Abs(c.heading) > math.Pi {
		c.heading = math.Remainder(c.heading, turn)
	}
	c.facing = direction(c.heading)
}

// Pose returns the robot's true pose, with a heading from -π to π.
func (r *Robot) Pose() Pose {
	c := &r.chassis
	return Pose{c.position.X, c.position.Y, math.Remainder(c.heading, turn)}
}

// SetPose moves the robot without changing its speeds.
func (r *Robot) SetPose(pose Pose) {
	c := &r.chassis
	c.position, c.heading, c.clearance = Vector{pose.X, pose.Y}, pose.Heading, 0
	c.realign()
}

// Speed returns the true forward speed, in m/s.
func (r *Robot) Speed() float64 { return r.chassis.speed }

// YawRate returns the true rate of turning left, in rad/s.
func (r *Robot) YawRate() float64 { return r.chassis.yawRate }
