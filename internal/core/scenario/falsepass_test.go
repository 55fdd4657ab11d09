package scenario_test

import (
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

const (
	twentyOnMQTT = "count: 20\ntransport: mqtt\n"
	// oneServed is a fleet of twenty in which only one robot is acknowledged.
	oneServed = "body: isaac.yaml\nstart: boot\nduration: 5s\nfaults: [{on: mqtt, do: drop, type: HELLO_ACK, robots: 19}]\n" + twentyOnMQTT
	hungAt1s  = "faults: [{at: 1s, on: head, do: hang}]\n"
)

func TestRunsThatProveNothingFail(t *testing.T) {
	for _, c := range []struct{ text, actual string }{
		{oneServed + "thresholds: [acknowledged >= 99%]", "acknowledged = 1"},
		{oneServed + "thresholds: [hello_ack_ms.p99 < 500]", "= 5000 ms"},
		{oneServed + "thresholds: [hello_ack_ms.count == 20]", "count = 1"},
		{oneServed + "thresholds: [hello_ack_ms.unanswered == 0]", "unanswered = 19"},
		{strings.Replace(oneServed, "robots: 19", "robots: 20", 1) + "thresholds: [hello_ack_ms.max < 1min]", "no samples"},
		{
			script("fault: {on: mqtt, do: disconnect, for: 1s}", "fault: {on: mqtt, do: drop, type: HELLO_ACK, robots: 19}", "wait: 30s") +
				twentyOnMQTT + "thresholds: [recovery_ms.max < 500]",
			"= 29000 ms",
		},
		{script("wait: 1s") + "start: boot\nfaults: [{on: usb, do: disconnect}]\nthresholds: [safety_stops == 0]", "no host sent anything"},

		{script(teleop, "wait: 1s", "fault: {on: usb, do: disconnect, for: 2s}") + "thresholds: [safety_stops == 0]", "safety_stops = 1"},
		{script(teleop, "wait: 1s") + "faults: [{at: 990ms, on: usb, do: disconnect, for: 2s}]\nnever: [safety_stops > 0]", "safety_stops = 1"},
		{script("wait: 1s", "fault: {on: usb, do: disconnect}"), "began as the run ended"},
		{script("expect: acknowledged", "fault: {on: usb, do: inject, bytes: ff}", "let: {x: time}"), "began as the run ended"},
		{script("wait: 1s") + "faults: [{at: 1s, on: head, do: hang}]", "began as the run ended"},
		{script("wait: 1s", "fault: {on: usb, do: disconnect, for: 2s}") + "duration: 1s", "began as the run ended"},

		{script("wait: 60s", "expect: {frame: SENSE, within: 100ms}") + hungAt1s, "none came"},
		{script("wait: 1100ms", "expect: {frame: PONG}") + hungAt1s, "none came"},
		{script("wait: 2s", "expect: {frame: ENC, count: 5, within: 10s}") + hungAt1s, "none came"},
		{"body: isaac.yaml\nstart: boot\nduration: 2s\ncount: 20\nramp: 1/s", "the last one is due at 19.000 s"},
		{script("wait: 60s", "expect: {frame: ENC, count: 3}") + hungAt1s, "none came"},
		{script("wait: 60s", "expect: {frame: {type: SENSE, readings: {front: any}}}") + hungAt1s, "none came"},
		{script("send: CAL_GET", "wait: 60s", "expect: {frame: CAL_DATA}", "expect: {frame: SENSE}") + hungAt1s, "none came"},

		{script("expect: {that: left.rpm > 1, within: 1s}") + "count: 100\nramp: 1000/s\nstart: boot", "100 of 100 robots failed"},
		{script(teleop+"\n    robots: 1", "expect: {that: mode == idle, for: 1h}") + "count: 3", "1 of 3 robots failed, 2 more were undecided"},
	} {
		if failure := mustFail(t, c.text); !strings.Contains(failure.Actual, c.actual) {
			t.Errorf("got %v, want %q for\n%s", &failure, c.actual, c.text)
		}
	}
}

func TestTheirSoundRelativesPass(t *testing.T) {
	for _, text := range []string{
		oneServed + "thresholds: [acknowledged == 5%, connected >= 99%, acknowledged >= robots - 95%, acknowledged / robots == 5%, acknowledged == 5% * robots]",
		script("wait: 1s") + "thresholds: [connected.mean > 99%, cell.soc.min > 0.15]",
		script("fault: {on: usb, do: disconnect}", "expect: not connected"),
		script("expect: {that: not on, within: 2s}") + "faults: [{at: 1s, on: head, do: reboot, for: 1h}]\nduration: 1s",
		script("fault: {on: usb, do: drop, for: 300d}", "wait: 1s", "clear: drop"),
		script("send: {type: PING, t_ms: 7}", "wait: 60s", "expect: {frame: {type: PONG, t_ms: 7}}"),
		script("wait: 500ms", "send: {type: SENSE}", "expect: {frame: {type: SENSE, dir: to_board}}"),
		script("press: a", "wait: 500ms", "expect: {frame: {type: SENSE, readings: {a: 1}}}"),
		// A fresh frame does not use up a reply that came before it.
		script("hold: a", "wait: 2s", "expect: {frame: ENC}", "expect: {frame: EVENT}"),
	} {
		mustPass(t, text)
	}
}

func TestChecksThatCannotFailAreRefused(t *testing.T) {
	const reboots = "faults: [{on: head, do: reboot}]"
	for text, want := range map[string]string{
		script("expect: cell.soc < 15"):                                           "write 15%",
		script("let: {before: cell.soc}", "expect: abs(cell.soc - before) < 5"):   "write 5%",
		script("expect: left.command > 50%"):                                      "left.command is not a share",
		script("wait: 1s") + "thresholds: [cell.soc.max <= 100]":                  "write 100%",
		script("wait: 1s") + "thresholds: [frames_sent > 99%]":                    "frames_sent is not a share",
		script("wait: 1s") + "thresholds: [acknowledged >= 0.99]":                 "write 99%",
		script("wait: 1s") + "thresholds: [acknowledged / robots * 100 >= 99%]":   "is not a share",
		script("wait: 1s") + "thresholds: [100 * acknowledged / robots >= 99%]":   "is not a share",
		script("wait: 1s") + "never: [frame: {type: SENSE, dir: to_board}]":       "SENSE only travels to_host",
		script("send: CMD_STOP", "expect: {no_frame: CMD_STOP, dir: to_host}"):    "CMD_STOP only travels to_board",
		script("wait: 10ms") + "chaos: {during: 60s, " + reboots + "}":            "the run lasts 10ms at the most",
		script("wait: 1s") + "duration: 2s\nchaos: {during: 3s, " + reboots + "}": "the run lasts 2s at the most",
	} {
		if _, err := scenario.Load("test.yaml", []byte(text), scenario.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q for\n%s", err, want, text)
		}
	}
}

func TestChaosInWhichNothingFiresIsNoPass(t *testing.T) {
	for _, text := range []string{
		script("wait: 3s") + "chaos: {during: 1s, faults: [{on: usb, do: drop, type: EVENT}]}",
		script("expect: {that: acknowledged, within: 1h}") + "chaos: {during: 1h, faults: [{on: head, do: reboot}]}",
	} {
		if result := play(t, text); result.Status != scenario.Skipped || result.Reason != scenario.NoChaosFired {
			t.Errorf("%s: %s\n%s", result.Status, result.Reason, text)
		}
	}
}

func TestEachRobotOfAFleetHasItsOwnTimings(t *testing.T) {
	mustPass(t, script(
		"fault: {on: usb, do: delay, by: 303ms, dir: to_host, robots: isaac-0}",
		"fault: {on: usb, do: delay, by: 13ms, dir: to_host, robots: isaac-1}",
		"let: {sent: time}",
		"send: CAL_GET",
		"expect: {frame: CAL_DATA}",
		"let: {took: time - sent}",
		"expect: {that: time > sent + 500ms, within: 1s}",
		"expect: {that: abs(took - 303ms) < 0.001, robots: isaac-0}",
		"expect: {that: abs(took - 13ms) < 0.001, robots: isaac-1}",
		// This one marks the start of an action, and so is the same for both.
		"send: CAL_GET",
		"expect: {frame: CAL_DATA}",
		"let: {sent: time}",
		"press: b",
		"expect: time == sent",
	)+"count: 2")
}

func TestWatchingARobotLeavesTheScenariosChecksInPlace(t *testing.T) {
	for _, rule := range []string{"never: [frame: {type: PING, dir: to_board}]", "never: [time > 0.5]"} {
		s, frames, changes := load(t, script("wait: 1s")+rule), 0, 0
		result := simulate(t, s, s.Plan(1), scenario.Simulation{Configure: func(_ int, config *sim.Config) {
			config.OnFrame = func(sim.Traffic) { frames++ }
			config.Observe(sim.Observer{Change: func() { changes++ }})
		}})
		if result.Status != scenario.Failed || frames == 0 || changes == 0 {
			t.Errorf("%s: %s, after %d frames and %d changes", rule, result.Status, frames, changes)
		}
	}
}

// dyingHostStage holds one robot, whose host acknowledges it and then pings for two seconds.
type dyingHostStage struct{ robot *sim.Robot }

func (s dyingHostStage) send(m protocol.Message) {
	frame, _ := protocol.DefaultProfile().Append(nil, 0, m)
	s.robot.Input(s.Now(), 0, frame)
}

func (s dyingHostStage) Now() time.Duration   { return s.robot.Now() }
func (s dyingHostStage) Do(_ int, act func()) { act() }

func (s dyingHostStage) Advance(time.Duration, bool) error {
	if s.Now() == 0 {
		_ = s.robot.Apply(sim.Input{Kind: sim.LinkUp}) // it cannot be refused
		s.send(&protocol.HelloAck{ProtoVer: protocol.Version})
	} else if s.Now() <= 2*time.Second {
		s.send(&protocol.Ping{})
	}
	s.robot.Advance(s.Now() + protocol.PingInterval)
	return nil
}

func (s dyingHostStage) Totals() *metrics.Totals {
	totals := new(metrics.Totals)
	s.robot.AddTo(totals)
	return totals
}

func TestAHostThatFallsSilentFailsTheRun(t *testing.T) {
	for text, want := range map[string]scenario.Status{
		script("wait: 2s"):  scenario.Passed,
		script("wait: 10s"): scenario.Failed,
		script("wait: 10s") + "thresholds: [acknowledged == robots]":                                    scenario.Failed,
		script("wait: 10s") + "thresholds: [silent <= 100%]":                                            scenario.Passed,
		script("wait: 2s", "exec: stop", "wait: 8s"):                                                    scenario.Passed,
		script("wait: 10s") + "faults: [{on: usb, do: delay, by: 5ms}, {on: usb, do: drop, type: ENC}]": scenario.Failed,
		script("wait: 2s", "fault: {on: usb, do: drop, for: 1s}"):                                       scenario.Failed,
		script("wait: 2s", "fault: {on: usb, do: drop, for: 3s}") + "duration: 3s":                      scenario.Failed,
		script("wait: 2s", "fault: {on: usb, do: drop}", "wait: 8s"):                                    scenario.Passed,
		script("wait: 2s", "host: kill", "wait: 1min"):                                                  scenario.Passed,
		script("wait: 2s", "host: restart", "wait: 3s", "exec: other"):                                  scenario.Failed,
		script("wait: 2s", "fault: {on: usb, do: drop, for: 1s}", "exec: other", "wait: 10s"):           scenario.Failed,
		script("wait: 2s", "host: restart", "host: kill", "exec: other", "wait: 1min"):                  scenario.Passed,
		script("wait: 2s", "host: restart"):                                                             scenario.Failed,
		script("wait: 1s", "exec: start", "wait: 10s"):                                                  scenario.Failed,
	} {
		run, robot := withOutsideHost(t, text)
		result := run.Play(dyingHostStage{robot}, &programs{})
		if result.Status != want || want == scenario.Failed && !strings.Contains(result.Failure.Actual, "nothing since 2.000 s") {
			t.Errorf("%s: %v\n%s", result.Status, result.Failure, text)
		}
	}
}

// deafStage is a dyingHostStage whose host never opens its port.
type deafStage struct{ dyingHostStage }

func (s deafStage) Advance(to time.Duration, _ bool) error {
	s.robot.Advance(to)
	return nil
}

func TestAHostThatNeverTakesPartFailsTheRun(t *testing.T) {
	run, robot := withOutsideHost(t, "{body: isaac, start: boot, duration: 3s, never: [mode == teleop]}")
	if result := run.Play(deafStage{dyingHostStage{robot}}, &programs{}); result.Failure == nil || !strings.Contains(result.Failure.Actual, "sent nothing") {
		t.Errorf("%s: %v", result.Status, result.Failure)
	}
}

func withOutsideHost(t *testing.T, text string) (*scenario.Run, *sim.Robot) {
	s, err := scenario.Load("test.yaml", []byte(text), scenario.Options{Host: scenario.HostCommand})
	if err != nil {
		t.Fatal(err)
	}
	run := s.NewRun(s.Plan(1))
	robot, err := sim.New(run.Configs()[0])
	if err != nil {
		t.Fatal(err)
	}
	run.Prepare(0, robot)
	return run, robot
}

func TestAThresholdOnSilenceWaitsForTheHostToComeBack(t *testing.T) {
	run, robot := withOutsideHost(t, script("wait: 2s", "fault: {on: usb, do: drop, for: 1s}")+"thresholds: [silent == 0]")
	if result := run.Play(dyingHostStage{robot}, &programs{}); result.Failure == nil || result.Failure.Actual != "silent = 1" {
		t.Errorf("%s: %v", result.Status, result.Failure)
	}
}
