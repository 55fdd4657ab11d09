// Package loadreport reports on a live run: its status line, its final
// summary, and the JSON report, which merges exactly over shards.
package loadreport

import (
	"fmt"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// Report is one run, or several that went on side by side.
type Report struct {
	metrics.Totals
	// Shards lists the parts of the fleet that it covers; none if that was not split.
	Shards []scenario.Shard
	Seeds  []uint64
	// Void says why the run proves nothing about the host, or is "".
	Void string
	// Failure says why the run failed whatever its thresholds and scenarios say, or is "".
	Failure string
	// Interrupted says how the run was cut short, or is "".
	Interrupted string
	Thresholds  []scenario.ThresholdResult
	Scenarios   []report.Run
	// Paced is nil unless the virtual clock had to keep the real pace.
	Paced *report.Paced

	Settings Settings
	// Runs identifies the runs that were merged into it; nil for a run's own report.
	Runs []string
}

// Status is the verdict. Void comes before all, since the host is then not to
// blame. The thresholds of a run that was cut short are not judged.
func (r *Report) Status() scenario.Status {
	hasScenario := func(status scenario.Status) bool {
		return slices.ContainsFunc(r.Scenarios, func(run report.Run) bool { return run.Status == status })
	}
	switch {
	case r.Void != "" || hasScenario(scenario.Void):
		return scenario.Void
	case r.Failure != "", r.whyIncomplete() != "", hasScenario(scenario.Failed):
		return scenario.Failed
	case r.Interrupted != "", hasScenario(scenario.Interrupted):
		return scenario.Interrupted
	case slices.ContainsFunc(r.Thresholds, func(t scenario.ThresholdResult) bool { return !t.Passed }):
		return scenario.Failed
	case hasScenario(scenario.Skipped):
		return scenario.Skipped
	}
	return scenario.Passed
}

// RequireHosts adds the failure of the threshold "silent == 0", if any robot's host has fallen silent.
func (r *Report) RequireHosts() {
	if r.Silent > 0 {
		r.Thresholds = append(r.Thresholds, scenario.ThresholdResult{
			Text:   metrics.SilentFigure + " == 0",
			Actual: fmt.Sprintf("the host of %d robot(s) stopped sending, and no step or fault explains that", r.Silent),
		})
	}
}

// VoidIfLate makes the verdict void if the simulator fell further behind than limit.
func (r *Report) VoidIfLate(limit time.Duration) {
	worstLag := time.Duration(r.Timings[metrics.Lag].Max * float64(time.Millisecond))
	r.Void = scenario.WhyVoid(worstLag, limit)
}

// VoidIfOverloaded is VoidIfLate for a fleet that is not judged. It allows a brief
// stall, but not a lasting shortfall.
func (r *Report) VoidIfOverloaded(limit time.Duration) {
	const tolerated = 0.01
	if r.Skipped > tolerated*r.Seconds {
		r.VoidIfLate(limit)
	}
}
