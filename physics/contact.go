package physics

import "math"

// contactGap is the gap, in m, within which two things count as in contact: about
// the travel of a bumper's switch.
const contactGap = 0.001

// obstacle is a wall, or another robot as a point with a radius.
type obstacle struct {
	Segment
	radius float64
}

// eachObstacle visits every obstacle within reach of the outline, and perhaps others.
func (c *chassis) eachObstacle(reach float64, visit func(obstacle)) {
	area := box{c.position, c.position}.grown(c.spec.Radius + reach)
	if reach > c.clearance {
		c.world.walls.each(area, func(wall *piece) { visit(obstacle{Segment: wall.Segment}) })
	}
	if c.arena != nil {
		c.arena.grid.each(area, c.member, func(other *disc) {
			visit(obstacle{Segment{other.centre, other.centre}, other.radius})
		})
	}
}

// blockage describes the first obstacle in the way of a move.
type blockage struct {
	share  float64 // of the move that is possible; 1 if there is no obstacle
	normal Vector  // towards the obstacle that the move would meet first
	gap    float64 // from the outline to that obstacle
}

// obstruction finds what is in the way of a move.
// A robot that overlaps something may still leave it.
func (c *chassis) obstruction(move Vector) blockage {
	const rounding = 1e-9 // m
	found, steepest := blockage{share: 1}, 0.0
	travel, end := move.length(), c.position.plus(move)
	c.eachObstacle(travel, func(o obstacle) {
		offset := o.offset(c.position)
		distance, reach := offset.length(), c.spec.Radius+o.radius
		gap := distance - reach
		if gap < rounding {
			gap = 0
		}
		if gap >= travel || distance == 0 {
			return
		}
		normal := offset.times(1 / distance)
		approach := normal.dot(move)
		// A short move that ends clear has only passed a corner, or a joint between walls.
		if approach <= gap+rounding || travel < reach/2 && o.distance(end) > reach-rounding {
			return
		}
		// Of two that it already touches, following the steeper may leave the other.
		if share := gap / approach; share < found.share || share == found.share && approach > steepest {
			found, steepest = blockage{share, normal, gap}, approach
		}
	})
	return found
}

// collide solves again a step whose move was obstructed, and returns the move
// that is made in its place.
func (c *chassis) collide(ahead blockage, course Vector, supply, dt float64) Vector {
	velocity := course.times(c.speed * ahead.share)
	held := true
	if sliding, ok := c.slide(ahead, course, supply, dt); ok {
		share := c.obstruction(sliding.times(dt)).share
		velocity, held = sliding.times(share), share < 1
	}
	if held {
		c.rollFrom(velocity.dot(course), 0, supply)
	}
	c.speed, c.sideways = velocity.dot(course), course.cross(velocity)
	return velocity.times(dt)
}

// slide returns the velocity of a chassis that closes the gap to an obstacle
// and scrapes along it, unless the wheels are too weak to drag themselves
// sideways. The obstacle guides it like a rail, so that driving forward at an
// angle a to the rail meets a mass of m/cos²a.
func (c *chassis) slide(ahead blockage, course Vector, supply, dt float64) (velocity Vector, ok bool) {
	const headOn = 0.05 // the least cos a that can slide
	rail := ahead.normal.left()
	if rail.dot(course)*c.speed < 0 {
		rail = rail.times(-1)
	}
	alongRail, intoRail := rail.dot(course), ahead.normal.dot(course)
	if math.Abs(alongRail) < headOn {
		return Vector{}, false
	}
	closing := ahead.gap / dt
	before := Vector{c.last.speed, c.last.sideways}.rotated(course).dot(rail)
	coast := before - c.spec.SideGrip*gravity*dt*math.Abs(intoRail)
	c.rollFrom(closing*intoRail+coast*alongRail, alongRail*alongRail, supply)
	after := (c.speed - closing*intoRail) / alongRail
	return ahead.normal.times(closing).plus(rail.times(after)), after > 0
}

// rollFrom solves the wheels of an obstructed chassis. speed is its speed if the
// wheels did nothing, and freedom is the share of their usual push that moves it.
func (c *chassis) rollFrom(speed, freedom, supply float64) {
	hindered := newCoupling(c.along*freedom, c.turning, &c.wheels)
	rolling, spin := speed/c.spec.WheelRadius, c.last.yawRate/(2*c.turnRatio)
	c.roll(&hindered, rolling-spin, rolling+spin, supply)
}

// touches reports whether something touches the outline within an angle of a
// direction in the chassis's axes, given that angle's cosine.
func (c *chassis) touches(aim Vector, cosine float64) bool {
	if c.airborne {
		return false
	}
	touched := false
	aim = aim.rotated(c.facing)
	c.eachObstacle(contactGap, func(o obstacle) {
		offset := o.offset(c.position)
		distance := offset.length()
		touched = touched || distance-c.spec.Radius-o.radius < contactGap && offset.dot(aim) >= cosine*distance
	})
	return touched
}

// Bumping reports whether the robot's outline is within 1 mm of a wall or of
// another robot.
func (r *Robot) Bumping() bool { return r.chassis.touches(Vector{}, 0) }
