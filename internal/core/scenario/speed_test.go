package scenario_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
)

// longSteps are the ways of letting the time %v pass.
var longSteps = map[string]string{
	"wait":   "wait: %v",
	"within": "expect: {that: time >= %v and left.rpm > 10, within: 1h}",
	"frame":  "expect: {no_frame: NACK, for: %v}",
}

func steadyDriving(t testing.TB, step string, length time.Duration) func() {
	step = strings.Replace(step, "%v", fmt.Sprint(length.Seconds(), "s"), 1)
	s := load(t, script(teleop, "drive: {left: 400, right: 800}", step)+"always: [cell.voltage > 3.0]")
	return func() {
		if result := simulate(t, s, s.Plan(1), scenario.Simulation{}); result.Failure != nil || result.Simulated != length {
			t.Fatalf("after %v: %v", result.Simulated, result.Failure)
		}
	}
}

func TestALongScenarioLogsFramesOnlyForTheStepsAtHand(t *testing.T) {
	allocations := func(groups int) float64 {
		var steps []string
		for i := range groups {
			steps = append(steps, "tap: chassis", fmt.Sprintf(`expect: {frame: {type: ENC, t_ms: "< %d"}, count: %d}`, 1_000_000+i, 1+i%40))
		}
		s := load(t, script(steps...))
		return testing.AllocsPerRun(1, func() {
			if result := simulate(t, s, s.Plan(1), scenario.Simulation{}); result.Failure != nil {
				t.Fatal(result.Failure)
			}
		})
	}
	if short, long := allocations(40), allocations(400); long > 11*short {
		t.Errorf("%v allocations for 80 steps, and %v for 800", short, long)
	}
}

func TestALongerRunAllocatesNoMore(t *testing.T) {
	for name, step := range longSteps {
		short, long := testing.AllocsPerRun(3, steadyDriving(t, step, 10*time.Second)), testing.AllocsPerRun(3, steadyDriving(t, step, 60*time.Second))
		// Map growth varies by a few from run to run. One allocation a second would add 50.
		if long > short+10 {
			t.Errorf("%s: %v allocations in 10 s, and %v in 60 s", name, short, long)
		}
	}
}

func TestAFleetOfAThousand(t *testing.T) {
	result := mustPass(t, script(teleop, "drive: {left: 400}", "fault: {on: mqtt, do: disconnect, for: 50ms, jitter: 50ms, robots: 10%}",
		"expect: {that: acknowledged and left.rpm > 10, within: 200ms}")+"count: 1000\ntransport: mqtt\nthresholds: [reconnects == 100, hello_ack_ms.count == 1100]")
	if result.Robots != 1000 {
		t.Errorf("%d robots", result.Robots)
	}
}

// BenchmarkScenario reports how many times faster than real time one robot
// drives under a rule, with every frame encoded and decoded.
func BenchmarkScenario(b *testing.B) {
	const length = 5 * time.Minute
	for name, step := range longSteps {
		b.Run(name, func(b *testing.B) {
			run := steadyDriving(b, step, length)
			for b.Loop() {
				run()
			}
			b.ReportMetric(float64(b.N)*length.Seconds()/b.Elapsed().Seconds(), "robot-s/s")
		})
	}
}

// BenchmarkLoad reads files in which no two steps are alike.
func BenchmarkLoad(b *testing.B) {
	for _, groups := range []int{5, 50, 500, 5000} {
		var steps []string
		for i := range groups {
			steps = append(steps, strings.Split(strings.ReplaceAll("fault: {on: usb, do: drop, name: f#};let: {v#: left.ticks};"+
				"expect: {frame: {type: PONG, t_ms: #}};expect: left.ticks > v#;clear: f#", "#", fmt.Sprint(i)), ";")...)
		}
		text := script(steps...)
		b.Run(fmt.Sprint(len(steps), "-steps"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				load(b, text)
			}
		})
	}
}
