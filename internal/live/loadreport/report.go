// Package loadreport is the account of a live run: its status line, its final
// summary, and the JSON report, which merges exactly over shards.
package loadreport

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/live/userfiles"
	"github.com/isaac-tools/isaac-sim/internal/live/verdicts"
	"github.com/isaac-tools/isaac-sim/scenarios"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// format names the JSON, and its version.
const format = "isaac-sim load report 1"

// maxReportBytes is far above that of any fleet: histograms do not grow with it.
const maxReportBytes = 16 << 20

// Report is one run, or several that went on side by side.
type Report struct {
	metrics.Totals
	// Shards lists the parts of the fleet that it covers; none if that was not split.
	Shards []sim.Shard
	Seeds  []uint64
	// Void says why the run proves nothing about the host, or is "".
	Void       string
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
	case hasScenario(scenarios.Failed), slices.ContainsFunc(r.Thresholds, func(t scenarios.ThresholdResult) bool { return !t.Passed }):
		return scenarios.Failed
	case hasScenario(scenarios.Skipped):
		return scenarios.Skipped
	}
	return scenarios.Passed
}

// WorstLag is the latest that any robot ran.
func (r *Report) WorstLag() time.Duration {
	return time.Duration(r.Timings[metrics.Lag].Max * float64(time.Millisecond))
}

// VoidIfLate takes back the verdict if the simulator fell further behind than limit.
func (r *Report) VoidIfLate(limit time.Duration) { r.Void = scenarios.WhyVoid(r.WorstLag(), limit) }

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
	r.Void, r.Scenarios = cmp.Or(r.Void, other.Void), append(r.Scenarios, other.Scenarios...)
	for _, threshold := range other.Thresholds {
		if !slices.ContainsFunc(r.Thresholds, func(t scenarios.ThresholdResult) bool { return t.Text == threshold.Text }) {
			r.Thresholds = append(r.Thresholds, threshold)
		}
	}
	return nil
}

// document is a report as JSON holds it.
type document struct {
	Format     string                       `json:"format"`
	Status     scenarios.Status             `json:"status"`
	Void       string                       `json:"void,omitempty"`
	Seeds      []uint64                     `json:"seeds"`
	Shards     []sim.Shard                  `json:"shards,omitempty"`
	Seconds    float64                      `json:"seconds"`
	Skipped    float64                      `json:"skipped_seconds"`
	Figures    map[string]float64           `json:"figures"`
	Counters   map[string]uint64            `json:"counters"`
	Timings    map[string]metrics.Summary   `json:"timings"`
	Thresholds []scenarios.ThresholdResult  `json:"thresholds,omitempty"`
	Scenarios  []verdicts.Run               `json:"scenarios,omitempty"`
	Histograms map[string]metrics.Histogram `json:"histograms"`
}

// JSON writes the report, with all that is needed to merge it.
func (r *Report) JSON() ([]byte, error) {
	d := document{
		format, r.Status(), r.Void, r.Seeds, r.Shards, r.Seconds, r.Skipped, r.FiguresByName(),
		r.CountersByName(), r.SummariesByName(), r.Thresholds, r.Scenarios, map[string]metrics.Histogram{},
	}
	for i, timing := range metrics.Timings {
		d.Histograms[timing.Name] = r.Timings[i]
	}
	return verdicts.Indented(d)
}

// Read loads a report that JSON wrote.
func Read(path string) (*Report, error) {
	data, err := userfiles.ReadUpTo(path, maxReportBytes)
	if err != nil {
		return nil, err
	}
	var d document
	if err := json.Unmarshal(data, &d); err != nil || d.Format != format {
		return nil, fmt.Errorf("%s is not a whole report of `isaac-sim run --report`", path)
	}
	r := &Report{Shards: d.Shards, Seeds: d.Seeds, Void: d.Void, Thresholds: d.Thresholds, Scenarios: d.Scenarios}
	r.Robots, r.Connected, r.Acknowledged = int(d.Figures["robots"]), int(d.Figures["connected"]), int(d.Figures["acknowledged"])
	r.Seconds, r.Skipped = d.Seconds, d.Skipped
	for i, counter := range metrics.Counters {
		r.Counters[i] = d.Counters[counter.Name]
	}
	for i, timing := range metrics.Timings {
		r.Timings[i] = d.Histograms[timing.Name]
	}
	if damage := d.damage(r); damage != "" {
		return nil, fmt.Errorf("%s is damaged: %s", path, damage)
	}
	return r, nil
}
