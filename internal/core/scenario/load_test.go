package scenario_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
)

// mistake is a file that must be refused, with the line and a part of the reason.
type mistake struct {
	text   string
	line   int
	reason string
}

func badStep(step, reason string) mistake { return mistake{script("wait: 1s", step), 4, reason} }
func badKey(key, reason string) mistake   { return mistake{script("wait: 1s") + key, 4, reason} }

var mistakes = []mistake{
	{"", 1, "the file is empty"},
	{"steps: [wait: 1s]", 1, `"body" is missing`},
	{"- wait: 1s", 1, "expected a map"},
	{"body: isaac.yaml", 1, "would end at once"},
	{"steps: [wait: 1s]\nbody: isac.yaml", 2, `did you mean "isaac.yaml"`},
	{"steps: [wait: 1s]\nbody: []", 2, "empty"},
	{"steps: [wait: 1s]\nbody: {extends: isaac, sim: {cel: {}}}", 2, `did you mean "cell"`},
	badKey("allways: [on]", `did you mean "always"`),
	badKey("count: 0", "out of range"),
	badKey("transport: mqt", `did you mean "mqtt"`),
	badKey("duration: 5", "has no unit"),
	badKey("always: [cell.votlage > 3]", `did you mean "cell.voltage"`),
	badKey("always: [cell.voltage]", "not true or false"),
	badKey("always: [frame: PING]", `put it under "never"`),
	badKey("never: [frame: {type: PING, count: 3}]", `remove "count"`),
	badKey("thresholds: [hello_ack_ms < 5]", "hello_ack_ms has min, mean"),
	badKey("thresholds: [helo_ack_ms.p99 < 5]", `did you mean "hello_ack_ms.p99"`),
	badKey("chaos: {faults: [{on: usb, do: drop}]}", "over what time"),
	badKey("chaos: {during: 1s, for: 2s..1s, faults: [{on: usb, do: drop}]}", "a range like"),
	badKey("chaos: {during: 1s, faults: []}", "list of faults"),

	badStep("wiat: 1s", `did you mean "wait"`),
	badStep("wait", "a key and a value"),
	badStep("wait: -1s", "negative"),
	badStep("{wait: 1s, press: a}", "two steps"),
	badStep("{expect: on, within: 1s}", "stands beside"),
	badStep("{wait: 1s, robots: isaac-1}", `did you mean "isaac-0"`),
	badStep("{wait: 1s, robots: 2}", "out of range"),
	badStep("send: CMD_STPO", `did you mean "CMD_STOP"`),
	badStep("send: {type: CMD_MODE, mode: telop}", `did you mean "teleop"`),
	badStep("send: {type: CMD_MODE, mode: 300}", "does not fit mode"),
	badStep("send: {type: CMD_DISPLAY, op: BRIGHTNESS, brightness: 300}", "out of range"),
	badStep("send: {bytes: a5 5}", "not bytes"),
	badStep("drive: {lfet: 5}", `did you mean "left"`),
	badStep("drive: {left: 50%}", "full power is 1000"),
	badStep("drive:", "empty"),
	badStep("press: tlak", `did you mean "talk"`),
	badStep("plug: usb", "do: disconnect"),
	badStep("set: {cell.soc: 50}", "percentage"),
	badStep("set: {cell.voltage: 3V}", "cannot be set"),
	badStep("fault: {on: pty, do: drop}", `did you mean "usb"?`),
	badStep("set: {chassis.docked: true}", "this world has no dock"),
	badStep("set: {}", "empty"),
	badStep("let: {time: 1}", "cannot name a variable"),
	badStep("repeat: {times: 1, steps: [let: {x: 1}, let: {x: on}]}", "two names"),
	badStep("expect: {within: 1s}", "exactly one of"),
	badStep("expect: {that: on, witin: 1s}", `did you mean "within"`),
	badStep("expect: mode = teleop", "compare with =="),
	badStep("expect: 1 < 2", "checks nothing"),
	badStep("expect: {frame: {type: LOG, levl: warn}}", `did you mean "level"`),
	badStep("expect: {frame: ENC, within: 1s, for: 1s}", "keep one"),
	badStep(`expect: {frame: ENC, count: ">= 0"}`, "checks nothing"),
	badStep("expect: {host_output: ready}", "needs a host program"),
	badStep("host: restart", "needs a host program"),
	badStep(`exec: [ctl, "{robot_di}"]`, "did you mean {robot_id}"),
	badStep("repeat: {times: 2, for: 1s, steps: [wait: 1s]}", "exactly one of"),
	badStep("repeat: {times: 2, steps: []}", "no steps"),
	badStep("repeat: {times: 2, within: 1s, steps: [wait: 1s]}", "only with"),
	badStep("repeat: {until: on, steps: [wait: 1s]}", `"within" is missing`),
	badStep("repeat: {times: 9999, steps: [repeat: {times: 9999, steps: [wait: 1s]}]}", "limit"),
	badStep("clear: drop", "no fault of this scenario"),

	badStep("fault: {on: usb, do: dorp}", `did you mean "drop"`),
	badStep("fault: {on: left, do: drop}", `needs a link, and "left" is an actuator`),
	badStep("fault: {on: usb, do: stall}", `needs an actuator, and "usb" is a link`),
	badStep("fault: {on: mqtt, do: drop}", `add "transport: mqtt"`),
	badStep("fault: {on: neck, do: slip}", "drives no wheel"),
	badStep("fault: {on: neck, do: lost_ticks}", "no encoder"),
	badStep("fault: {on: talk, do: bias, by: 1}", "on or off"),
	badStep("fault: {on: charger, do: stuck}", "charger_fault"),
	badStep("fault: {on: imu, do: bias, by: 1g}", "which axis"),
	badStep("fault: {on: front, do: bias, by: 1V}", "wrong unit"),
	badStep("fault: {on: front, do: stuck, axis: gyro}", "no axes"),
	badStep("fault: {on: cell, do: load}", `needs "current"`),
	badStep("fault: {on: usb, do: drop, rate: 150%}", "out of range"),
	badStep("fault: {on: usb, do: drop, type: SENSE, dir: to_board}", "never travels"),
	badStep("fault: {on: usb, do: drop, type: []}", "name a message type"),
	badStep("fault: {on: usb, do: drop, for: .0s}", "lasts no time"),
	badStep("fault: {on: usb, do: disconnect, rate: 5%}", `unknown key "rate"`),
	badStep("fault: {on: usb, do: inject}", "either"),
	badStep("fault: {on: usb, do: delay, by: 5ms, jitter: 5}", "jitter: 5 has no unit"),
	badStep("fault: {on: usb, do: drop, for: 5}", "for: 5 has no unit"),
	badStep("fault: {on: usb, do: corrupt, bits: 9}", "bits: 9 is out of range"),
	badStep("fault: {on: usb, do: corrupt, in: heda}", `in: unknown choice "heda"`),
	badStep("fault: {on: usb, do: inject, bytes: [1, 300]}", "bytes: 300 is out of range"),
	badStep("fault: {on: usb, do: inject, frame: {type: PING, keep: 0}}", "frame: 0 is out of range"),
	badStep("fault: {on: usb, do: drop, optional: maybe}", "optional: expected true or false"),
	badKey("faults: [{on: usb, do: drop, at: 5}]", "at: 5 has no unit"),
	{script("fault:\n      on: usb\n      do: drop\n      type:\n        - PING\n        - PNOG"), 8, `type: unknown message type "PNOG"`},
}

