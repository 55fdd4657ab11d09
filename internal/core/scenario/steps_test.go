package scenario_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

func TestTheCursorRules(t *testing.T) {
	const (
		ping7, pong7 = "send: {type: PING, t_ms: 7}", "expect: {frame: {type: PONG, t_ms: 7}}"
		ping8, pong8 = "send: {type: PING, t_ms: 8}", "expect: {frame: {type: PONG, t_ms: 8}}"
		noPong7      = "expect: {no_frame: {type: PONG, t_ms: 7}}"
		oneSecond    = "expect: {frame: ENC, count: 50, for: 1s}"
	)
	for name, c := range map[string]struct {
		passes bool
		steps  []string
	}{
		"the first step reads from power-on":       {true, []string{"expect: {frame: HELLO}"}},
		"but forbids only from the start":          {true, []string{"expect: {no_frame: HELLO}"}},
		"back-to-back waits take no time":          {true, []string{ping7, ping8, pong7, pong8, "expect: time == 0"}},
		"frames are read in order":                 {false, []string{ping7, ping8, pong8, pong7}},
		"each is read once":                        {false, []string{ping7, pong7, pong7}},
		"a wait keeps them":                        {true, []string{ping7, "wait: 1s", pong7}},
		"a condition keeps them":                   {true, []string{ping7, "expect: {that: time > 1, within: 2s}", pong7}},
		"a new action skips them":                  {false, []string{ping7, "wait: 1ms", ping8, pong7}},
		"let and repeat do not split actions":      {true, []string{ping7, "let: {x: 1}", "repeat: {times: 2, steps: [" + ping8 + "]}", pong7}},
		"absence covers an action's answer":        {false, []string{ping7, noPong7}},
		"and what follows a match":                 {false, []string{ping7, ping7, "wait: 1s", pong7, noPong7}},
		"but not the match":                        {true, []string{ping7, pong7, noPong7}},
		"nor a wait before it":                     {true, []string{ping7, "wait: 1ms", noPong7}},
		"a count covers an action's answer":        {true, []string{ping7, ping7, "expect: {frame: {type: PONG, t_ms: 7}, count: 2, for: 1s}"}},
		"and uses its frames up":                   {false, []string{ping7, "expect: {frame: {type: PONG, t_ms: 7}, count: 1, for: 1s}", pong7}},
		"counts follow each other exactly":         {true, []string{oneSecond, oneSecond, "wait: 1s", oneSecond}},
		"an old match does not stretch a count":    {true, []string{ping7, "wait: 1s", pong7, oneSecond}},
		"nor does a slow robot, after a condition": {true, []string{"fault: {on: head, do: reboot, for: 1s, robots: 1}", "expect: {that: on, within: 2s}", oneSecond}},
		"or after a frame":                         {true, []string{"fault: {on: usb, do: drop, for: 1010ms, robots: 1}", "expect: {frame: ENC, within: 2s}", oneSecond}},
		"a frame at the deadline is in time":       {true, []string{"expect: {frame: PONG, within: 250ms}"}},
		"one just after it is not":                 {false, []string{"expect: {frame: PONG, within: 249.999ms}"}},
	} {
		for _, count := range []string{"count: 1", "count: 3"} {
			if result := play(t, script(c.steps...)+count); (result.Status == scenario.Passed) != c.passes {
				t.Errorf("%s, with %s: %s %v", name, count, result.Status, result.Failure)
			}
		}
	}
}

func TestStepsRunAtExactTimes(t *testing.T) {
	result := mustPass(t, script(
		"wait: 3ms", "wait: 0s", "wait: 0.5ms", teleop, "drive: {left: 9}", "fault: {on: usb, do: drop, dir: to_board}",
		"expect: {that: left.command == 0, within: 1s}", "expect: time == 503.5ms",
		"expect: {frame: ENC, count: 26}", "expect: time == 520ms",
		"press: a\n    for: 33ms", "expect: {that: not a.pressed, within: 1s, for: 4ms}",
		"repeat: {times: 3, steps: [wait: 1ms]}"))
	if result.Simulated != 560*ms {
		t.Errorf("the run took %v", result.Simulated)
	}
}

func TestALoopsStepsAreForItsRobots(t *testing.T) {
	mustPass(t, script("{repeat: 1, robots: isaac-1, steps: ["+teleop+"]}",
		"expect: {that: mode == teleop, robots: isaac-1}", "expect: {that: mode == idle, robots: isaac-0}")+"count: 2")
}

