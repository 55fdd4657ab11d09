package worlds

import (
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/seeded"
	"github.com/isaac-tools/isaac-sim/physics"
)

// watchful is the isaac body with a sensor of each kind that looks at the world.
const watchful = `extends: isaac.yaml
sensors:
  - {id: cliff, role: distance_down}
  - {id: tape, role: line}
  - {id: eye, role: light_front}
  - {id: bumper, role: touch_front}
  - {id: side, role: distance_front_left}
`

func extended(t testing.TB, text string) *bodies.Body {
	t.Helper()
	body, err := bodies.Load(fstest.MapFS{"b.yaml": {Data: []byte(text)}}, "b.yaml", bodies.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return body
}

func sensorOf(body *bodies.Body, id string) int {
	return slices.IndexFunc(body.Sensors, func(s bodies.Sensor) bool { return s.ID == id })
}

func newRobot(body *bodies.Body, world *physics.World, number int) *physics.Robot {
	return physics.NewAt(body.Physics, world, number, seeded.ForRobot(1, number))
}

func drive(r *physics.Robot, left, right float64) {
	r.Command(0, left)
	r.Command(1, right)
}

func read(r *physics.Robot, sensor int) float64 {
	var out [6]float64
	r.Sample(sensor, &out)
	return out[0]
}

// steer runs a host at 50 Hz for some seconds, or until done. Each of its
// commands takes effect 20 ms after the readings that it came from.
func steer(r *physics.Robot, seconds int, rule func() (left, right float64), done func() bool) {
	for tick := 0; tick < 50*seconds && !done(); tick++ {
		left, right := rule()
		r.Step()
		r.Step()
		drive(r, left, right)
	}
}

func TestTheLineFollowerLapsTheTrack(t *testing.T) {
	body, world := extended(t, "extends: line-follower.yaml"), builtIn(t, "line-track")
	leftEye, rightEye := sensorOf(body, "line_left"), sensorOf(body, "line_right")
	for number := range 50 {
		r, stray := newRobot(body, world, number), 0.0
		steer(r, 45, func() (left, right float64) {
			stray = max(stray, r.LineDistance())
			switch {
			case read(r, leftEye) > 0.3:
				return 0, 0.5
			case read(r, rightEye) > 0.3:
				return 0.5, 0
			default:
				return 0.5, 0.5
			}
		}, func() bool { return r.Laps() >= 1 })
		if r.Laps() < 1 || stray > 0.03 || math.Abs(r.Turned()-2*math.Pi) > 0.5 {
			t.Errorf("robot %d made %.2f laps, strayed by %.3f m and turned by %.2f rad", number, r.Laps(), stray, r.Turned())
		}
	}
}

func TestAFloorSensorSavesARobotFromTheDesksEdge(t *testing.T) {
	body, world := extended(t, watchful), builtIn(t, "desk")
	for id, tc := range map[string]struct {
		threshold float64
		falls     bool
	}{"cliff": {0.1, false}, "tape": {0.6, false}, "bumper": {0.5, true}} {
		for number := range 20 {
			r, duty := newRobot(body, world, number), 0.35
			r.SetPose(physics.Pose{X: 0.5})
			steer(r, 10, func() (left, right float64) {
				if read(r, sensorOf(body, id)) > tc.threshold {
					duty = 0
				}
				return duty, duty
			}, r.Fallen)
			if r.Fallen() != tc.falls || r.Pose().X < 0.64 {
				t.Errorf("by its %s, robot %d ends at %+v, and Fallen is %v", id, number, r.Pose(), r.Fallen())
			}
		}
	}
}

func TestReversingReachesTheDesksDock(t *testing.T) {
	r := newRobot(extended(t, "extends: isaac.yaml\nsim: {ideal: true}"), builtIn(t, "desk"), 0)
	steer(r, 10, func() (left, right float64) { return -0.4, -0.4 }, r.Docked)
	if !r.Charger().Charging {
		t.Errorf("at %+v, the charger shows %+v", r.Pose(), r.Charger())
	}
}

func TestFollowingAWallSolvesTheMaze(t *testing.T) {
	body := extended(t, watchful)
	r, side, front := newRobot(body, builtIn(t, "maze"), 0), sensorOf(body, "side"), sensorOf(body, "front")
	steer(r, 300, func() (left, right float64) {
		switch gap := read(r, side); {
		case read(r, front) < 0.1 || gap < 0.1:
			return 0.35, -0.2
		case gap > 0.16:
			return 0.25, 0.45
		default:
			return 0.35, 0.35
		}
	}, r.Docked)
	if !r.Docked() || r.Odometer() < 5 {
		t.Errorf("at %+v after %.1f m", r.Pose(), r.Odometer())
	}
}

// fill adds robots until there are enough or the arena refuses one.
func fill(t testing.TB, name string, count int) (arena *physics.Arena, robots []*physics.Robot, err error) {
	body, world := extended(t, "extends: isaac.yaml"), builtIn(t, name)
	arena = physics.NewArena(world)
	for number := range count {
		r := newRobot(body, world, number)
		if err := arena.Add(r); err != nil {
			return arena, robots, err
		}
		robots = append(robots, r)
	}
	return arena, robots, nil
}

func TestTheBuiltInsHoldTheirFleets(t *testing.T) {
	for name, least := range map[string]int{"hall": 2000, "room": 350, "desk": 20, "maze": 50} {
		_, robots, err := fill(t, name, 3000)
		if len(robots) < least || err == nil || !strings.Contains(err.Error(), "is full after") {
			t.Errorf("%s holds %d robots, and then: %v", name, len(robots), err)
		}
		for number, r := range robots {
			if r.Bumping() || r.Fallen() {
				t.Fatalf("%s: robot %d is badly placed, at %+v", name, number, r.Pose())
			}
		}
	}
}

// BenchmarkHall reports one robot's 20 ms tick, among 1,000 that wander blindly.
func BenchmarkHall(b *testing.B) {
	const fleet = 1000
	arena, robots, err := fill(b, "hall", fleet)
	if err != nil {
		b.Fatal(err)
	}
	for tick := 0; b.Loop(); tick++ {
		arena.Step()
		arena.Step()
		for number, r := range robots {
			if tick%200 == 0 {
				r.SetSoC(0.8)
				drive(r, 0.4+0.1*float64((number+tick/200)%5), 0.6)
			}
			read(r, 0)
			read(r, 1)
		}
	}
	bumping := len(slices.DeleteFunc(robots, func(r *physics.Robot) bool { return !r.Bumping() }))
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*fleet), "ns/robot-tick")
	b.ReportMetric(float64(bumping), "bumping")
}
