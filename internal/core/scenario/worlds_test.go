package scenario_test

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

func TestTheClosedLoopsFailWithoutTheirCorrection(t *testing.T) {
	for _, c := range []struct{ name, cut, paste, failing string }{
		{"table-edge", "send: CMD_STOP", "wait: 2s", "chassis.fallen"},
		{"follow-line", "host.line_left.value > 30%", "host.line_left.value > 200%", "chassis.line_distance"},
		{"calibrate-imu", "accel_offset: [ax, ay, az], ", "", "hypot(ax, ay)"},
		{"calibrate-imu", ", gyro_offset: [gx, gy, gz]", "", "hypot(gx, gy)"},
		{"calibrate-actuators", "deadband: least", "deadband: 0", "left.rpm > 10"},
		{"calibrate-actuators", "reverse: true", "reverse: false", "right.rpm > 100"},
		{"calibrate-actuators", "center_us: neck.center_us", "center_us: 1500", "abs(neck.angle)"},
		{"flat-to-full", "docked: true", "docked: false", "boots == 2"},
		{"weak-cell", ", resistance: 900mohm", "", "cell.voltage < 2.7V"},
		{"shared-world", "shared: true", "shared: false", "host.front.value"},
	} {
		if failure := mustFail(t, strings.Replace(builtIn(c.name), c.cut, c.paste, 1)); !strings.Contains(failure.Expected, c.failing) {
			t.Errorf("%s without %q: want %s to fail, got %v", c.name, c.cut, c.failing, &failure)
		}
	}
}

// traffic plays a scenario, and returns a checksum of each robot's bytes and their times.
func traffic(t *testing.T, text string, seed uint64) []uint32 {
	t.Helper()
	s := load(t, text)
	sums := make([]uint32, len(s.Robots(seed)))
	result := simulate(t, s, s.Plan(seed), scenario.Simulation{Configure: func(i int, config *sim.Config) {
		config.Observe(sim.Observer{HostBytes: func(at time.Duration, _ int, _ protocol.Direction, data []byte) {
			sums[i] = crc32.Update(sums[i], crc32.IEEETable, fmt.Append(nil, at, data))
		}})
	}})
	if result.Status != scenario.Passed {
		t.Fatalf("%v\n%s", result.Failure, text)
	}
	return sums
}

func TestACrowdDoesNotDependOnHowStepsCutTime(t *testing.T) {
	crowd := func(passTime string) string {
		return `
body: [isaac.yaml, rover.yaml]
count: 6
world: {shared: true, walls: {size: [1.2m, 1.2m]}}
faults: [{at: 1013ms, on: left, do: reversed, robots: 50%}]
thresholds: [chassis.bumping.mean > 10%]
steps:
  - ` + teleop + `
  - drive: {left: 600, right: 900}
  - ` + passTime
	}
	want := traffic(t, crowd("wait: 2100ms"), 1)
	for _, passTime := range []string{
		"wait: 2100ms", "repeat: {times: 300, steps: [wait: 7ms]}", "expect: {that: on, for: 2100ms}",
		"repeat: {times: 210, steps: [wait: 9999.999us, wait: 0.001us]}",
	} {
		if !slices.Equal(traffic(t, crowd(passTime), 1), want) {
			t.Errorf("%s changes the traffic", passTime)
		}
	}
	if slices.Equal(traffic(t, crowd("wait: 2100ms"), 2), want) {
		t.Error("the seed changes nothing")
	}
}

func TestSharingAWorldChangesNothingForRobotsThatNeverMeet(t *testing.T) {
	text := script(teleop, "drive: {left: 400, right: 800}", "expect: {that: chassis.distance > 20cm, within: 5s}", "send: CMD_STOP", "wait: 1s") +
		"count: 2\nworld: {shared: %v, starts: [{at: [0, 0]}, {at: [9m, 0]}]}"
	if !slices.Equal(traffic(t, fmt.Sprintf(text, true), 1), traffic(t, fmt.Sprintf(text, false), 1)) {
		t.Error("the traffic differs")
	}
}

func TestARobotThatBootsLateIsInTheWayAndKeepsItsCharge(t *testing.T) {
	mustPass(t, `
body: isaac.yaml
count: 2
ramp: 1/min
start: boot
world: {shared: true, starts: [{at: [0, 0]}, {at: [20cm, 0], heading: 180deg}]}
steps:
  - `+teleop+`
  - drive: {left: 600, right: 600}
  - expect: {that: chassis.bumping, within: 2s}
  - send: CMD_STOP
  - expect: {that: boots == 0 and cell.charge_out < 0.2mAh, for: 55s, robots: isaac-1}
  - expect: {that: host.front.value < 5cm, within: 6s, robots: isaac-1}
  - expect: {that: cell.current > 90mA, within: 20ms}`)
}

func TestLeavingTheDockReturnsARobotToItsOwnSpot(t *testing.T) {
	mustPass(t, `
body: [isaac.yaml, rover.yaml]
world: {shared: true, dock: {at: [2m, 0]}}
steps:
  - let: {x: pose.x, y: pose.y}
  - {set: {chassis.docked: true}, robots: rover-0}
  - expect: {that: charger.charging, within: 1s, robots: rover-0}
  - set: {chassis.docked: false}
  - expect: pose.x == x and pose.y == y and not chassis.bumping`)
}

// BenchmarkDriving reports the robot-seconds simulated in a second, with every
// frame encoded and decoded. Each robot circles, and is checked to have kept moving.
func BenchmarkDriving(b *testing.B) {
	for _, fleet := range []struct {
		world          string
		count, seconds int
	}{{"room", 1, 3000}, {"room", 100, 100}, {"room", 1000, 30}, {"hall", 100, 100}, {"hall", 1000, 30}} {
		b.Run(fmt.Sprintf("%s-%d", fleet.world, fleet.count), func(b *testing.B) {
			text := script(teleop, "drive: {left: 400, right: 800}", fmt.Sprintf("wait: %ds", fleet.seconds),
				"expect: chassis.speed > 0.1 and chassis.distance > 0.1 * time") + fmt.Sprintf("world: %s\ncount: %d", fleet.world, fleet.count)
			for b.Loop() {
				mustPass(b, text)
			}
			b.ReportMetric(float64(b.N*fleet.count*fleet.seconds)/b.Elapsed().Seconds(), "robot-s/s")
		})
	}
}
