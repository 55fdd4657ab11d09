package sim

import (
	"math"

	"github.com/isaac-tools/isaac-sim/physics"
)

func (l *valueList) addPose() {
	const far = 1000 // m
	l.of("pose", "pose")
	for _, c := range []struct {
		name, doc string
		unit      Unit
		of        func(*physics.Pose) *float64
	}{
		{"x", "The true position.", metres, func(p *physics.Pose) *float64 { return &p.X }},
		{"y", "The true position.", metres, func(p *physics.Pose) *float64 { return &p.Y }},
		{"heading", "Anticlockwise from the x axis, from -π to π.", radians, func(p *physics.Pose) *float64 { return &p.Heading }},
	} {
		l.add(c.name, c.unit, c.doc, func(r *Robot) float64 {
			r.pose = r.physics.Pose()
			return *c.of(&r.pose)
		}).settable(-far, far, func(r *Robot, number float64) {
			pose := r.physics.Pose()
			*c.of(&pose) = number
			r.physics.SetPose(pose)
		})
	}
}

func (l *valueList) addChassis(world *physics.World) {
	l.of("chassis", "chassis")
	l.physical("speed", speed, "Forwards.", (*physics.Robot).Speed)
	l.physical("yaw_rate", turnRate, "Positive to the left.", (*physics.Robot).YawRate)
	l.physical("distance", metres, "The length of the path driven.", (*physics.Robot).Odometer)
	l.physical("turned", radians, "The net angle driven to the left, not wrapped.", (*physics.Robot).Turned)
	l.physical("laps", Plain, "Of the world's first closed line, with the fraction.", (*physics.Robot).Laps)
	l.physical("line_distance", metres, "From the middle of the nearest floor line.", (*physics.Robot).LineDistance)
	l.physicalFlag("bumping", "It touches a wall or another robot.", (*physics.Robot).Bumping)
	l.physicalFlag("fallen", "It has driven off the table. Setting the pose stands it up.", (*physics.Robot).Fallen)
	docked := l.physicalFlag("docked", "It stands on the dock. In a world that has one, setting this moves it there, or back to its start.", (*physics.Robot).Docked)
	if world != nil && world.Dock.Reach > 0 {
		docked.settable(0, 1, func(r *Robot, docked float64) {
			pose, _ := r.physics.DockPose()
			if docked == 0 {
				pose = r.start
			}
			r.physics.SetPose(pose)
		})
	} else {
		docked.WhyFixed = "this world has no dock; use one that has, such as desk.yaml, or plug the charger"
	}
	l.flag("at_start", "It has the pose that it began with. Setting this to true puts it down there.", func(r *Robot) bool {
		const near = 1e-3 // m, and rad
		pose := r.physics.Pose()
		return math.Hypot(pose.X-r.start.X, pose.Y-r.start.Y) < near && math.Abs(math.Remainder(pose.Heading-r.start.Heading, 2*math.Pi)) < near
	}).settable(0, 1, func(r *Robot, atStart float64) {
		if atStart != 0 {
			r.physics.SetPose(r.start)
			r.physics.SetLifted(false)
		}
	})
	l.physicalFlag("lifted", "It is held in the air.", (*physics.Robot).Lifted).
		settable(0, 1, func(r *Robot, lifted float64) { r.physics.SetLifted(lifted != 0) })
	l.add("shaking", acceleration, "The peak of a shaking, which lasts until it is set to 0.", func(r *Robot) float64 { return r.shaking }).
		settable(0, 200, func(r *Robot, peak float64) {
			r.shaking = peak
			r.physics.SetShaking(peak)
		})
	for axis, name := range []string{"roll", "pitch"} {
		doc := []string{"Positive raises its left side. It takes 0.2 s to get there.", "Positive lowers its nose."}[axis]
		l.physical(name, radians, doc, func(p *physics.Robot) float64 {
			roll, pitch := p.Tilt()
			return [2]float64{roll, pitch}[axis]
		}).settable(-math.Pi, math.Pi, func(r *Robot, angle float64) {
			r.tilt[axis] = angle
			r.physics.SetTilt(r.tilt[0], r.tilt[1])
		})
	}
}
