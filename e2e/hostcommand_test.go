//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// startScenario starts a test of one scenario. flags come after its path.
func startScenario(t *testing.T, scenario string, flags ...string) *process {
	t.Helper()
	return startTest(t, folderWith(t, "it.yaml", scenario), append([]string{"it.yaml"}, flags...)...)
}

// awaitFile waits for a step to have made a file.
func (p *process) awaitFile(name string) {
	p.t.Helper()
	transporttest.Await(p.t, name, func() bool {
		_, err := os.Stat(filepath.Join(p.Dir, name))
		return err == nil
	})
}

func TestAHostThatEndsUnaskedFailsTheRun(t *testing.T) {
	t.Parallel()
	for _, status := range []string{"0", "9"} {
		failure := startScenario(t, "{body: isaac, steps: [exec: touch go, wait: 1 min]}", "--", "sh", "-c",
			"testhost --port {pty} & until [ -e go ]; do sleep 0.05; done; echo goodbye >&2; exit "+status).runs(1)[0].Failure
		if failure.Actual != "the host ended by itself: exit status "+status || !strings.Contains(fmt.Sprint(failure.HostOutput), "goodbye") {
			t.Errorf("%+v", failure)
		}
	}
}

func TestNoProcessIsLeftBehind(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux are daemons found")
	}
	// Each of them notes its process id. The last ignores SIGTERM.
	const family = `sleep 100 & echo $! >> pids; setsid sleep 100 & echo $! >> pids; (trap "" TERM; exec sleep 100) & echo $! >> pids; `
	for name, signal := range map[string]os.Signal{"the end": nil, "SIGINT": syscall.SIGINT, "SIGTERM": syscall.SIGTERM} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			steps, status := "exec: '"+family+"touch started'", 0
			if signal != nil {
				steps, status = steps+", wait: 1 min", 1
			}
			p := startScenario(t, "{body: isaac, steps: ["+steps+"]}", "--", "sh", "-c", family+"echo $$ >> pids; echo {ready} > ready; exec testhost --port {pty}")
			p.awaitFile("started")
			if signal != nil {
				p.signal(signal)
			}
			p.wantExit(status)
			pids := strings.Fields(string(p.file("pids")))
			if _, err := os.Stat(strings.TrimSpace(string(p.file("ready")))); err == nil || len(pids) != 7 {
				t.Errorf("the temporary files remain, or %v are not all", pids)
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

func TestAHostUnderAWrapperHasTimeToTidyUp(t *testing.T) {
	t.Parallel()
	const host = `(trap "sleep 0.1; touch tidy; exit" TERM; testhost --port {pty} & wait) & wait`
	p := startScenario(t, "{body: isaac, duration: 1ms}", "--", "sh", "-c", host)
	p.runs(0)
	p.file("tidy")
}

func TestStepsControlAndReadTheHost(t *testing.T) {
	t.Parallel()
	startScenario(t, `
body: isaac.yaml
steps:
  - expect: {host_output: "/^run 1$/", within: 20s}
  - exec: "`+askForTeleop+`"
  - expect: {that: mode == teleop, within: 20s}
  - host: pause
  - wait: 1s
  - expect: {no_frame: PING, for: 600ms}
  - expect: {that: connected and safety_stops > 0}
  - host: resume
  - expect: {frame: PING, within: 20s}
  - host: kill
  - expect: {that: not connected, within: 20s}
  - wait: 100ms
  - host: start
  - expect: {host_output: run 2, within: 20s}
  - expect: {host_output: 1 robots online, within: 20s}
  - host: restart
  - expect: {host_output: run 3, within: 20s}
  - expect: {that: reconnects == 2 and acknowledged, within: 20s}
  - host: pause
`, "--", "sh", "-c", "echo >> runs; echo run $(wc -l < runs); exec testhost --port {pty}").runs(0)
}

func TestStepsThatCannotBeMetFail(t *testing.T) {
	t.Parallel()
	for steps, actual := range map[string]string{
		"host: start":             "already running",
		"host: kill, host: pause": "not running",
		"expect: {host_output: online, within: 20s}, expect: {host_output: online, within: 100ms}": "it did not",
		"{exec: [sleep, 100], within: 100ms}":                                                      "still running after 100ms",
		"exec: [./absent]":                                                                         "cannot start ./absent",
		"exec: 'echo {tcp}'":                                                                       "{tcp} has no value",
	} {
		failure := startScenario(t, "{body: isaac, steps: ["+steps+"]}", "--", "testhost", "--port", "{pty}").runs(1)[0].Failure
		if !strings.Contains(failure.Actual, actual) {
			t.Errorf("%s: %+v", steps, failure)
		}
	}
}

func TestPlaceholdersAndVariablesSayWhereTheRobotsAre(t *testing.T) {
	t.Parallel()
	folder := folderWith(t, "real body.yaml", "boards: [{id: b, transport: [usb-serial, wifi-mqtt]}]", "sim.yaml", "extends: real body.yaml",
		"profile.yaml", "stream_hz: 10", "it.yaml", `
body: sim.yaml
count: 2
start: boot
steps:
  - expect: {host_output: done, within: 20s}
  - exec: test -f {body} && echo {robot} $ISAAC_SIM_TCP >> each
`)
	args := []string{"it.yaml", "--profile", "profile.yaml", "--", "sh", "-c",
		`printf '%s\n' "$@" > arguments; env > variables; cp "$ISAAC_SIM_READY" ready; echo done; exec sleep 100`, "host"}
	names := []string{"robot", "robot_id", "body_hash", "body", "pty", "tcp", "mqtt", "mqtt_host", "mqtt_port", "profile"}
	for _, name := range names {
		args = append(args, "--"+name+"={"+name+"}")
	}
	p := startTest(t, folder, append(args, "${pty}{other}")...)
	p.runs(0)
	var ready fleet.Ready
	if err := json.Unmarshal(p.file("ready"), &ready); err != nil {
		t.Fatal(err)
	}
	first, second, want := ready.Robots[0], ready.Robots[1], ""
	folder = transporttest.Must(filepath.EvalSymlinks(folder))(t)
	for i, value := range []string{
		first.Name, first.RobotID, first.BodyHash, folder + "/real body.yaml", first.PTY, first.TCP,
		ready.Broker, "127.0.0.1", strings.TrimPrefix(ready.Broker, "tcp://127.0.0.1:"), folder + "/profile.yaml",
	} {
		want += "--" + names[i] + "=" + value + "\n"
		if variable := "ISAAC_SIM_" + strings.ToUpper(names[i]) + "=" + value + "\n"; !strings.Contains(string(p.file("variables")), variable) {
			t.Errorf("the host lacks %s", variable)
		}
	}
	want += fmt.Sprintln("${pty}{other}") + fmt.Sprintln(first.Name, first.TCP) + fmt.Sprintln(second.Name, second.TCP)
	if got := string(p.file("arguments")) + string(p.file("each")); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAStalledSimulatorDoesNotBlameTheHost(t *testing.T) {
	t.Parallel()
	// The step stalls the simulator, which is its parent, for longer than it may itself take.
	const stall = "{body: isaac, steps: [{exec: 'kill -STOP $PPID; sleep 1; kill -CONT $PPID; false', within: 800ms}]}"
	p := startScenario(t, stall, "--max-lag", "500ms", "--junit", "junit.xml", "--", "testhost", "--port", "{pty}")
	if run := p.runs(3)[0]; run.Status != scenario.Void || !strings.Contains(string(p.file("junit.xml")), `failures="0" errors="1"`) {
		t.Errorf("%+v, and in JUnit %s", run, p.file("junit.xml"))
	}
	p.await(`(?s)^VOID.*proves nothing about the host.*0 passed, 0 failed, 1 void`)
}

func TestTheExamplesPassAsTheyTellUsToRunThem(t *testing.T) {
	t.Parallel()
	for _, path := range transporttest.Must(filepath.Glob("../examples/*.yaml"))(t) {
		_, rest, _ := strings.Cut(string(transporttest.Must(os.ReadFile(path))(t)), "#   isaac-sim test ")
		line, _, _ := strings.Cut(rest, "\n")
		command := exec.Command("sh", "-c", "isaac-sim test --max-lag 60s "+line)
		command.Dir = ".."
		start(t, command).wantExit(0)
	}
}
