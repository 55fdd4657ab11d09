package physics

import "math"

// chassis is a disc on two wheels. It slides sideways only along an obstacle.
type chassis struct {
	spec       *ChassisSpec
	wheels     [2]wheel // left, right
	free       coupling // when nothing is in the way
	along      float64  // wheel speed gained per impulse by moving the chassis along
	turning    float64  // wheel speed gained per impulse by turning the chassis
	halfRadius float64  // of a wheel
	turnRatio  float64  // wheel radius over track
	airborne   bool     // lifted or fallen

	world     *World
	arena     *Arena // nil in a private world
	member    int32  // its number in the arena
	position  Vector
	heading   float64
	facing    Vector  // direction(heading), turned a little each step
	clearance float64 // no wall is nearer than this to the outline

	motion
	last             motion // one step earlier
	odometer, turned float64
}

// motion is a chassis's speeds in its own axes, or their rates of change.
type motion struct {
	speed, sideways, yawRate float64
}

// build completes a chassis whose motors are already on its wheels' shafts.
func (c *chassis) build(spec *ChassisSpec, world *World, dt float64) {
	c.spec, c.world = spec, world
	weightImpulse := spec.Mass * gravity / 2 * spec.WheelRadius * dt
	for side := range c.wheels {
		w := &c.wheels[side]
		w.inertia += spec.WheelInertia
		w.rolling = spec.RollingResistance * weightImpulse
		w.traction = spec.Traction * weightImpulse
	}
	lever := spec.Track / 2 / spec.GyrationRadius
	c.along = 1 / (spec.Mass * spec.WheelRadius * spec.WheelRadius)
	c.turning = c.along * lever * lever
	c.halfRadius = spec.WheelRadius / 2
	c.turnRatio = spec.WheelRadius / spec.Track
	c.couple()
}

// couple works out how the wheels move the chassis. It must be called again
// when a wheel's fault changes, or the robot leaves or meets the floor.
func (c *chassis) couple() {
	for side := range c.wheels {
		w := &c.wheels[side]
		w.grip, w.floorDrag = 1-w.slip, w.rolling
		if c.airborne {
			w.grip, w.floorDrag, w.ground = 0, 0, 0
		}
	}
	c.free = newCoupling(c.along, c.turning, &c.wheels)
}

func (c *chassis) step(supply, dt float64) {
	l, r := &c.wheels[0], &c.wheels[1]
	c.last, c.sideways = c.motion, 0
	guess := r.impulse
	c.roll(&c.free, l.ground, r.ground, supply)

	// The chord of an arc points half-way through its turn.
	course := c.facing.rotated(smallDirection(c.yawRate * dt / 2))
	move, travel := course.times(c.speed*dt), math.Abs(c.speed)*dt
	if travel > c.clearance {
		c.clearance = c.world.WallDistance(c.position) - c.spec.Radius
	}
	if travel > 0 && (travel > c.clearance || c.arena != nil) {
		if ahead := c.obstruction(move); ahead.share < 1 {
			r.impulse = guess // the last step's is the better first guess
			move = c.collide(ahead, course, supply, dt)
			travel = move.length()
		}
	}

	l.advance(l.next, dt)
	r.advance(r.next, dt)
	c.position = c.position.plus(move)
	c.clearance -= travel
	c.odometer += travel
	angle := c.yawRate * dt
	c.heading += angle
	c.turned += angle
	c.facing = c.facing.rotated(smallDirection(angle))
}

// roll solves the wheels, and takes the chassis's speeds from them.
func (c *chassis) roll(by *coupling, coastLeft, coastRight, supply float64) {
	by.roll(&c.wheels, coastLeft, coastRight, supply)
	left, right := c.wheels[0].ground, c.wheels[1].ground
	c.speed = (left + right) * c.halfRadius
	c.yawRate = (right - left) * c.turnRatio
}

// acceleration is the mean over the last step.
func (c *chassis) acceleration(stepRate float64) motion {
	return motion{
		(c.speed - c.last.speed) * stepRate,
		(c.sideways - c.last.sideways) * stepRate,
		(c.yawRate - c.last.yawRate) * stepRate,
	}
}

// locate returns where a point of the chassis is in the world.
func (c *chassis) locate(mount Vector) Vector { return c.position.plus(mount.rotated(c.facing)) }

// realign wraps the heading, and removes the error that facing has gathered.
func (c *chassis) realign() {
	if math.Abs(c.heading) > math.Pi {
		c.heading = math.Remainder(c.heading, turn)
	}
	c.facing = direction(c.heading)
}

// Speed returns the true forward speed, in m/s.
func (r *Robot) Speed() float64 { return r.chassis.speed }

// YawRate returns the true rate of turning left, in rad/s.
func (r *Robot) YawRate() float64 { return r.chassis.yawRate }

// Odometer returns the true length of the path driven, in m. SetPose adds nothing.
func (r *Robot) Odometer() float64 { return r.chassis.odometer }

// Turned returns the net angle driven to the left since the start, in rad and
// not wrapped. SetPose adds nothing.
func (r *Robot) Turned() float64 { return r.chassis.turned }
