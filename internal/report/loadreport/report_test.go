package loadreport

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

func sample(seconds float64, shards ...scenario.Shard) *Report {
	r := &Report{Totals: metrics.Totals{Robots: 2, Connected: 2, Seconds: seconds}, Shards: shards}
	r.Time(metrics.HelloAck, 10*time.Millisecond)
	r.Time(metrics.HelloAck, 900*time.Millisecond)
	return r
}

func TestADamagedReportIsRefused(t *testing.T) {
	text := string(transporttest.Must(sample(1, scenario.Shard{Index: 1, Count: 2}).JSON())(t))
	read := func(text string) error {
		path := filepath.Join(t.TempDir(), "report.json")
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		_, err := Read(path)
		return err
	}
	if err := read(text); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ from, to, want string }{
		{`"robots"`, `"robot"`, "figure robots"},
		{`"safety_stops"`, `"stops"`, "counter safety_stops"},
		{`"histograms"`, `"others"`, "histogram"},
		{`"buckets"`, `"pails"`, "histogram of hello_ack_ms"},
		{`"max": 900`, `"max": 90`, "histogram of hello_ack_ms"},
		{`"index": 1`, `"index": 2`, "shard 2/2"},
		{`"seconds": 1`, `"seconds": -1`, "negative"},
		{`"connected": 2`, `"connected": 3`, "more robots"},
		{`"connected": 2`, `"connected": 1.5`, "figure connected is 1.5"},
		{`"queue_drops": 0`, `"queue_drops": 7`, "figure dropped is 0"},
		{`"status": "passed"`, `"status": "void"`, `status is "void"`},
		{`"seeds"`, `"scenarios": [{}], "seeds"`, "no verdict"},
	} {
		if err := read(strings.ReplaceAll(text, c.from, c.to)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s for %s: %v", c.to, c.from, err)
		}
	}
}

func TestMergeCountsNoRobotTwice(t *testing.T) {
	whole := &Report{}
	for _, run := range []*Report{sample(1), sample(1.001)} {
		if err := whole.Merge(run); err != nil {
			t.Fatal(err)
		}
	}
	for want, run := range map[string]*Report{"twice": sample(1), "not split": sample(2, scenario.Shard{Count: 2})} {
		if err := whole.Merge(run); err == nil || !strings.Contains(err.Error(), want) || whole.Robots != 4 {
			t.Errorf("%d robots and %v, want %q", whole.Robots, err, want)
		}
	}
}

// stored returns a report as it is read back from its JSON.
func stored(t *testing.T, r *Report) *Report {
	return transporttest.Must(parse(transporttest.Must(r.JSON())(t)))(t)
}

func merged(t *testing.T, parts ...*Report) *Report {
	whole := &Report{}
	for _, part := range parts {
		if err := whole.Merge(stored(t, part)); err != nil {
			t.Fatal(err)
		}
	}
	return stored(t, whole)
}

func TestARunInsideAMergedReportIsNotCountedAgain(t *testing.T) {
	whole := merged(t, sample(1), sample(2))
	for _, again := range []*Report{sample(1), merged(t, sample(3), sample(1))} {
		if err := whole.Merge(again); err == nil || !strings.Contains(err.Error(), "twice") {
			t.Errorf("%d robots and %v", whole.Robots, err)
		}
	}
}

