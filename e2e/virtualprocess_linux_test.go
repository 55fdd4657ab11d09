package e2e

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/dev/bench/hosts"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// under returns a host's arguments with a shell line before its command, which the line runs as "$@".
func under(line string, arguments []string) []string {
	return slices.Insert(arguments, slices.Index(arguments, "--")+1, "sh", "-c", line, "host")
}

func textOf(t *testing.T, path string) string {
	t.Helper()
	return string(transporttest.Must(os.ReadFile(path))(t))
}

func TestStepsControlAHostOnVirtualTime(t *testing.T) {
	t.Parallel()
	const steps = `
body: isaac.yaml
steps:
  - expect: {host_output: "/^run 1$/", within: 1s}
  - expect: {that: left.command > 0, within: 500ms}
  - host: pause
  - expect: {no_frame: PING, for: 2s}
  - expect: connected and safety_stops == 1
  - host: resume
  - expect: {that: left.command > 0, within: 300ms}
  - host: kill
  - expect: {that: not connected, within: 20ms}
  - wait: 1s
  - host: start
  - expect: {host_output: run 2, within: 20ms}
  - expect: {that: acknowledged and left.command > 0, within: 500ms}
  - host: restart
  - expect: {host_output: run 3, within: 2s}
  - expect: {that: reconnects == 2 and acknowledged, within: 500ms}
  - host: pause
`
	arguments := under(`echo >> runs; echo run $(wc -l < runs); exec "$@"`, argumentsOf(t, hosts.Asyncio))
	recordVirtual(t, steps, arguments).wantSame(t, "run 2", recordVirtual(t, steps, arguments))
}

func TestExecStepsShareTheVirtualClock(t *testing.T) {
	t.Parallel()
	const steps = `
body: isaac.yaml
steps:
  - let: {began: time}
  - exec: date +%s > dates
  - expect: time - began < 5ms
  - {exec: sleep 5; echo $ISAAC_SIM_ROBOT > name, within: 6s}
  - expect: 4.99s < time - began < 5.02s
  - exec: date +%s >> dates; test $(cat name) = {robot}
  - exec: test $(($(tail -1 dates) - $(head -1 dates))) = 5
thresholds: [safety_stops == 0]
`
	startVirtual(t, steps, argumentsOf(t, hosts.Asyncio)).runs(0)
}

func TestFailuresOfProcessesAreReportedOnVirtualTime(t *testing.T) {
	t.Parallel()
	arguments := under(`"$@" & sleep 3; echo goodbye >&2; exit 9`, argumentsOf(t, hosts.Asyncio))
	for steps, actual := range map[string]string{
		"wait: 1 min":                      "the host ended by itself: exit status 9",
		"host: start":                      "already running",
		"host: kill, host: pause":          "not running",
		"{exec: [sleep, 100], within: 1s}": "still running after 1s",
		"exec: exit 7":                     "exit status 7",
		"exec: [./absent]":                 "cannot start ./absent",
	} {
		if failure := startVirtual(t, "{body: isaac, steps: ["+steps+"]}", arguments).runs(1)[0].Failure; !strings.Contains(failure.Actual, actual) {
			t.Errorf("%s: %+v", steps, failure)
		}
	}
}

func TestASupervisedHostEndsWithTheSimulator(t *testing.T) {
	t.Parallel()
	// Each of them notes its process id. One leaves the group and clears its environment, and one ignores SIGTERM.
	const family = `env -i setsid sleep 1d & echo $! >> pids; (trap "" TERM; exec sleep 1d) & echo $! >> pids; echo $$ >> pids; exec "$@"`
	for name, signal := range map[string]os.Signal{"the end": nil, "SIGINT": syscall.SIGINT, "SIGKILL": syscall.SIGKILL} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			steps := "exec: touch started"
			if signal != nil {
				steps += ", wait: 10h"
			}
			p := startVirtual(t, "{body: isaac, steps: ["+steps+"]}", under(family, argumentsOf(t, hosts.Asyncio)))
			p.awaitFile("started")
			if signal != nil {
				p.signal(signal)
			}
			p.wantExit(map[os.Signal]int{nil: 0, syscall.SIGINT: 1, syscall.SIGKILL: -1}[signal])
			pids := strings.Fields(string(p.file("pids")))
			if len(pids) != 3 {
				t.Errorf("%v are not all", pids)
			}
			for _, pid := range pids {
				transporttest.Await(t, "the end of process "+pid, func() bool {
					command, _ := os.ReadFile("/proc/" + pid + "/cmdline") // a zombie has none
					return len(command) == 0
				})
			}
		})
	}
}

