package physics

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/seeded"
)

func inLayout(spec *Spec, layout Layout) *Robot {
	return New(spec, NewWorld(layout), seeded.ForRobot(1, 0))
}

// slideFor drives at a wall along y = 0.1, and returns the robot a second later.
func slideFor(heading, duty float64, step time.Duration, wall Path) *Robot {
	spec := idealIsaac()
	spec.Step = step
	r := inLayout(spec, Layout{Walls: wall.Segments(false), Starts: []Pose{{Y: 0.035, Heading: heading}}})
	drive(r, duty, duty)
	run(r, 1)
	return r
}

func TestARobotSlidesAlongAWallThatItMeetsAtASlant(t *testing.T) {
	whole := Path{{-2, 0.1}, {2, 0.1}}
	r := slideFor(20*degree, 0.6, DefaultStep, whole)
	near(t, "y", r.Pose().Y, 0.04, 1e-6)
	near(t, "x", r.Pose().X, 0.3, 0.08)
	if !r.Bumping() {
		t.Error("not bumping")
	}
	wheels := float64(r.Ticks(leftMotor)) / 617.4 * turn * 0.021
	nearShare(t, "true distance", r.Odometer(), wheels/math.Cos(20*degree), 0.01)

	nearShare(t, "x at half the step", slideFor(20*degree, 0.6, DefaultStep/2, whole).Pose().X, r.Pose().X, 0.02)
	near(t, "x in reverse", slideFor(-20*degree, -0.6, DefaultStep, whole).Pose().X, -r.Pose().X, 1e-5)
	jointed := Path{{-2, 0.1}, {0.1, 0.1}, {0.15, 0.1}, {0.2, 0.1}, {2, 0.1}}
	near(t, "x along a wall with joints", slideFor(20*degree, 0.6, DefaultStep, jointed).Pose().X, r.Pose().X, 1e-5)
	near(t, "x at 24° off head-on", slideFor(66*degree, 1, DefaultStep, whole).Pose().X, 0, 0.01)
	if x := slideFor(60*degree, 1, DefaultStep, whole).Pose().X; x < 0.02 {
		t.Errorf("x at 30° off head-on = %v, want a slide", x)
	}
}

func TestACornerEndsASlide(t *testing.T) {
	r := slideFor(30*degree, 1, DefaultStep, Path{{-2, 0.1}, {0.2, 0.1}, {0.2, -2}})
	near(t, "x", r.Pose().X, 0.14, 1e-6)
	near(t, "y", r.Pose().Y, 0.04, 1e-6)
	near(t, "speed", r.Speed(), 0, 1e-6)
}

func TestARobotScrapesRoundACurvedWall(t *testing.T) {
	var ring Path
	for i := range 64 {
		ring = append(ring, direction(turn*float64(i)/64))
	}
	r := inLayout(idealIsaac(), Layout{Walls: ring.Segments(true), Starts: []Pose{{Y: -0.93}}})
	drive(r, 0.8, 0.8)
	run(r, 5)
	near(t, "distance from the middle", r.Pose().Position().length(), 0.94, 0.002)
	near(t, "angle round the wall", math.Atan2(r.Pose().X, -r.Pose().Y), 60*degree, 10*degree)
}

func TestAnIMUReadAt50HzNeverMissesABump(t *testing.T) {
	for _, lead := range []float64{0, 0.01} {
		r := inRoom(idealIsaac())
		drive(r, 0.6, 0.6)
		run(r, 1+lead)
		hardest := 0.0
		for range 300 {
			run(r, 0.02)
			hardest = min(hardest, read(r, imuPart)[0])
		}
		if hardest > -5 {
			t.Errorf("the hardest reading was %v m/s²", hardest)
		}
	}
}

