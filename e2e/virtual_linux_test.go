package e2e

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/dev/bench/hosts"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

var repeats = flag.Int("repeats", 0, "compare this many runs of each host on virtual time, and keep every core busy meanwhile")

// argumentsOf returns the arguments that run a host, from the "--" or its flags on. more follow the host's own.
func argumentsOf(t *testing.T, host hosts.Host, more ...string) []string {
	t.Helper()
	arguments, err := host.Arguments(t.TempDir(), freeAddress(t))
	if missing, ok := errors.AsType[hosts.MissingError](err); ok {
		find(t, missing.Package, nil)
	}
	return append(transporttest.Must(arguments, err)(t), more...)
}

// startVirtual starts a test of one scenario on virtual time.
func startVirtual(t *testing.T, scenario string, host []string, flags ...string) *process {
	t.Helper()
	needVirtualClock(t)
	return startScenario(t, scenario, slices.Concat([]string{"--clock", "virtual"}, flags, host)...)
}

// spin is the scenario that every real host passes.
func spin(t *testing.T) string {
	t.Helper()
	return textOf(t, hosts.Path("spin.yaml"))
}

// recorded is a passed test's runs, and its recordings by their paths.
type recorded struct {
	runs  []report.Run
	files map[string][]byte
}

func recordVirtual(t *testing.T, text string, host []string, flags ...string) recorded {
	t.Helper()
	p := startVirtual(t, text, host, append(flags, "--record", "frames")...)
	runs := p.runs(0)
	for i, run := range runs {
		if run.Status != scenario.Passed {
			t.Fatalf("seed %d was %s", run.Seed, run.Status)
		}
		// These are of real time.
		runs[i].Took = 0
		delete(run.Timings, "cpu_burst_ms")
	}
	return recorded{runs, recordingsIn(t, filepath.Join(p.Dir, "frames"))}
}

func recordsIn(t *testing.T, recording []byte) (records []protocol.Record) {
	t.Helper()
	for reader := protocol.NewRecordingReader(bytes.NewReader(recording)); ; {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return records
		}
		record.Frame = slices.Clone(transporttest.Must(record, err)(t).Frame)
		records = append(records, record)
	}
}

// wantSame fails at the first frame in which another test's recordings differ, and if its results do.
func (want recorded) wantSame(t *testing.T, what string, got recorded) {
	t.Helper()
	if len(want.files) == 0 || len(got.files) != len(want.files) {
		t.Fatalf("%s made %d recordings, and the first %d", what, len(got.files), len(want.files))
	}
	for _, name := range slices.Sorted(maps.Keys(want.files)) {
		if bytes.Equal(want.files[name], got.files[name]) {
			continue
		}
		first, later := recordsIn(t, want.files[name]), recordsIn(t, got.files[name])
		for i := range min(len(first), len(later)) {
			if !cmp.Equal(first[i], later[i]) {
				t.Fatalf("in %s, frame %d of %s is\n%d ms % x\nand at first it was\n%d ms % x",
					what, i, name, later[i].HostTimeMs, later[i].Frame, first[i].HostTimeMs, first[i].Frame)
			}
		}
		t.Fatalf("in %s, %s has %d frames, and at first it had %d", what, name, len(later), len(first))
	}
	if diff := cmp.Diff(want.runs, got.runs); diff != "" {
		t.Fatalf("%s had other results:\n%s", what, diff)
	}
}

// commands returns the payloads of the first robot's CMD_ACTUATOR frames in the run of a seed.
func (want recorded) commands(t *testing.T, seed int) (payloads [][]byte) {
	t.Helper()
	for _, record := range recordsIn(t, want.files[fmt.Sprintf("it-seed-%d/isaac-0/frames.bin", seed)]) {
		if protocol.DefaultProfile().Is(record.Frame, protocol.TypeCmdActuator) {
			payloads = append(payloads, record.Frame.Payload())
		}
	}
	return payloads
}

