package run_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/console/logbook"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/internal/run"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/run/peripherals"
	"github.com/isaac-tools/isaac-sim/internal/run/voice"
	"github.com/isaac-tools/isaac-sim/internal/testrun"
	"github.com/isaac-tools/isaac-sim/internal/transport/broker"
	"github.com/isaac-tools/isaac-sim/internal/transport/mqttclient"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// supervised returns the options of a run of isaac.yaml on the virtual clock, against beHost.
func supervised(t testing.TB, text string, openEnded bool, quirks ...string) (run.Options, testrun.Loaded) {
	t.Helper()
	return supervisedOn(t, fleet.Transports{}, text, openEnded, quirks...)
}

func supervisedOn(t testing.TB, flags fleet.Transports, text string, openEnded bool, quirks ...string) (run.Options, testrun.Loaded) {
	t.Helper()
	if err := run.CheckVirtual(fleet.Transports{}, peripherals.Options{}); err != nil {
		t.Skip(err)
	}
	command := append([]string{transporttest.Must(os.Executable())(t), hostFlag, "{pty}"}, quirks...)
	source := testrun.Source{Path: "test.yaml", Text: []byte("body: isaac.yaml\n" + text)}
	wanted := scenario.Options{Host: scenario.HostCommand, Clock: scenario.VirtualClock, OpenEnded: openEnded}
	loaded := transporttest.Must(testrun.Load(source, wanted, flags, command))(t)
	return run.Options{Scenario: loaded.Scenario, Plan: loaded.Plan(1), Commands: run.Commands{Host: command}, Transports: loaded.Transports}, loaded
}

func start(t testing.TB, options run.Options) *run.Run {
	t.Helper()
	r := transporttest.Must(run.New(options))(t)
	t.Cleanup(func() { _ = r.Close() })
	if err := r.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	return r
}

// playBatch plays a scenario as `test` does, and returns its outcome with its text.
func playBatch(t *testing.T, text string, quirks ...string) (outcome report.Outcome, shown string) {
	t.Helper()
	options, loaded := supervised(t, text, false, quirks...)
	batch := testrun.Batch{Scenarios: []testrun.Loaded{loaded}, Jobs: 1, Commands: options.Commands, Reproduce: func(string, uint64) string { return "" }}
	if err := batch.Run(t.Context(), func(outcomes []report.Outcome) { outcome = outcomes[0] }); err != nil {
		t.Fatal(err)
	}
	return outcome, report.Text([]report.Outcome{outcome})
}

func TestHostStepsAndProgramsKeepToTheVirtualClock(t *testing.T) {
	for name, c := range map[string]struct{ quirk, steps, want string }{
		"pause": {"", `[{wait: 1s}, {host: pause}, {expect: {that: left.command == 0, within: 510ms}}, {host: resume}, {expect: {frame: {type: PING, dir: to_board}}}]`, "ok "},
		"kill":  {"", `[{wait: 1s}, {host: kill}, {expect: not usb.connected}, {host: start}, {expect: {that: usb.acknowledged, within: 3s}}]`, "ok "},
		"grace": {"stubborn", `[{wait: 1s}, {let: {t: time}}, {host: restart}, {expect: time - t > 1.99 and time - t < 2.01}, {expect: {host_output: year}}]`, "ok "},
		"exec":  {"", `[{exec: [sleep, "20"]}, {expect: time >= 20 and time < 20.1}]`, "ok "},
		"limit": {"", `[{exec: [sleep, "600"], within: 5s}]`, "still running after 5s"},
		"exit":  {"exit", `[{wait: 1min}]`, "at         2.000 s"},
		"eager": {"eager", `[{wait: 260ms}, {expect: {frame: PONG, count: ">= 20", for: 20ms}}]`, "ok "},
	} {
		t.Run(name, func(t *testing.T) {
			if _, shown := playBatch(t, "steps: "+c.steps, c.quirk); !strings.Contains(shown, c.want) {
				t.Error(shown)
			}
		})
	}
}

func TestALongBurstFailsARunUnlessAThresholdJudgesIt(t *testing.T) {
	const script = "steps: [{wait: 3s}]\n"
	if outcome, shown := playBatch(t, script, "think"); outcome.Status != scenario.Failed || !strings.Contains(shown, "from a safety stop") {
		t.Error(shown)
	}
	if outcome, shown := playBatch(t, script+"thresholds: [cpu_burst_ms.max > 500]", "think"); outcome.Status != scenario.Passed {
		t.Error(shown)
	}
}

