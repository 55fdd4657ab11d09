//go:build unix

package e2e

import (
	"net/http"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

func TestAChaosRunThatFailsAndThenPassesIsFlaky(t *testing.T) {
	t.Parallel()
	const crashesOnce = "mkdir ran 2>/dev/null || exec testhost --port {pty}; echo last words; kill -SEGV $$"
	p := startTest(t, folderWith(t, "chaos.yaml", liveChaos), "chaos.yaml", "--junit", "junit.xml", "--", "sh", "-c", crashesOnce)
	run := p.runs(1)[0]
	if run.Status != scenario.Flaky || run.Failure == nil || !strings.Contains(run.Failure.Actual, "segmentation fault") {
		t.Errorf("%+v", run)
	}
	p.await(`(?s)FLAKY .*segmentation fault.*last words.*0 passed, 0 failed, 1 flaky`)
	if junit := string(p.file("junit.xml")); !strings.Contains(junit, `<failure message="flaky: `) || !strings.Contains(junit, "last words") {
		t.Error(junit)
	}
}

func TestChaosThatFiresInNoRunFailsItsFile(t *testing.T) {
	t.Parallel()
	const idle = "{body: isaac, duration: 1s, chaos: {runs: 3, faults: [{on: usb, do: drop, type: EVENT}]}}"
	p := startTest(t, folderWith(t, "idle.yaml", idle, "good.yaml", "{body: isaac, duration: 1s}"), "good.yaml", "idle.yaml")
	p.runs(1)
	p.await(`(?s)FAIL  idle.yaml.*a fault to fire in some run.*1 passed, 1 failed, 2 skipped`)
}

func TestAStoppedTestWritesTheResultsThatItHas(t *testing.T) {
	t.Parallel()
	folder := folderWith(t, "a.yaml", "{body: isaac, duration: 1s}", "b.yaml", "{body: isaac, duration: 300d}", "c.yaml", "{body: isaac, duration: 1s}")
	p := startTest(t, folder, ".", "--jobs", "1", "--junit", "junit.xml")
	p.await(`ok .*a.yaml`)
	p.signal(syscall.SIGTERM)
	runs := p.runs(1)
	if len(runs) != 3 || runs[0].Status != scenario.Passed || runs[1].Status != scenario.Interrupted || runs[2].Status != scenario.Interrupted {
		t.Errorf("%+v", runs)
	}
	if junit := string(p.file("junit.xml")); !strings.Contains(junit, `tests="3" failures="0" errors="2"`) {
		t.Error(junit)
	}
}

func TestOnlyAJudgedRunIsInterruptedByCtrlC(t *testing.T) {
	t.Parallel()
	for flags, want := range map[string]string{
		"--duration 1h --report report.json":           "before its --duration",
		"--count 2 --ramp 1/1min --report report.json": "before its ramp",
		"--duration 1h --count 2 --ramp 1/1min":        "",
		"--report report.json":                         "",
	} {
		sim, _ := simulator(t, append(strings.Fields(flags), "--body", "isaac", "--max-lag", "1m", "--broker", ":0")...)
		if want == "" {
			sim.interrupt(0)
			continue
		}
		sim.interrupt(1)
		sim.await("INTERRUPTED .*" + want)
		if status := sim.report("report.json").Status(); status != scenario.Interrupted {
			t.Errorf("with %s, the report says %s", flags, status)
		}
	}
}

func TestAKilledHostFailsAJudgedRun(t *testing.T) {
	t.Parallel()
	sim, ready := simulator(t, append(patientFleet,
		"--count", "3", "--broker", ":0", "--await-host", "--threshold", "acknowledged == robots", "--report", "report.json")...)
	host := start(t, exec.Command("isaac-sim", "host", "--mqtt", ready.Broker))
	sim.await(`3/3 connected, 3 acknowledged \|`)
	host.signal(syscall.SIGKILL)
	sim.await(`3 acknowledged, 3 silent`)
	sim.interrupt(1)
	sim.await(`(?s)pinging 3 of them, and has fallen silent.*ok +acknowledged == robots.*FAIL +silent == 0`)
	for threshold, status := range map[string]int{"robots == 3": 1, "silent == 100%": 0} {
		startIn(t, sim.Dir, "isaac-sim", "report", "report.json", "--threshold", threshold).wantExit(status)
	}
}

func TestAJudgedRunThatIsLeftPausedIsInterrupted(t *testing.T) {
	t.Parallel()
	sim, ready := simulator(t, append(patientFleet, "--broker", ":0", "--http", ":0", "--duration", "8s", "--threshold", "robots == 1")...)
	transporttest.Must(http.Post(ready.HTTP+"/api/pause", "", nil))(t).Body.Close()
	sim.wantExit(1)
	sim.await("INTERRUPTED +it was left paused")
}