func TestHostValuesHaveTheTrueUnitsUnderAnyProfile(t *testing.T) {
	text := script("wait: 1s", "expect: abs(host.front.value - front.value) < 20cm and 75% < host.soc.value < 85% and abs(host.ntc.value - ntc.value) < 2°C")
	for _, profile := range []string{"", "sense_roles: {distance: {unit: mm}, battery_temperature: {unit: K}}"} {
		s, err := scenario.Load("test.yaml", []byte(text), scenario.Options{Profile: simtest.Profile(t, profile)})
		if err != nil {
			t.Fatal(err)
		}
		if result := simulate(t, s, s.Plan(1), scenario.Simulation{}); result.Failure != nil {
			t.Errorf("%q: %v", profile, result.Failure)
		}
	}
}

// digest sums the bytes that cross one robot's first link, with their times.
func digest(t *testing.T, text string, seed uint64, robot int) string {
	s, sum := load(t, text), sha256.New()
	result := simulate(t, s, s.Plan(seed), scenario.Simulation{Configure: func(index int, config *sim.Config) {
		config.Observe(sim.Observer{HostBytes: func(at time.Duration, link int, direction protocol.Direction, data []byte) {
			if index == robot && link == 0 {
				fmt.Fprintf(sum, "%d %d %x\n", at, direction, data)
			}
		}})
	}})
	if result.Failure != nil {
		t.Fatal(result.Failure)
	}
	return string(sum.Sum(nil))
}

var driving = script(teleop, "expect: mode == teleop", "drive: {left: 300, right: -300}", "wait: 2s")

func TestTheSeedFixesEveryRandomFault(t *testing.T) {
	// With no sensors and no motion, the fault is all that is random.
	const quiet = "body: {boards: [{id: base, transport: usb-serial}], actuators: [{id: m, kind: dc_motor, encoder: true}], sensors: [{id: key, role: button}, {id: angle, role: encoder}]}\nduration: 2s\n"
	if digest(t, quiet, 1, 0) != digest(t, quiet, 2, 0) {
		t.Fatal("the body is random by itself")
	}
	for _, fault := range []string{
		"on: usb, do: drop, rate: 30%", "on: usb, do: corrupt, type: ENC", "on: usb, do: truncate, type: ENC", "on: usb, do: garbage",
		"on: usb, do: delay, jitter: 50ms", "on: angle, do: noise, sigma: 50", "on: key, do: dropout, rate: 50%", "on: key, do: spike, by: 1, rate: 50%",
	} {
		text := quiet + "faults: [{at: 1ms, " + fault + "}]"
		if first := digest(t, text, 1, 0); first != digest(t, text, 1, 0) || first == digest(t, text, 2, 0) {
			t.Errorf("%s does not follow the seed", fault)
		}
	}
}

func TestAddingAFaultOrARobotChangesNoOtherStream(t *testing.T) {
	text := driving + "transport: [usb, mqtt]\nfaults:\n  - {on: usb, do: drop, type: ENC, rate: 30%}\n  - {on: imu, do: noise, axis: gyro, sigma: 1rad/s}\n"
	alone := digest(t, text, 1, 0)
	for _, changed := range []string{
		strings.Replace(text, "faults:\n", "faults:\n  - {on: mqtt, do: drop, type: ENC, rate: 30%}\n", 1),
		strings.Replace(text, "faults:\n", "faults:\n  - {on: imu, do: spike, axis: gyro, by: 0rad/s}\n", 1),
		text + "  - {on: usb, do: drop, rate: 30%, type: SENSE, robots: isaac-1}\ncount: 2",
	} {
		if digest(t, changed, 1, 0) != alone {
			t.Errorf("other bytes with:\n%s", changed)
		}
	}
	if digest(t, text+"count: 2", 1, 1) == alone {
		t.Error("two robots share their random numbers")
	}
}

func TestRateZeroChangesNoByte(t *testing.T) {
	for _, body := range []string{"isaac", "rover"} {
		text := strings.Replace(driving, "isaac", body, 1)
		link := map[string]string{"isaac": "usb", "rover": "arm_link"}[body]
		for _, fault := range []string{"drop", "corrupt", "truncate", "garbage", "duplicate", "reorder", "delay", "split", "throttle, to: 1B/s"} {
			if digest(t, text+"faults: [{on: "+link+", rate: 0%, do: "+fault+"}]", 1, 0) != digest(t, text, 1, 0) {
				t.Errorf("%s on %s changed something", fault, link)
			}
		}
		for _, fault := range []string{"dropout", "spike, axis: gyro, by: 1rad/s"} {
			if digest(t, text+"faults: [{on: imu, rate: 0%, do: "+fault+"}]", 1, 0) != digest(t, text, 1, 0) {
				t.Errorf("%s changed something", fault)
			}
		}
	}
}
