// Package loadreport is the account of a live run: its status line, its final
// summary, and the JSON report, which merges exactly over shards.
package loadreport

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/live/verdicts"
	"github.com/isaac-tools/isaac-sim/scenarios"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// Report is one run, or several that went on side by side.
type Report struct {
	metrics.Totals
	// Shards lists the parts of the fleet that it covers; none if that was not split.
	Shards []sim.Shard
	Seeds  []uint64
	// Void says why the run proves nothing about the host, or is "".
	Void string
	// Failure says why the run failed whatever its thresholds and scenarios say, or is "".
	Failure    string
	Thresholds []scenarios.ThresholdResult
	Scenarios  []verdicts.Run

	merged []fingerprint
}

// fingerprint tells apart runs that have no shard number: their length is to the nanosecond.
type fingerprint struct {
	seconds float64
	frames  uint64
}

// Status is the verdict: void before all, since the host is then not to blame.
func (r *Report) Status() scenarios.Status {
	hasScenario := func(status scenarios.Status) bool {
		return slices.ContainsFunc(r.Scenarios, func(run verdicts.Run) bool { return run.Status == status })
	}
	switch {
	case r.Void != "" || hasScenario(scenarios.Void):
		return scenarios.Void
	case r.Failure != "", hasScenario(scenarios.Failed), slices.ContainsFunc(r.Thresholds, func(t scenarios.ThresholdResult) bool { return !t.Passed }):
		return scenarios.Failed
	case hasScenario(scenarios.Skipped):
		return scenarios.Skipped
	}
	return scenarios.Passed
}

// VoidIfLate takes back the verdict if the simulator fell further behind than limit.
func (r *Report) VoidIfLate(limit time.Duration) {
	worstLag := time.Duration(r.Timings[metrics.Lag].Max * float64(time.Millisecond))
	r.Void = scenarios.WhyVoid(worstLag, limit)
}

// VoidIfOverloaded is for a fleet that nothing is asked of, where one hiccup
// does not matter but a lasting shortfall does.
func (r *Report) VoidIfOverloaded(limit time.Duration) {
	const tolerated = 0.01
	if r.Skipped > tolerated*r.Seconds {
		r.VoidIfLate(limit)
	}
}

// Merge adds another report. It refuses one that covers the same robots.
func (r *Report) Merge(other *Report) error {
	if r.Robots > 0 && (len(r.Shards) == 0) != (len(other.Shards) == 0) {
		return errors.New("the report of a shard cannot be merged with that of a fleet that was not split")
	}
	for _, shard := range other.Shards {
		if slices.Contains(r.Shards, shard) {
			return fmt.Errorf("shard %d/%d is there twice", shard.Index, shard.Count)
		} else if len(r.Shards) > 0 && r.Shards[0].Count != shard.Count {
			return fmt.Errorf("it is from a split into %d shards, and the others into %d", shard.Count, r.Shards[0].Count)
		}
	}
	if len(other.Shards) == 0 {
		run := fingerprint{other.Seconds, other.Achieved()}
		if slices.Contains(r.merged, run) {
			return errors.New("this run is there twice")
		}
		r.merged = append(r.merged, run)
	}
	r.Totals.Merge(&other.Totals)
	r.Shards = slices.SortedFunc(slices.Values(append(r.Shards, other.Shards...)), func(a, b sim.Shard) int { return a.Index - b.Index })
	r.Seeds = slices.Compact(slices.Sorted(slices.Values(append(r.Seeds, other.Seeds...))))
	r.Void, r.Failure = cmp.Or(r.Void, other.Void), cmp.Or(r.Failure, other.Failure)
	r.Scenarios = append(r.Scenarios, other.Scenarios...)
	for _, threshold := range other.Thresholds {
		if !slices.ContainsFunc(r.Thresholds, func(t scenarios.ThresholdResult) bool { return t.Text == threshold.Text }) {
			r.Thresholds = append(r.Thresholds, threshold)
		}
	}
	return nil
}
