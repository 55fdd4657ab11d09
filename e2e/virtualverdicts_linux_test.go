package e2e

import (
	"context"
	"net"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/dev/bench/hosts"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/internal/transport/netaddr"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// driveFor3s outlasts what the awkward hosts do after a second.
const driveFor3s = `
body: isaac.yaml
steps:
  - expect: {that: left.command > 0, within: 500ms, for: 3s}
`

func TestABurstThatWouldCauseASafetyStopFailsTheRun(t *testing.T) {
	t.Parallel()
	run := startVirtual(t, driveFor3s, argumentsOf(t, hosts.Awkward("Computes"), "1")).runs(1)[0]
	if run.Status != scenario.Failed || !strings.Contains(run.Failure.Expected, "no burst of CPU") || run.Timings["cpu_burst_ms"].Max < 950 {
		t.Errorf("%s with bursts of %+v: %+v", run.Status, run.Timings["cpu_burst_ms"], run.Failure)
	}
}

func TestABurstIsHarmlessOnlyBeforeTeleop(t *testing.T) {
	t.Parallel()
	startVirtual(t, driveFor3s, argumentsOf(t, hosts.Awkward("ComputesAtFirst"), "before")).runs(0)
	run := startVirtual(t, driveFor3s, argumentsOf(t, hosts.Awkward("ComputesAtFirst"), "after")).runs(1)[0]
	if run.Status != scenario.Failed || !strings.Contains(run.Failure.Expected, "no burst of CPU") {
		t.Errorf("%s: %+v", run.Status, run.Failure)
	}
}

func TestASlowStartIsNoFailure(t *testing.T) {
	t.Parallel()
	startVirtual(t, driveFor3s, argumentsOf(t, hosts.Awkward("StartsSlowly"), "1")).runs(0)
}

func TestThresholdsReadTheLongestBurst(t *testing.T) {
	t.Parallel()
	const thresholds = "thresholds: [cpu_burst_ms.max > 100, cpu_burst_ms.max < 100]"
	results := startVirtual(t, driveFor3s+thresholds, argumentsOf(t, hosts.Awkward("Computes"), "0.15")).runs(1)[0].Thresholds
	if len(results) != 2 || !results[0].Passed || results[1].Passed {
		t.Errorf("%+v", results)
	}
}

func TestAHostThatWaitsForAnOutsideServerIsPaced(t *testing.T) {
	t.Parallel()
	server := netaddr.Serve(transporttest.Must(netaddr.Listen("0"))(t), func(_ context.Context, conn net.Conn) {
		defer conn.Close()
		_, _ = conn.Read(make([]byte, 1))
		time.Sleep(time.Second) // left to itself, the virtual clock would pass the host's 20 s timeout meanwhile
		_, _ = conn.Write([]byte("answered"))
	})
	defer server.Close()
	_, port, _ := net.SplitHostPort(server.Addr())
	p := startVirtual(t, driveFor3s+"  - expect: {host_output: answered after}", argumentsOf(t, hosts.Awkward("AsksAServer"), port))
	p.runs(0)
	p.await(`paced.*` + server.Addr())
}

func TestABrokerOutsideTheVirtualClockPacesTheRun(t *testing.T) {
	t.Parallel()
	broker := newMosquitto(t, "allow_anonymous true")
	broker.start()
	run := startVirtual(t, driveFor3s, argumentsOf(t, hosts.Paho), "--mqtt", "tcp://"+broker.addr).runs(0)[0]
	if run.Paced == nil || run.Paced.WaitingOn != broker.addr || run.Paced.Seconds < 3 {
		t.Errorf("of %v s, it paced %v", run.Simulated, run.Paced)
	}
}

func TestAHostThatIsNotRepeatableIsCalledSo(t *testing.T) {
	t.Parallel()
	const failing = driveFor3s + "  - expect: left.command == 0"
	p := startVirtual(t, failing, argumentsOf(t, hosts.Awkward("CountsItsRuns"), "runs"))
	p.runs(1)
	// Its fifth tick, at which it sends the number, is a second after its first.
	p.await(`(?s)not repeatable.* 1\.0\d* s.*PING #\d+ t_ms=1\b.*PING #\d+ t_ms=2\b`)
	if runs := len(p.file("runs")); runs != 2 {
		t.Errorf("the host ran %d times", runs)
	}

	p = startVirtual(t, failing, argumentsOf(t, hosts.Asyncio))
	if run := p.runs(1)[0]; run.Status != scenario.Failed || strings.Contains(p.text(), "not repeatable") {
		t.Errorf("a repeatable host's failure was %s", run.Status)
	}
}

func TestAHostThatPassesItsRerunIsFlaky(t *testing.T) {
	t.Parallel()
	const secondRunOnly = "{body: isaac, steps: [expect: {frame: {type: PING, t_ms: 2}, within: 2s}]}"
	p := startVirtual(t, secondRunOnly, argumentsOf(t, hosts.Awkward("CountsItsRuns"), "runs"))
	if run := p.runs(1)[0]; run.Status != scenario.Flaky {
		t.Errorf("it was %s", run.Status)
	}
	p.await("not repeatable")
}

func TestALoopWithNoSystemCallsIsAClearError(t *testing.T) {
	t.Parallel()
	p := startVirtual(t, driveFor3s, argumentsOf(t, hosts.Awkward("Hangs")))
	<-p.exited // the simulator waits longer than wantExit does
	p.wantExit(1)
	p.await(`isaac-sim: .*endless loop; use --clock real\n`)
}

func TestBLEIsRefusedOnVirtualTime(t *testing.T) {
	t.Parallel()
	p := startVirtual(t, "{body: isaac, transport: ble, duration: 1s}", []string{"--", "touch", "started"})
	p.wantExit(2)
	p.await(`^isaac-sim: .*BLE.*--clock real.*\n$`)
	if started, _ := filepath.Glob(filepath.Join(p.Dir, "started")); started != nil {
		t.Error("the host was started")
	}
}

func TestAPlantedBugIsFoundAndShrunkAndThenFailsEveryTime(t *testing.T) {
	t.Parallel()
	// The host's bug needs a silence of 300 ms, which only the first fault brings, and then bad luck.
	const chaos = `
body: isaac.yaml
chaos:
  runs: 6
  count: 6
  during: 2s
  for: 100ms..600ms
  faults:
    - {on: usb, do: drop, dir: to_host}
    - {on: usb, do: duplicate}
    - {on: usb, do: delay, by: 30ms}
    - {on: left, do: weak}
steps:
  - wait: 3s
  - expect: {that: left.command > 0, within: 500ms}
`
	p := startVirtual(t, chaos, argumentsOf(t, hosts.Awkward("LosesHeart")))
	runs := p.runs(1)
	at := slices.IndexFunc(runs, func(run report.Run) bool { return run.Shrunk != nil })
	if at < 0 || runs[at].Status != scenario.Failed {
		t.Fatal("no failure was shrunk")
	}
	wantShrunk(t, p.Dir, runs[at], "do: drop")
	first := ""
	for run := 1; run <= 20; run++ {
		failure := paste(t, p.Dir, runs[at].Shrunk.Reproduce).await(`(?s)\n( +check .*reproduce)`)[0]
		if run == 1 {
			first = failure
		} else if failure != first {
			t.Fatalf("run %d failed with\n%s\nand the first with\n%s", run, failure, first)
		}
	}
}

// example returns a scenario of examples/virtual, which chooses the clock itself.
func example(t *testing.T, name string) string {
	t.Helper()
	needVirtualClock(t)
	return textOf(t, "../examples/virtual/"+name)
}

func TestTheDockExamplePasses(t *testing.T) {
	t.Parallel()
	if raceEnabled() {
		t.Skip("its 40 minutes take too long under the race detector")
	}
	if run := startScenario(t, example(t, "dock.yaml"), argumentsOf(t, hosts.Dock)...).runs(0)[0]; run.Simulated < 40*60 {
		t.Errorf("it lasted only %v s", run.Simulated)
	}
}

func TestTheDockExampleFailsAHostThatNeverReturns(t *testing.T) {
	t.Parallel()
	// The work before the battery is low is left out, to save time.
	early := regexp.MustCompile(`wait: 35min\n.*`).ReplaceAllString(example(t, "dock.yaml"), "set: {cell.soc: 17%}")
	failure := startScenario(t, early, argumentsOf(t, hosts.Example)...).runs(1)[0].Failure
	if !strings.Contains(failure.Expected, "chassis.docked") {
		t.Errorf("%+v", failure)
	}
}

func TestTheChaosExamplePasses(t *testing.T) {
	t.Parallel()
	for _, run := range startScenario(t, example(t, "chaos.yaml"), append([]string{"--seeds", "4"}, argumentsOf(t, hosts.Example)...)...).runs(0) {
		if run.Status != scenario.Passed {
			t.Errorf("seed %d was %s", run.Seed, run.Status)
		}
	}
}