func TestUnlikeFleetsAreNotMerged(t *testing.T) {
	shard := func(index int, text string, duration time.Duration) *Report {
		r := sample(1, scenario.Shard{Index: index, Count: 2})
		options := scenario.Options{Host: scenario.AnyHost, Roster: scenario.Roster{Shard: r.Shards[0]}}
		loaded := transporttest.Must(scenario.Load("fleet.yaml", []byte(text), options))(t)
		r.Settings = SettingsOf(loaded, &loaded.Robots(0)[0], duration)
		return r
	}
	const fleet = "{body: isaac, count: 4}"
	first, large := shard(0, fleet, time.Minute), sample(1, scenario.Shard{Index: 1, Count: 2})
	large.Robots = 50
	for want, other := range map[string]*Report{
		"bodies": shard(1, "{body: rover, count: 4}", time.Minute), "count": shard(1, "{body: isaac, count: 5}", time.Minute),
		"duration": shard(1, fleet, time.Second), "50 robots a shard": large,
	} {
		if err := merged(t, first).Merge(stored(t, other)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if status := merged(t, first, shard(1, fleet, time.Minute)).Status(); status != scenario.Passed {
		t.Errorf("the shards of one fleet are %s", status)
	}
}

func TestAMergedReportFailsUntilItHasEveryShard(t *testing.T) {
	first, second := sample(1, scenario.Shard{Index: 0, Count: 2}), sample(2, scenario.Shard{Index: 1, Count: 2})
	half := merged(t, first)
	if first.Status() != scenario.Passed || half.Status() != scenario.Failed || merged(t, half, second).Status() != scenario.Passed {
		t.Errorf("a shard is %s, and half of a fleet is %s", first.Status(), half.Status())
	}
	second.Interrupted = "stopped"
	if status := merged(t, first, second).Status(); status != scenario.Interrupted {
		t.Errorf("with an interrupted shard, the whole is %s", status)
	}
}

func TestAReportOfTheFirstReleaseOpensAndClaimsNothingThatItLacks(t *testing.T) {
	whole := merged(t, transporttest.Must(Read("testdata/format-1.json"))(t))
	thresholds := transporttest.Must(scenario.ParseThresholds([]string{
		"acknowledged == 3 and hello_ack_ms.count == 3", "silent == 0", "hello_ack_ms.unanswered == 0",
	}))(t)
	if results := thresholds.Judge(&whole.Totals); !results[0].Passed || results[1].Passed || results[2].Passed {
		t.Error(results)
	}
}

func TestTheSummarySaysWhyAScenarioFailed(t *testing.T) {
	r := sample(1)
	const runs = `[{"file": "storm.yaml", "status": "failed", "failure": {"expected": "robots == 4", "actual": "robots = 2"}}]`
	if err := json.Unmarshal([]byte(runs), &r.Scenarios); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(r.Text(), "storm.yaml failed: expected robots == 4, but robots = 2") {
		t.Error(r.Text())
	}
}

func TestTheStatusLineOfAPausedRunHasRatesOfZero(t *testing.T) {
	totals := &sample(1).Totals
	if line := StatusLine(totals, totals); !strings.Contains(line, "| 0 of 0 frames/s") {
		t.Error(line)
	}
}

func TestTheDroppedRowHoldsJustWhatTheFigureCounts(t *testing.T) {
	for counter, definition := range metrics.Counters {
		r := sample(1)
		r.Counters[counter] = 7
		if strings.Contains(r.Text(), "dropped       7 ") != (r.Dropped() == 7) {
			t.Errorf("with %s, the figure is %d:\n%s", definition.Name, r.Dropped(), r.Text())
		}
	}
	r := sample(1)
	r.Counters[metrics.FaultDrops], r.Counters[metrics.LinkDownDrops] = 2, 3
	if !strings.Contains(r.Text(), "dropped       none\n  withheld      2 by faults, 3 while a link was down\n") {
		t.Error(r.Text())
	}
}

func TestTheSummarySaysIfNoHostEverAcknowledged(t *testing.T) {
	const words = "no host acknowledged any robot"
	if never, earlier := new(Report).Text(), sample(1).Text(); !strings.Contains(never, words) || strings.Contains(earlier, words) {
		t.Error(never, earlier)
	}
}

func TestBurstsAreStoredOnlyByARunThatHasThem(t *testing.T) {
	r := sample(1)
	if text := string(transporttest.Must(r.JSON())(t)); strings.Contains(text, "cpu_burst_ms") {
		t.Error(text)
	}
	r.Time(metrics.CPUBurst, 42*time.Millisecond)
	text := transporttest.Must(r.JSON())(t)
	if read := transporttest.Must(parse(text))(t); read.Timings[metrics.CPUBurst].Max != 42 {
		t.Errorf("read %+v", read.Timings[metrics.CPUBurst])
	}
	text[strings.LastIndex(string(text), "cpu_burst_ms")] = 'x'
	if _, err := parse(text); err == nil || !strings.Contains(err.Error(), "histogram of cpu_burst_ms") {
		t.Errorf("a report that has lost the histogram gave %v", err)
	}
}

func TestVirtualRunsThatDifferOnlyInTheirSeedsMerge(t *testing.T) {
	var whole Report
	for i, seed := range []uint64{1, 2, 1} {
		part := sample(1)
		part.Seeds, part.Settings = []uint64{seed}, Settings{"clock": "virtual"}
		if err := whole.Merge(part); (err != nil) != (i == 2) {
			t.Errorf("run %d: %v", i, err)
		}
	}
}