func TestMistakesAreRefusedByLineWithAFix(t *testing.T) {
	for _, m := range mistakes {
		_, err := scenario.Load("test.yaml", []byte(m.text), scenario.Options{})
		if err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("test.yaml:%d: ", m.line)) || !strings.Contains(err.Error(), m.reason) {
			t.Errorf("got %v\nwant line %d and %q for\n%s", err, m.line, m.reason, m.text)
		}
	}
}

func TestSendAndDriveNeedTheBuiltInHost(t *testing.T) {
	for _, step := range []string{teleop, "drive: {left: 1}"} {
		_, err := scenario.Load("test.yaml", []byte(script(step)), scenario.Options{Host: scenario.HostCommand})
		if err == nil || !strings.Contains(err.Error(), "needs the built-in host") {
			t.Errorf("%s: %v", step, err)
		}
	}
}

func TestTheExampleOfEachStepLoads(t *testing.T) {
	for _, step := range scenario.StepKinds() {
		options := scenario.Options{}
		if step.Key == "host" {
			options.Host = scenario.HostCommand
		}
		if _, err := scenario.Load("test.yaml", []byte(script("fault: {on: usb, do: drop}", step.Example)), options); err != nil {
			t.Error(err)
		}
	}
}

func TestFilesAsPeopleWriteThem(t *testing.T) {
	clean := script(teleop, "fault: {on: usb, do: drop, type: ENC, rate: 50%, for: 500ms}", "drive: {left: 600}", "wait: 1s")
	for _, text := range []string{
		"\ufeff---\r\n" + strings.ReplaceAll(clean, "\n", "\r\n"),
		strings.NewReplacer("500ms", "0.5 s", "600", `"600"`, "teleop", "Teleop", "CMD_MODE", "cmd_mode", "drop", "Drop").Replace(clean),
		strings.NewReplacer("50%", "50 %", "usb", "USB", "ENC", "[enc]").Replace(clean),
		strings.Replace(clean, "on: usb, do: drop", "<<: &loss {do: drop, on: usb}", 1),
		`{"body": "isaac", "steps": [{"send": {"type": "CMD_MODE", "mode": "teleop"}},
		  {"fault": {"for": "500ms", "rate": "50%", "on": "usb", "do": "drop", "type": "ENC"}}, {"drive": {"left": 600}}, {"wait": "1s"}]}`,
	} {
		if digest(t, text, 1, 0) != digest(t, clean, 1, 0) {
			t.Errorf("other bytes from:\n%s", text)
		}
	}
}

func TestParseRamp(t *testing.T) {
	for text, want := range map[string]float64{
		"100/s": 100, "100": 100, "30 / min": 0.5, "10/2s": 5, "1/500ms": 2, "1/0s": 0, "1/2": 0, "-1/-1s": 0, "0/s": 0, "fast": 0,
	} {
		if got, err := scenario.ParseRamp(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%s is %v a second, %v; want %v", text, got, err, want)
		}
	}
}