func TestAFailureIsPlayedAgainAndCompared(t *testing.T) {
	expecting := func(power string) string { return "steps: [{wait: 1s}, {expect: left.command == " + power + "}]" }
	if outcome, shown := playBatch(t, expecting("1")); outcome.Status != scenario.Failed || !outcome.Rerun.Repeatable {
		t.Error(shown)
	}
	outcome, shown := playBatch(t, expecting("500"), "weak-once", filepath.Join(t.TempDir(), "mark"))
	if d := outcome.Rerun.Difference; outcome.Status != scenario.Flaky || d == nil || !strings.Contains(d.First, "400") || !strings.Contains(d.Second, "500") {
		t.Error(shown)
	}
}

func TestAWaitOnAnOutsideServerIsReported(t *testing.T) {
	server := transporttest.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer server.Close()
	options, _ := supervised(t, "steps: [{wait: 3s}]", false, "ask", server.Addr().String())
	// The server answers once the robot's clock shows that the host has waited.
	waited := make(chan struct{}, 1)
	options.Observe = func(config *sim.Config) {
		config.Observe(sim.Observer{Frame: func(traffic sim.Traffic) {
			if traffic.At > 2050*time.Millisecond && len(waited) == 0 {
				waited <- struct{}{}
			}
		}})
	}
	go func() {
		if conn, err := server.Accept(); err == nil {
			<-waited
			_, _ = conn.Write([]byte{1})
			conn.Close()
		}
	}()
	r := start(t, options)
	if outcome := transporttest.Must(r.Play())(t); outcome.Paced == nil || outcome.Paced.Seconds < 0.04 || outcome.Paced.WaitingOn != server.Addr().String() {
		t.Errorf("paced: %v", outcome.Paced)
	}
}

func TestABrokerOutsideTheHostPacesTheRun(t *testing.T) {
	outside := transporttest.Must(broker.Start("127.0.0.1:0"))(t)
	defer outside.Close()
	flags := fleet.Transports{MQTT: transporttest.Must(mqttclient.ParseTarget(outside.URL(), ""))(t)}
	options, _ := supervisedOn(t, flags, "start: boot\nsteps: [{expect: {that: mqtt.connected, within: 1min}}, {wait: 50ms}]", false)
	outcome := transporttest.Must(start(t, options).Play())(t)
	if outcome.Status != scenario.Passed || outcome.Paced == nil || outcome.Paced.Seconds < 0.05 || !strings.HasSuffix(outside.URL(), outcome.Paced.WaitingOn) {
		t.Error(report.Text([]report.Outcome{outcome}))
	}
}

func TestTheHostsLastSecondsAreInNoResultOrRecording(t *testing.T) {
	options, _ := supervised(t, "steps: [{wait: 1s}]", true, "stubborn")
	var log bytes.Buffer
	path := filepath.Join(t.TempDir(), "frames.bin")
	options.Duration, options.Peripherals.Record, options.Log = 25*time.Second, path, logbook.New(&log)
	options.Commands.Date = time.Date(2031, 1, 1, 0, 0, 0, 0, time.UTC)
	r := start(t, options)
	transporttest.Must(r.Play())(t)
	load := transporttest.Must(r.Wait(true))(t)
	options.Log.Close()
	if load.Status() != scenario.Passed || load.Seconds != 25 || load.Acknowledged != 1 || load.Timings[metrics.CPUBurst].Count == 0 {
		t.Error(load.Text())
	}
	if r.Fleet.Now() != 27*time.Second || !strings.Contains(log.String(), "host: the year is 2031") || !strings.Contains(log.String(), "host: ignoring terminated") {
		t.Errorf("the host was killed at %v, and the log is:\n%s", r.Fleet.Now(), &log)
	}
	var last protocol.Record
	for reader := protocol.NewRecordingReader(bytes.NewReader(transporttest.Must(os.ReadFile(path))(t))); ; {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		last = transporttest.Must(record, err)(t)
	}
	if last.HostTimeMs < 24_980 || last.HostTimeMs > 25_000 {
		t.Errorf("the recording ends at %d ms", last.HostTimeMs)
	}
}

