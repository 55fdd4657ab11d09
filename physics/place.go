package physics

import "math"

// Pose returns the robot's true pose, with a heading from -π to π.
func (r *Robot) Pose() Pose {
	c := &r.chassis
	return Pose{c.position.X, c.position.Y, math.Remainder(c.heading, turn)}
}

// SetPose moves the robot without changing its speeds. It puts a fallen robot
// back on its wheels. A pose that is not finite is ignored.
func (r *Robot) SetPose(pose Pose) {
	if !finite(pose.X + pose.Y + pose.Heading) {
		return
	}
	c := &r.chassis
	c.position, c.heading, c.clearance = pose.Position(), pose.Heading, -c.spec.Radius
	c.realign()
	r.laps.onTrack = false
	if r.fallen {
		r.fallen, r.handled.fallEnd, r.handled.knock = false, 0, 0
	}
	r.updateFooting()
}

// updateFooting updates the wheels' grip and the robot's surroundings after it
// has been moved, lifted, put down or dropped.
func (r *Robot) updateFooting() {
	c := &r.chassis
	c.airborne = r.lifted || r.fallen
	c.couple()
	r.updateSurroundings()
}

// updateSurroundings updates all that depends on the robot's pose: whether it has
// fallen or docked, its laps, and its place in the arena's grid.
func (r *Robot) updateSurroundings() {
	c := &r.chassis
	world := c.world
	if len(world.Table.Outline) > 0 && !c.airborne && !c.standsAt(c.position, c.facing) {
		r.fallen = true
		r.handling().fall(r.now(), world.Table.Height)
		r.updateFooting()
		return
	}
	if world.Dock.Reach > 0 {
		if docked := !c.airborne && world.Dock.powers(c); docked != r.docked {
			r.docked = docked
			r.updateInput()
		}
	}
	if c.airborne {
		r.laps.onTrack = false
	} else if world.track.length > 0 {
		r.laps.follow(&world.track, c.position, c.spec.Radius)
	}
	if c.arena != nil {
		c.arena.grid.move(c.member, c.position, c.airborne)
	}
}

// standsAt reports whether both wheels would be on the table at a pose.
func (c *chassis) standsAt(position, facing Vector) bool {
	axle, table := facing.left().times(c.spec.Track/2), &c.world.Table
	return table.Holds(position.plus(axle)) && table.Holds(position.minus(axle))
}

// powers reports whether a chassis is close enough, and aligned well enough, to charge.
func (d *Dock) powers(c *chassis) bool {
	return d.Position().minus(c.position).length() <= d.Reach && math.Abs(math.Remainder(c.heading-d.Heading, turn)) <= d.Alignment
}

// Fallen reports whether a wheel has left the table. The robot then lies where
// it went over, with its wheels free, until SetPose.
func (r *Robot) Fallen() bool { return r.fallen }

// Docked reports whether the robot stands on the dock, which powers it as the
// charger's cable does.
func (r *Robot) Docked() bool { return r.docked }

// DockPose returns the pose that puts the robot on the dock, if its world has one.
func (r *Robot) DockPose() (Pose, bool) {
	dock := &r.chassis.world.Dock
	return dock.Pose, dock.Reach > 0
}