// runsToCompare returns how often to run one seed. With -repeats, it also keeps every core busy until the test ends.
func runsToCompare(t *testing.T, byDefault int) int {
	if *repeats == 0 {
		return byDefault
	}
	for range runtime.NumCPU() {
		go func() {
			for t.Context().Err() == nil {
				continue
			}
		}()
	}
	return *repeats
}

func TestEachRuntimeGivesOneRecordingForEachSeed(t *testing.T) {
	t.Parallel()
	runs := runsToCompare(t, 3)
	for _, host := range hosts.All {
		t.Run(host.String(), func(t *testing.T) {
			t.Parallel()
			arguments := argumentsOf(t, host)
			first := recordVirtual(t, spin(t), arguments)
			for run := 2; run <= runs; run++ {
				first.wantSame(t, fmt.Sprint("run ", run), recordVirtual(t, spin(t), arguments))
			}
			other := recordVirtual(t, spin(t), arguments, "--seed", "2")
			if bytes.Equal(first.files["it-seed-1/isaac-0/frames.bin"], other.files["it-seed-2/isaac-0/frames.bin"]) {
				t.Error("another seed gave the same recording")
			}
			// The sensors' noise follows the seed too, so only the commands show that the host's random numbers do.
			if one, two := first.commands(t, 1), other.commands(t, 2); host.Random && cmp.Equal(one[:8], two[:8]) {
				t.Errorf("another seed gave the same commands: % x", one[:8])
			}
		})
	}
}

func TestAFleetOnVirtualTimeGivesOneRecording(t *testing.T) {
	t.Parallel()
	const storm = `
body: isaac.yaml
count: 200
steps:
  - expect: {that: left.command > 0, within: 500ms}
  - fault: {on: mqtt, do: disconnect, for: 600ms, robots: 50%}
  - wait: 600ms
  - expect: {that: acknowledged and left.command > 0, within: 1s}
thresholds: [reconnects == 100, hello_ack_ms.max == 0]
`
	arguments, runs := argumentsOf(t, hosts.Paho), runsToCompare(t, 2)
	first := recordVirtual(t, storm, arguments)
	for run := 2; run <= runs; run++ {
		first.wantSame(t, fmt.Sprint("run ", run), recordVirtual(t, storm, arguments))
	}
	if len(first.files) != 200 {
		t.Errorf("%d robots were recorded", len(first.files))
	}
}

func TestSeedsAndJobsGiveWhatSingleRunsDo(t *testing.T) {
	t.Parallel()
	for _, host := range []hosts.Host{hosts.Asyncio, hosts.Paho} {
		t.Run(host.String(), func(t *testing.T) {
			t.Parallel()
			arguments, single := argumentsOf(t, host), recorded{files: map[string][]byte{}}
			for _, seed := range []string{"1", "2", "3"} {
				one := recordVirtual(t, spin(t), arguments, "--seed", seed)
				single.runs = append(single.runs, one.runs...)
				maps.Copy(single.files, one.files)
			}
			for _, jobs := range []string{"1", "3"} {
				single.wantSame(t, "--jobs "+jobs, recordVirtual(t, spin(t), arguments, "--seeds", "3", "--jobs", jobs))
			}
		})
	}
}

func TestHostsThatNeverBlockRunAndRepeat(t *testing.T) {
	t.Parallel()
	const drive = `
body: isaac.yaml
steps:
  - expect: {that: left.command > 0, within: 500ms}
  - expect: {frame: {type: PING, dir: to_board}, count: 7..9, for: 2s}
thresholds: [safety_stops == 0]
`
	for _, kind := range []string{"WatchesTheClock", "PollsThePort", "NeverWaits"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			arguments := argumentsOf(t, hosts.Awkward(kind))
			recordVirtual(t, drive, arguments).wantSame(t, "run 2", recordVirtual(t, drive, arguments))
		})
	}
}
