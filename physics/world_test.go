package physics

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestTheIndexesAgreeWithLookingAtEverything(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	point := func(size float64) Vector { return Vector{random.Float64() - 0.5, random.Float64() - 0.5}.times(size) }
	var walls []Segment
	var discs grid
	for i := range int32(500) {
		from := point(40)
		walls = append(walls, Segment{from, from.plus(point(3))})
		discs.move(discs.add(point(40), 0.2*random.Float64()), point(40), i%10 == 0)
	}
	world := NewWorld(Layout{Walls: walls})
	for range 1000 {
		r := ray{point(50), direction(turn * random.Float64())}
		toWall, toDisc, nearest := 20.0, 20.0, math.Inf(1)
		for i, wall := range walls {
			toWall, nearest = r.hitSegment(wall, toWall), min(nearest, wall.distance(r.origin))
			if d := discs.discs[i]; !d.absent {
				toDisc = r.hitDisc(d.centre, d.radius, toDisc)
			}
		}
		near(t, "ray to a wall", world.walls.cast(r, 20), toWall, 0)
		near(t, "ray to a disc", discs.cast(r, noDisc, 20), toDisc, 0)
		near(t, "nearest wall", world.WallDistance(r.origin), nearest, 0)
	}
}

func TestStartPosesRepeat(t *testing.T) {
	world := NewWorld(Layout{Starts: []Pose{{X: 1}, {X: 2}, {X: 3}}})
	near(t, "x of robot 4", NewAt(idealIsaac(), world, 4, nil).Pose().X, 2, 0)
}

func sensing(sensor SensorSpec, layout Layout) *Robot {
	spec := idealIsaac()
	spec.Sensors = []SensorSpec{sensor}
	return inLayout(spec, layout)
}

func TestALineSensorBlursTheTapesEdge(t *testing.T) {
	r := sensing(sensorPart(Line, "", "line"), Layout{Floor: 0.1, Lines: []FloorLine{{Path: Path{{-1, 0}, {1, 0}}, Width: 0.02, Shade: 0.9}}})
	for y, want := range map[float64]float64{0: 0.9, 0.007: 0.9, -0.01: 0.5, 0.0115: 0.3, 0.013: 0.1} {
		r.SetPose(Pose{Y: y})
		near(t, "shade", read(r, 0)[0], want, 0.001)
		near(t, "distance from the line", r.LineDistance(), math.Abs(y), 1e-12)
	}
	r.SetLifted(true)
	near(t, "shade when lifted", read(r, 0)[0], 1, 0)
}

func TestLampsFadeAndCastShadows(t *testing.T) {
	layout := Layout{Light: 0.1, Lamps: []Lamp{{Brightness: 0.8, Reach: 1}}, Walls: []Segment{{Vector{0.5, -1}, Vector{0.5, 1}}}}
	for _, tc := range []struct {
		pose              Pose
		directivity, want float64
	}{
		{Pose{}, 0, 0.9},
		{Pose{X: -1, Heading: 3}, 0, 0.5},
		{Pose{X: 1}, 0, 0.1},
		{Pose{X: -1, Heading: 60 * degree}, 1, 0.3},
		{Pose{X: -1, Heading: 3}, 1, 0.1},
	} {
		eye := sensorPart(Light, "", "eye")
		eye.Directivity = tc.directivity
		r := sensing(eye, layout)
		r.SetPose(tc.pose)
		near(t, "light", read(r, 0)[0], tc.want, 0.001)
	}
}

func TestAWorldSetsTheAirsTemperature(t *testing.T) {
	r := sensing(sensorPart(Temperature, "", "air"), Layout{Temperature: 280})
	near(t, "air", read(r, 0)[0], 280, 0.01)
	near(t, "cell", r.Cell().Temperature, 280, 0)
}

func TestARobotSeesATablesEdgeAndThenFallsOffIt(t *testing.T) {
	spec := idealIsaac()
	spec.Sensors[front].Distance.Gaze = Downward
	r := inLayout(spec, Layout{Table: Table{Outline: Path{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}, Height: 0.75}})
	near(t, "distance to the table", read(r, front)[0], 0.03, 1e-9)
	drive(r, 0.5, 0.5)
	runUntil(t, r, func() bool { return read(r, front)[0] > 0.1 })
	near(t, "distance to the floor", read(r, front)[0], 0.78, 1e-9)
	near(t, "x when the edge is seen", r.Pose().X, 0.95, 0.004)

	runUntil(t, r, r.Fallen)
	near(t, "time in free fall", runUntil(t, r, func() bool { return read(r, imuPart)[2] != 0 }), 0.39, 0.011)
	run(r, 1)
	near(t, "x after the fall", r.Pose().X, 1, 0.004)
	near(t, "distance after the fall", read(r, front)[0], 8.19, 0)

	r.SetPose(Pose{})
	run(r, 0.5)
	if r.Fallen() || r.Speed() < 0.1 {
		t.Error("SetPose did not put the robot back on its wheels")
	}
	r.SetPose(Pose{Y: 0.97})
	if !r.Fallen() {
		t.Error("stood with one wheel over the edge")
	}
}

func TestADockPowersOnlyARobotThatStandsOnIt(t *testing.T) {
	if _, ok := inRoom(idealIsaac()).DockPose(); ok {
		t.Error("the room has a dock")
	}
	r := inLayout(idealIsaac(), Layout{Dock: Dock{Pose: Pose{X: 1, Heading: math.Pi}, Reach: 0.04, Alignment: 0.5}})
	dock, _ := r.DockPose()
	for i, step := range []struct {
		do              func()
		docked, powered bool
	}{
		{func() { r.SetPose(Pose{X: 1}) }, false, false},
		{func() { r.SetPose(dock) }, true, true},
		{func() { r.SetPlugged(false) }, true, true},
		{func() { r.SetLifted(true) }, false, false},
		{func() { r.SetLifted(false) }, true, true},
		{func() { r.SetPlugged(true); drive(r, 1, 1); run(r, 1) }, false, true},
	} {
		step.do()
		if r.Docked() != step.docked || r.Charger().ExternalPower != step.powered {
			t.Errorf("after step %d, Docked is %v and the charger shows %+v", i, r.Docked(), r.Charger())
		}
	}
}

func TestLapsFollowATrackThatCrossesItself(t *testing.T) {
	eight := Path{{-1, -1}, {1, 1}, {1, -1}, {-1, 1}}.Segments(true)
	track := newTrack(eight)
	var laps lapCounter
	trace := func(segments []Segment, aside float64) {
		for _, s := range segments {
			for i := range 201 {
				laps.follow(&track, s.From.plus(s.To.minus(s.From).times(float64(i)/200)).plus(Vector{aside, 0}), 0.06)
			}
		}
	}
	trace(eight, 0.01)
	trace(eight, 0.01)
	near(t, "laps", laps.progress/track.length, 2, 0.01)
	trace([]Segment{{eight[0].To, eight[0].From}}, 0.5)
	near(t, "laps after a drive beside the track", laps.progress/track.length, 2, 0.03)
}

func TestOdometerAndTurnedAddUpACircle(t *testing.T) {
	r := inOpen(idealIsaac())
	drive(r, 0.4, 0.8)
	run(r, 10)
	r.SetPose(Pose{X: 50, Heading: 1})
	left, right := r.Actuator(leftMotor).Angle*0.021, r.Actuator(rightMotor).Angle*0.021
	nearShare(t, "odometer", r.Odometer(), (left+right)/2, 0.005)
	nearShare(t, "turned", r.Turned(), (right-left)/0.095, 0.005)
}