func TestATouchSensorAtTheRimIsABumper(t *testing.T) {
	spec := idealIsaac()
	spec.Sensors = nil
	for _, mount := range []Vector{{0.06, 0}, {0, 0.06}, {0.01, 0}} {
		touch := sensorPart(Touch, "", "touch")
		touch.X, touch.Y = mount.X, mount.Y
		spec.Sensors = append(spec.Sensors, touch)
	}
	r := inRoom(spec)
	for pose, want := range map[Pose][3]float64{
		{X: 1.73}:                        {0, 0, 0},
		{X: 1.74}:                        {1, 0, 0},
		{X: 1.74, Heading: -45 * degree}: {1, 1, 0},
		{Y: 1.34}:                        {0, 1, 0},
		{X: -1.74}:                       {0, 0, 0},
	} {
		r.SetPose(pose)
		if got := [3]float64{read(r, 0)[0], read(r, 1)[0], read(r, 2)[0]}; got != want {
			t.Errorf("at %+v, the front, left and middle sensors read %v, want %v", pose, got, want)
		}
	}
}

func crowd(t *testing.T, world *World, specs ...*Spec) (*Arena, []*Robot) {
	t.Helper()
	arena := NewArena(world)
	var robots []*Robot
	for number, spec := range specs {
		robots = append(robots, New(spec, world, seeded.ForRobot(1, number)))
		if err := arena.Add(robots[number]); err != nil {
			t.Fatal(err)
		}
	}
	return arena, robots
}

func TestRobotsInAnArenaSeeAndBumpEachOther(t *testing.T) {
	arena, robots := crowd(t, NewWorld(Layout{Starts: []Pose{{X: -1}, {X: 0.5}}}), idealIsaac(), idealIsaac())
	mover, other := robots[0], robots[1]
	near(t, "distance to the other", read(mover, front)[0], 1.39, 1e-9)
	near(t, "distance with nobody ahead", read(other, front)[0], 8.19, 0)
	drive(mover, 0.6, 0.6)
	for range 600 {
		arena.Step()
	}
	near(t, "x", mover.Pose().X, 0.38, 1e-6)
	if !mover.Bumping() || !other.Bumping() {
		t.Error("the robots do not both feel the contact")
	}
	other.SetLifted(true)
	near(t, "distance once it is lifted", read(mover, front)[0], 8.19, 0)
	if mover.Bumping() {
		t.Error("a lifted robot is still in the way")
	}
}

func TestAnArenaRefusesRobotsThatDoNotBelong(t *testing.T) {
	world, quick := DefaultWorld(), idealIsaac()
	quick.Step /= 2
	arena, robots := crowd(t, world, idealIsaac())
	for why, r := range map[string]*Robot{
		"added twice": robots[0], "another world": inOpen(idealIsaac()), "another step": New(quick, world, nil),
	} {
		if arena.Add(r) == nil {
			t.Errorf("%s: no error", why)
		}
	}
}

func TestACrowdNeverOverlaps(t *testing.T) {
	var specs []*Spec
	for i := range 60 {
		specs = append(specs, isaacSpec())
		specs[i].Chassis.Radius += 0.01 * float64(i%5)
	}
	var ends [2]Pose
	for repeat := range ends {
		arena, robots := crowd(t, DefaultWorld(), specs...)
		random := rand.New(rand.NewPCG(1, 0))
		bumps := 0
		for range 2000 {
			drive(robots[random.IntN(len(robots))], 1.5*random.Float64()-0.5, 1.5*random.Float64()-0.5)
			arena.Step()
			for i, r := range robots {
				c := &r.chassis
				gap := min(1.8-math.Abs(c.position.X), 1.4-math.Abs(c.position.Y)) - c.spec.Radius
				for _, other := range robots[:i] {
					gap = min(gap, other.chassis.position.minus(c.position).length()-c.spec.Radius-other.chassis.spec.Radius)
				}
				if gap < -1e-6 {
					t.Fatalf("robot %d overlaps something by %v m", i, -gap)
				} else if gap < 1e-6 {
					bumps++
				}
			}
		}
		ends[repeat] = robots[0].Pose()
		if bumps < 1000 {
			t.Errorf("only %d contacts", bumps)
		}
		if allocations := testing.AllocsPerRun(50, func() { arena.Step(); read(robots[0], front) }); allocations != 0 {
			t.Errorf("%v allocations in a step", allocations)
		}
	}
	if ends[0] != ends[1] {
		t.Errorf("one seed gave two outcomes: %v", ends)
	}
}