// startRun starts `isaac-sim run` with a host.
func startRun(t *testing.T, host []string, flags ...string) *process {
	t.Helper()
	return startIn(t, t.TempDir(), "isaac-sim", slices.Concat([]string{"run"}, patientFleet, flags, host)...)
}

func TestRunStartsAHostOnEitherClock(t *testing.T) {
	t.Parallel()
	for _, clock := range []string{"real", "virtual"} {
		t.Run(clock, func(t *testing.T) {
			t.Parallel()
			if clock == "virtual" {
				needVirtualClock(t)
			}
			p := startRun(t, under(`echo $$ > pid; exec "$@"`, argumentsOf(t, hosts.Asyncio)), "--clock", clock)
			p.await(`(?s)HELLO acknowledged.*mode idle -> teleop`)
			p.await("HELLO from head") // the host's own output
			p.interrupt(0)
			if command, _ := os.ReadFile("/proc/" + strings.TrimSpace(string(p.file("pid"))) + "/cmdline"); len(command) > 0 {
				t.Errorf("it left %q running", command)
			}
		})
	}
}

func TestSpeedSetsThePaceAndChangesNoFrame(t *testing.T) {
	t.Parallel()
	needVirtualClock(t)
	record := func(speed string, atLeast time.Duration) recorded {
		began := time.Now()
		p := startRun(t, argumentsOf(t, hosts.Asyncio), "--clock", "virtual", "--seed", "1", "--speed", speed, "--duration", "10s", "--record", "frames.bin")
		p.wantExit(0)
		// Load can only make it longer.
		if took := time.Since(began); took < atLeast {
			t.Errorf("10 s at speed %s took %v", speed, took)
		}
		return recorded{files: map[string][]byte{"frames.bin": p.file("frames.bin")}}
	}
	fastest := record("max", 0)
	if pings := framesIn(t, fastest.files["frames.bin"])[idPing]; pings < 39 || pings > 41 {
		t.Errorf("%d PINGs came in 10 s", pings)
	}
	fastest.wantSame(t, "the run at speed 5", record("5", 1900*time.Millisecond))
}

func TestPauseAndStepFreezeTheHostWithTheRobot(t *testing.T) {
	t.Parallel()
	needVirtualClock(t)
	// Beside the host, a loop adds a line to a file every 100 ms.
	host := under(`while sleep 0.1; do echo >> ticks; done & exec "$@"`, argumentsOf(t, hosts.Asyncio))
	p := startRun(t, host, "--clock", "virtual", "--http", ":0")
	p.await("mode idle -> teleop")
	p.awaitFile("ticks")
	address := p.await(`http://([\d.:]+)`)[0]
	ctl := func(words ...string) string {
		command := startIn(t, p.Dir, "isaac-sim", append([]string{"ctl", "--http", address}, words...)...)
		command.wantExit(0)
		return strings.TrimSpace(command.text())
	}
	ticks := func() int { return len(p.file("ticks")) }

	ctl("pause")
	pausedAt := ticks()
	time.Sleep(time.Second) // long enough for ten ticks, or a safety stop
	if ticks() != pausedAt {
		t.Errorf("the host ticked %d times in the pause", ticks()-pausedAt)
	}
	ctl("step", "1s")
	if ticks() != pausedAt+10 {
		t.Errorf("the host ticked %d times in a step of 1 s", ticks()-pausedAt)
	}
	ctl("resume")
	transporttest.Await(t, "more ticks", func() bool { return ticks() > pausedAt+15 })
	if stops := ctl("get", "safety_stops"); stops != "0" {
		t.Errorf("%s safety stops", stops)
	}
	p.interrupt(0)
}
