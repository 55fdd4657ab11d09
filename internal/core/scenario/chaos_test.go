package scenario_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// overload fails only if its two loads overlap.
const overload = `
body: {extends: bodies/mine.yaml}
duration: 3s
steps: [wait: 2s, clear: spare]
always: [cell.current < 1.5]
chaos:
  count: 12
  for: 200ms..1s
  faults:
    - {on: cell, do: load, current: 900mA}
    - {on: usb, do: drop, type: NACK, name: spare, optional: true}
    - {on: front, do: stuck, for: 50ms}
    - {on: head, do: clock_wrap}
`

var chaosFiles = fstest.MapFS{"bodies/mine.yaml": {Data: []byte("extends: isaac")}}

func loadFrom(t *testing.T, file, text string) *scenario.Scenario {
	t.Helper()
	s, err := scenario.Load(file, []byte(text), scenario.Options{FS: chaosFiles})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return s
}

func TestChaosDrawsFromTheSeedWithinItsBounds(t *testing.T) {
	s := loadFrom(t, "test.yaml", overload)
	if first := s.Plan(1).Chaos.Lines(); !slices.Equal(first, s.Plan(1).Chaos.Lines()) || slices.Equal(first, s.Plan(2).Chaos.Lines()) {
		t.Error("the schedule does not follow the seed")
	}
	kinds := map[string]bool{}
	for seed := range uint64(20) {
		lines, latest := s.Plan(seed).Chaos.Lines(), time.Millisecond
		for _, line := range lines {
			fault := new(yamlfile.Reader).Parse("line", []byte(line))
			at, length, kind := fault.Get("at").Duration(), fault.Get("for").Duration(), fault.Get("do").Str()
			fits := 200*ms <= length && length <= time.Second
			if own, hasOwn := map[string]time.Duration{"stuck": 50 * ms, "clock_wrap": 0}[kind]; hasOwn {
				fits = length == own
			}
			if !fits || at < latest || at > 3*time.Second || len(lines) != 12 {
				t.Errorf("seed %d drew %s, among %d", seed, line, len(lines))
			}
			kinds[kind], latest = true, at
		}
	}
	if len(kinds) != 4 {
		t.Errorf("only %v were drawn", kinds)
	}
}

func TestAShrunkScheduleFailsTheSameWayAsAPlainFile(t *testing.T) {
	s, failures := loadFrom(t, "test.yaml", overload), 0
	for seed := range uint64(6) {
		failureOf := func(schedule scenario.Schedule) *scenario.Failure {
			return simulate(t, s, scenario.Plan{Seed: seed, Chaos: schedule}, scenario.Simulation{}).Failure
		}
		if failureOf(s.Plan(seed).Chaos) == nil {
			continue
		}
		failures++
		smallest, complete := s.Plan(seed).Chaos.Shrink(func(schedule scenario.Schedule) (bool, bool) { return failureOf(schedule) != nil, false })
		if !complete || len(smallest) != 2 {
			t.Errorf("seed %d shrank to %q", seed, smallest.Lines())
		}
		text := string(s.PlainText(scenario.Plan{Seed: seed, Chaos: smallest}, func(path string) string { return "../" + path }))
		plain := loadFrom(t, "failures/plain.yaml", text)
		got, want := simulate(t, plain, plain.Plan(plain.Seed), scenario.Simulation{}).Failure, failureOf(smallest)
		if got == nil {
			t.Fatalf("this passes:\n%s", text)
		}
		got.File, got.Line = want.File, want.Line
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v\nwant %+v\n%s", *got, *want, text)
		}
	}
	if failures == 0 {
		t.Error("no seed failed")
	}
}

func TestAPlainFileDoesNotNeedItsChaosToFire(t *testing.T) {
	s := load(t, "body: isaac\nduration: 1s\nchaos: {faults: [{on: usb, do: drop, type: NACK}]}")
	mustPass(t, string(s.PlainText(s.Plan(1), nil)))
}

func TestShrinkFindsTheFewestFaults(t *testing.T) {
	schedule := loadFrom(t, "test.yaml", overload).Plan(1).Chaos
	all := schedule.Lines()
	// Each case lists the sets of faults that fail, the smallest first.
	for _, causes := range [][][]int{{{}}, {{5}}, {{0, 11}}, {{2, 3, 7, 9}}, {{1}, {8, 9, 10}}, {{0, 7}, {9, 10, 11}}} {
		pick := func(indexes []int) (lines []string) {
			for _, i := range indexes {
				lines = append(lines, all[i])
			}
			return lines
		}
		smallest, complete := schedule.Shrink(func(candidate scenario.Schedule) (bool, bool) {
			return slices.ContainsFunc(causes, func(cause []int) bool {
				return !slices.ContainsFunc(pick(cause), func(line string) bool { return !slices.Contains(candidate.Lines(), line) })
			}), false
		})
		if !complete || !slices.Equal(smallest.Lines(), pick(causes[0])) {
			t.Errorf("%v: %s", causes, strings.Join(smallest.Lines(), "\n"))
		}
	}
}

func TestShrinkKeepsItsBestWhenTimeRunsOut(t *testing.T) {
	tries := 0
	smallest, complete := loadFrom(t, "test.yaml", overload).Plan(1).Chaos.Shrink(func(candidate scenario.Schedule) (bool, bool) {
		tries++
		return tries <= 2 && len(candidate) > 0, tries > 2
	})
	if complete || len(smallest) != 6 || tries != 3 {
		t.Errorf("%d faults after %d tries; complete: %v", len(smallest), tries, complete)
	}
}
