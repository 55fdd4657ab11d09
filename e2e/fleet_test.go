//go:build unix

package e2e

import (
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/dev/mqttsink"
	"github.com/isaac-tools/isaac-sim/internal/refhost"
	"github.com/isaac-tools/isaac-sim/internal/report/loadreport"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// patientFleet is a run that a busy machine cannot void.
var patientFleet = []string{"--body", "isaac", "--max-lag", "1m"}

func (p *process) interrupt(status int) {
	p.t.Helper()
	p.signal(syscall.SIGINT)
	p.wantExit(status)
}

func (p *process) report(name string) *loadreport.Report {
	p.t.Helper()
	return transporttest.Must(loadreport.Read(filepath.Join(p.Dir, name)))(p.t)
}

// jobArguments are those of the Kubernetes Job, for one of two shards.
func jobArguments(t *testing.T, shard string) (args []string) {
	manifest := transporttest.Must(os.ReadFile("../deploy/job.yaml"))(t)
	for _, match := range regexp.MustCompile(`(?m)^ +- (--[^#\n]+)`).FindAllStringSubmatch(string(manifest), -1) {
		if !strings.HasPrefix(match[1], "--duration") { // the test ends the run
			args = append(args, strings.Replace(strings.TrimSpace(match[1]), "$(SHARD)/4", shard+"/2", 1))
		}
	}
	return args
}

func TestTwoShardsOfTheJobMakeOneFleetOnMosquitto(t *testing.T) {
	t.Parallel()
	broker := newMosquitto(t, "allow_anonymous true")
	broker.start()
	url := "tcp://" + broker.addr
	host := start(t, exec.Command("isaac-sim", "host", "--mqtt", url, "--report", "host.json"))
	var shards []*process
	var ids, files []string
	for _, index := range []string{"0", "1"} {
		shard, ready := simulator(t, append(jobArguments(t, index), "--count", "21", "--mqtt", url, "--max-lag", "1m")...)
		for _, robot := range ready.Robots {
			ids = append(ids, robot.Name+robot.RobotID)
		}
		shards = append(shards, shard)
	}
	shards[0].await(`11/11 connected, 11 acknowledged \| \d+ of \d+ frames/s`)
	shards[1].await(`10/10 connected, 10 acknowledged`)
	for _, shard := range shards {
		shard.interrupt(0)
		files = append(files, filepath.Join(shard.Dir, "report.json"))
		if err := os.WriteFile(files[len(files)-1], []byte(shard.await(`(?m)^(\{.*)$`)[0]), 0o644); err != nil {
			t.Fatal(err)
		}
	}

	_, unsplit := simulator(t, "--body", "isaac", "--count", "21", "--broker", ":0")
	for _, robot := range unsplit.Robots {
		if !slices.Contains(ids, robot.Name+robot.RobotID) {
			t.Errorf("no shard has %s as %s", robot.Name, robot.RobotID)
		}
	}

	merge := start(t, exec.Command("isaac-sim", "report", files[0], files[1], "--report", "whole.json"))
	merge.wantExit(0)
	merge.await(`(?s)shards +2 of 2.*ok +acknowledged == robots`)
	whole, first, second := merge.report("whole.json"), shards[0].report("report.json"), shards[1].report("report.json")
	if whole.Robots != 21 || whole.Achieved() != first.Achieved()+second.Achieved() || whole.Timings[metrics.HelloAck].Summary().Count != 21 {
		t.Errorf("merged:\n%s", whole.Text())
	}
	half := start(t, exec.Command("isaac-sim", "report", files[0]))
	half.wantExit(1)
	half.await("only 1 of the 2 shards")
	twice := start(t, exec.Command("isaac-sim", "report", files[0], files[0]))
	twice.wantExit(2)
	twice.await("shard 0/2 is there twice")

	host.interrupt(0)
	var tally refhost.Tally
	if err := json.Unmarshal(transporttest.Must(os.ReadFile(filepath.Join(host.Dir, "host.json")))(t), &tally); err != nil {
		t.Fatal(err)
	}
	if tally.Robots != 21 || tally.Lost != 0 || tally.RoundTrip.Count == 0 {
		t.Errorf("the host saw %v", tally)
	}
}

func TestTheHostCountsWhatAFaultDropsAsLost(t *testing.T) {
	t.Parallel()
	scenario := filepath.Join(t.TempDir(), "lossy.yaml")
	text := "body: isaac\nsteps:\n  - wait: 200ms\n  - fault: {on: mqtt, do: drop, dir: to_host, nth: 5, burst: 7}\n  - wait: 1s\n"
	if err := os.WriteFile(scenario, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	sim, ready := simulator(t, "--scenario", scenario, "--count", "3", "--broker", ":0", "--await-host", "--max-lag", "1m")
	host := start(t, exec.Command("isaac-sim", "host", "--mqtt", ready.Broker))
	sim.await(`ok .*: lossy`)
	host.interrupt(0)
	host.await(`3 robots: \d+ frames, 21 lost`)
	sim.interrupt(0)
	sim.await(`21 by faults`)
}

func TestThresholdsGiveTheExitStatus(t *testing.T) {
	t.Parallel()
	for threshold, status := range map[string]int{"connected == 4": 0, "acknowledged > 0": 1, "hello_ack_ms.p99 < 500": 1, "helo_ack_ms.p99 < 1": 2} {
		start(t, exec.Command("isaac-sim", append(patientFleet, "--count", "4", "--broker", ":0", "--duration", "1s", "--threshold", threshold)...)).wantExit(status)
	}
}

func TestASimulatorThatFellBehindDoesNotBlameTheHost(t *testing.T) {
	t.Parallel()
	sim, _ := simulator(t, "--body", "isaac", "--count", "4", "--broker", ":0", "--threshold", "acknowledged == 4", "--report", "report.json")
	sim.signal(syscall.SIGSTOP)
	start(t, exec.Command("sleep", "0.3")).wantExit(0)
	sim.signal(syscall.SIGCONT)
	sim.interrupt(3)
	sim.await(`(?s)not judged +acknowledged == 4.*VOID +the simulator`)
	merge := start(t, exec.Command("isaac-sim", "report", filepath.Join(sim.Dir, "report.json")))
	merge.wantExit(3)
}

func TestAStalledBrokerCostsFramesAndNoTime(t *testing.T) {
	t.Parallel()
	stalled := make(chan struct{})
	sink := transporttest.Must(mqttsink.Listen("127.0.0.1:0", func(*mqttsink.Session) func([]byte) { return func([]byte) { <-stalled } }))(t)
	defer sink.Close()
	defer close(stalled)
	// This rate fills the kernel's buffers in seconds.
	sim, _ := simulator(t, append(patientFleet, "--count", "2", "--rate", "1000", "--mqtt", sink.URL(), "--report", "report.json")...)
	sim.await(`frames/s, [1-9]\d* dropped`)
	sim.interrupt(0)
	if report := sim.report("report.json"); report.Counters[metrics.QueueDrops] == 0 || report.Achieved() >= report.Intended() {
		t.Error(report.Text())
	}
}

func TestTooFewDescriptorsIsOneErrorThatNamesTheLimit(t *testing.T) {
	t.Parallel()
	listener := transporttest.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer listener.Close()
	sim := start(t, exec.Command("sh", "-c", "ulimit -n 100 && exec isaac-sim --body isaac --count 200 --mqtt tcp://"+listener.Addr().String()))
	sim.wantExit(1)
	sim.await(`^isaac-sim: 200 robots need about \d+ file descriptors, and the limit on open files is 100;.*\n$`)
}

func TestUnregisteredRobotsAllObeyOneCommand(t *testing.T) {
	t.Parallel()
	sim, ready := simulator(t, "--scenario", "topic-collision.yaml", "--broker", ":0", "--await-host", "--max-lag", "1m")
	host := start(t, exec.Command("isaac-sim", "host", "--mqtt", ready.Broker, "--drive", "left=300"))
	transporttest.Await(t, "five robots in teleop", func() bool { return strings.Count(sim.text(), "-> teleop") >= 5 })
	host.interrupt(0)
	host.await(`1 robots: `)
}

func TestARunFailsIfItsRobotsDialledTheBrokerInVain(t *testing.T) {
	t.Parallel()
	silent := transporttest.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer silent.Close()
	closed := transporttest.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	closed.Close()
	dial := func(broker net.Listener, args ...string) *process {
		sim, _ := simulator(t, slices.Concat(patientFleet, args, []string{"--mqtt", "tcp://" + broker.Addr().String(), "--report", "report.json"})...)
		return sim
	}

	refused := dial(closed)
	refused.await("trying again")
	refused.interrupt(1)
	refused.await(`FAIL +no robot ever connected to the broker: cannot connect to tcp://`)
	merge := start(t, exec.Command("isaac-sim", "report", filepath.Join(refused.Dir, "report.json")))
	merge.wantExit(1)
	merge.await("no robot ever connected")

	unanswered := dial(silent, "--duration", "4s")
	defer transporttest.Must(silent.Accept())(t).Close()
	unanswered.wantExit(1)
	unanswered.await(`no robot ever connected to the broker: .*answer`)

	dial(closed, "--unprovisioned").interrupt(0)
	scenario := fileWith(t, "away.yaml", "start: boot\nfaults: [{on: mqtt, do: disconnect}]\nsteps: [wait: 300ms]\n")
	keptOff := dial(closed, "--scenario", scenario)
	keptOff.await(`ok .*: away`)
	keptOff.interrupt(0)
}