func TestAnOpenEndedRunFailsWhenItsHostExits(t *testing.T) {
	options, _ := supervised(t, "steps: [{wait: 1s}]", true, "exit")
	r := start(t, options)
	outcome := transporttest.Must(r.Play())(t)
	if load := transporttest.Must(r.Wait(false))(t); outcome.Status != scenario.Passed || load.Failure != "the host ended by itself: exit status 3" {
		t.Errorf("the scenario %s\n%s", outcome.Status, load.Text())
	}
}

func TestAPauseFreezesTheHostWhileOthersStillChangeTheFleet(t *testing.T) {
	options, _ := supervised(t, "steps: [{wait: 1s}]", true)
	r := start(t, options)
	transporttest.Must(r.Play())(t)
	go func() {
		defer r.Stop()
		clock, first := r.Fleet.Clock(), r.Fleet.First()[0]
		received := func() (count uint64) {
			first.Do(func(robot *sim.Robot) { count = robot.Metrics().Counters[metrics.Received] })
			return count
		}
		clock.Step(context.Background(), 0)
		paused, before := clock.Now(), received()
		added, err := r.Fleet.Add(options.Scenario.Roster().Sibling(first.Config, 1))
		clock.Step(context.Background(), 10*time.Second)
		if pings := received() - before; err != nil || clock.Now() != paused+10*time.Second || pings != 40 {
			t.Errorf("a step of 10 s went from %v to %v, with %d PINGs; error %v", paused, clock.Now(), pings, err)
			return
		}
		clock.Resume()
		if err := r.Fleet.Remove(added); err != nil {
			t.Error(err)
		}
	}()
	if load := transporttest.Must(r.Wait(false))(t); load.Counters[metrics.SafetyStops] != 0 || load.Robots != 1 {
		t.Error(load.Text())
	}
}

func TestStoredStateTakesNoVirtualTime(t *testing.T) {
	options, _ := supervised(t, "steps: [{wait: 1s}]", false)
	folder := t.TempDir()
	options.Peripherals.StateDir = folder
	var storedAt []time.Duration
	options.Observe = func(config *sim.Config) {
		config.Observe(sim.Observer{Input: func(in sim.Input) {
			if in.Kind == sim.Stored {
				storedAt = append(storedAt, in.At)
			}
		}})
	}
	transporttest.Must(start(t, options).Play())(t)
	// The board stores its new identity as it boots.
	if files, _ := filepath.Glob(filepath.Join(folder, "*.state")); len(files) != 1 || len(storedAt) != 1 || storedAt[0] != 0 {
		t.Errorf("it stored %q, at %v", files, storedAt)
	}
}

func TestWhatCannotBeTrueOnTheVirtualClockIsRefused(t *testing.T) {
	for cause, err := range map[string]error{
		"BLE":     run.CheckVirtual(fleet.Transports{BLE: true}, peripherals.Options{}),
		"--voice": run.CheckVirtual(fleet.Transports{PTY: true}, peripherals.Options{Voice: new(voice.Options)}),
	} {
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.HasSuffix(err.Error(), "use --clock real") {
			t.Errorf("%s: %v", cause, err)
		}
	}
}

func TestRulesAloneHoldUntilAnOpenEndedRunIsStopped(t *testing.T) {
	options, _ := supervised(t, "always: [cell.soc > 1%]", true)
	r := start(t, options)
	go func() {
		r.Fleet.Clock().Step(context.Background(), time.Second)
		r.Stop()
	}()
	if outcome := transporttest.Must(r.Play())(t); outcome.Status != scenario.Passed {
		t.Error(report.Text([]report.Outcome{outcome}))
	}
}

// BenchmarkSupervisedCycle is one 20 ms cycle of a robot and its host, while a step watches closely.
func BenchmarkSupervisedCycle(b *testing.B) {
	options, _ := supervised(b, fmt.Sprintf("steps: [{expect: {that: usb.acknowledged, for: %v}}]", time.Duration(b.N)*20*time.Millisecond), false)
	r := start(b, options)
	b.ReportAllocs()
	b.ResetTimer()
	if outcome := transporttest.Must(r.Play())(b); outcome.Status != scenario.Passed {
		b.Error(outcome.Failure)
	}
}
