package scenario_test

import (
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func TestEachKindOfCheckCanFail(t *testing.T) {
	const dropAll = "fault: {on: usb, do: drop, dir: to_board}"
	for _, c := range []struct {
		text             string
		line             int
		at               time.Duration
		expected, actual string // parts of them
	}{
		{script("wait: 33ms", "expect: mode == teleop"), 4, 33 * ms, "mode == teleop", "mode = idle"},
		{script("expect: {that: left.rpm > 5, within: 123ms}"), 3, 123 * ms, "left.rpm > 5, within 123ms", "left.rpm = 0 rpm"},
		{script(teleop, "drive: {left: 9}", dropAll, "expect: {that: left.command == 9, for: 1s}"), 6, 500 * ms, "for 1s", "left.command = 0, after it had held for 500ms"},
		{script("expect: host.imu.gyro_z < 9"), 3, 0, "host.imu.gyro_z < 9", "host.imu.gyro_z = unknown"},
		{script("expect: {frame: NACK, within: 77ms}"), 3, 77 * ms, "a frame like {type: NACK} within 77ms", "none came"},
		{script("expect: {frame: ENC, count: 9, within: 100ms}"), 3, 100 * ms, "9 frame(s) like {type: ENC} within 100ms", "5 came"},
		{script("expect: {frame: ENC, count: 2, for: 1s}"), 3, 60 * ms, "2 frame(s) like {type: ENC} in 1s", "3 came in the first 60ms"},
		{script("expect: {no_frame: PONG, for: 1s}"), 3, 250 * ms, "no frame like {type: PONG} in 1s", "1 came"},
		{script("drive: {left: host.left.ticks}"), 3, 0, "a value for host.left.ticks", "unknown"},
		{script("let: {x: host.left.ticks}"), 3, 0, "a value for host.left.ticks", "unknown"},
		{script("repeat: {until: left.rpm > 5, within: 1s, steps: [wait: 100ms]}"), 3, 1000 * ms, "left.rpm > 5, within 1s", "left.rpm = 0 rpm"},
		{script("repeat:\n      for: 1s\n      steps: [press: a]"), 3, 0, "the run to go on", "no time passes"},
		{script("repeat: {times: 9999, steps: [fault: {on: left, do: stall}]}"), 3, 0, "the run to go on", "more than the limit of 2000 faults"},
		{script("exec: anything"), 3, 0, "the run to go on", "no way to start programs"},
		{script("wait: 2s") + "duration: 1s", 3, 1000 * ms, "within the duration, 1s", "had not"},
		{script("repeat: {for: 1h, steps: [wait: 10ms]}") + "duration: 1s", 3, 1000 * ms, "within the duration, 1s", "had not"},
		{script("wait: 5s") + "always:\n  - time < 1.5", 5, 1500 * ms, "time < 1.5", "time = 1.5 s"},
		{script("wait: 5s") + "always:\n  - host.frames < 2", 5, 20 * ms, "host.frames < 2", "host.frames = 2"},
		{script("wait: 7ms", teleop, "send: {type: CMD_MODE, mode: idle}") + "never: mode == teleop", 6, 7 * ms, "never: mode == teleop", "mode = teleop"},
		{script("wait: 5s") + "never: [frame: PONG]", 4, 250 * ms, "never {type: PONG}", "usb to_host PONG"},
		{script("wait: 5s") + "never: [frame: HELLO]\nstart: boot", 4, 0, "never {type: HELLO}", "usb to_host HELLO"},
		{script("wait: 5ms") + "always: host.left.ticks < 9", 4, 5 * ms, "host.left.ticks < 9", "never known"},
		{script("wait: 1s") + "thresholds: [ping_gap_ms.p99 < 200]", 4, 1000 * ms, "ping_gap_ms.p99 < 200", "ping_gap_ms.p99 = 250 ms"},
		{script("wait: 1s") + "thresholds: [recovery_ms.p99 < 200]", 4, 1000 * ms, "recovery_ms.p99 < 200", "no samples"},
		{script("wait: 1s") + "thresholds: [not (recovery_ms.mean > 200)]", 4, 1000 * ms, "recovery_ms.mean", "no samples"},
		{script("fault: {on: usb, do: drop, type: NACK}", "wait: 1s"), 3, 1000 * ms, "the fault to fire", "never fired"},
		{script("wait: 1s") + "faults: [{at: 2s, on: head, do: reboot}]", 4, 1000 * ms, "the fault to fire", "never fired"},
		{script("wait: 1s") + "faults: [{on: head, do: proto_ver}]", 1, 30000 * ms, "acknowledged within 30s", "start: boot"},
		{script(teleop+"\n    robots: 2", "expect: {that: mode == teleop, at_least: 75%}") + "count: 4", 5, 0, "mode == teleop", "2 of 4 robots failed, and 3 had to pass"},
	} {
		f := mustFail(t, c.text)
		if f.File != "test.yaml" || f.Line != c.line || f.At != c.at || !strings.Contains(f.Expected, c.expected) || !strings.Contains(f.Actual, c.actual) {
			t.Errorf("got %v, at %v\nwant line %d at %v: %q; %q\n%s", &f, f.At, c.line, c.at, c.expected, c.actual, c.text)
		}
	}
}

func TestAFailureShowsItsRobotFaultsAndFrames(t *testing.T) {
	f := mustFail(t, script("wait: 1s", "fault: {on: left, do: stall, robots: isaac-1}", teleop, "drive: {left: 500}", "wait: 1s", "expect: left.rpm > 0")+"count: 3")
	if f.Robot != "isaac-1" || f.Check != `expect: "left.rpm > 0"` || !slices.Equal(f.Faults, []string{"{on: left, do: stall} since 1.000 s"}) {
		t.Errorf("robot %s, check %s, faults %q", f.Robot, f.Check, f.Faults)
	}
	if frames := strings.Join(f.Frames, "\n"); !strings.Contains(frames, "1.000 s usb to_board CMD_ACTUATOR") || !strings.Contains(frames, "2.000 s usb to_host ENC") {
		t.Errorf("frames:\n%s", frames)
	}
}

func TestAnUnmetAssumptionSkipsButHidesNoBrokenRule(t *testing.T) {
	text := script("assume: {frame: NACK}\n    name: no NACK", "expect: mode == teleop")
	if result := play(t, text); result.Status != scenario.Skipped || result.Reason != "no NACK" {
		t.Errorf("%s: %s", result.Status, result.Reason)
	}
	mustFail(t, text+"never: [frame: PONG]")
}

func TestExecRunsOnceOrForEachRobotAndMustSucceed(t *testing.T) {
	for _, c := range []struct {
		step   string
		err    error
		robots []int
		status scenario.Status
	}{
		{"exec: [ctl]", nil, []int{0}, scenario.Passed},
		{`exec: [ctl, "{robot_id}"]`, nil, []int{0, 1, 2}, scenario.Passed},
		{"{exec: [ctl], robots: 2}", errors.New("exit status 1"), []int{0}, scenario.Failed},
		{"{exec: [ctl], robots: 2, may_fail: true}", errors.New("exit status 1"), []int{0, 1}, scenario.Passed},
	} {
		s, shell := load(t, script(c.step)+"count: 3"), &programs{err: c.err}
		if result := simulate(t, s, s.Plan(1), scenario.Simulation{Outside: shell}); result.Status != c.status || !slices.Equal(shell.robots, c.robots) {
			t.Errorf("%s: %s, after running for robots %v", c.step, result.Status, shell.robots)
		}
	}
}

func TestAnyLongRunCanBeStopped(t *testing.T) {
	for _, step := range []string{"wait: 300d", "expect: {frame: NACK, within: 300d}", "repeat: {times: 9999999, steps: [send: CMD_STOP]}", "repeat: {for: 1h, steps: [wait: 1ns]}"} {
		s, asked := load(t, script(step)), 0
		result := simulate(t, s, s.Plan(1), scenario.Simulation{Stopped: func() bool { asked++; return asked > 3 }})
		if result.Status != scenario.Interrupted || !strings.Contains(result.Reason, "in the step on line 3") {
			t.Errorf("%s: %s, %v", step, result.Status, result.Failure)
		}
	}
}

func TestSecretsAreNeverInAFailure(t *testing.T) {
	const secret = "hunter2"
	for _, key := range []string{"psk", "device_token", "voice_ca"} {
		cbor, err := protocol.EncodeCBOR(protocol.Tree{key: secret})
		if err != nil {
			t.Fatal(err)
		}
		field := protocol.TypeProvision.Fields()[0].Name
		for _, frame := range []string{
			fmt.Sprintf("{type: PROVISION, %s: {ssid: home, %s: %s}}", field, key, secret),
			fmt.Sprintf("{type: PROVISION, %s: %x}", field, cbor),
			fmt.Sprintf("{type: PROVISION, payload: %s}", strings.ReplaceAll(fmt.Sprintf("%d", cbor), " ", ", ")),
			fmt.Sprintf(`{type: PROVISION, payload: {text: "%s=%s"}}`, key, secret),
		} {
			send, inject := "send: "+frame, "fault: {on: usb, do: inject, frame: "+frame+"}"
			for _, text := range []string{
				script(send, "expect: {no_frame: "+frame+"}"),
				script(send) + "never: [frame: " + frame + "]",
				script("fault: {on: usb, do: corrupt, in: type}", send, "expect: mode == skill"),
				script("fault: {on: usb, do: disconnect}", inject),
			} {
				shown := fmt.Sprintf("%+v", mustFail(t, text))
				if strings.Contains(shown, secret) || strings.Contains(shown, hex.EncodeToString([]byte(secret))) || strings.Contains(shown, "104, 117, 110") {
					t.Errorf("%s\nshows %s", text, shown)
				}
			}
		}
	}
}

func TestPatternsThatDifferOnlyInASecretAreKeptApart(t *testing.T) {
	frame := func(psk string) string {
		return fmt.Sprintf("{type: PROVISION, %s: {psk: %s}}", protocol.TypeProvision.Fields()[0].Name, psk)
	}
	mustPass(t, script("send: "+frame("one"), "expect: {frame: "+frame("one")+"}")+"never: [frame: "+frame("two")+"]")
}

func TestARuleThatBreaksJustBeforeTheStopFailsTheRun(t *testing.T) {
	s, err := scenario.Load("it.yaml", []byte("{body: isaac, start: boot, always: time < 0.5}"), scenario.Options{Host: scenario.AnyHost})
	if err != nil {
		t.Fatal(err)
	}
	asked := 0 // first before the clock moves, and then after a second
	result, err := s.Simulate(s.Plan(1), scenario.Simulation{Stopped: func() bool { asked++; return asked > 1 }})
	if err != nil || result.Failure == nil || result.Failure.Expected != "always: time < 0.5" {
		t.Errorf("%+v, %v", result, err)
	}
}
