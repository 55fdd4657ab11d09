package loadreport

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// format names the JSON, and its version.
const format = "isaac-sim load report 1"

// maxReportBytes is far above that of any fleet: histograms do not grow with it.
const maxReportBytes = 16 << 20

// document is a report as JSON holds it.
type document struct {
	Format      string                       `json:"format"`
	Status      scenario.Status              `json:"status"`
	Void        string                       `json:"void,omitempty"`
	Failure     string                       `json:"failure,omitempty"`
	Interrupted string                       `json:"interrupted,omitempty"`
	Incomplete  string                       `json:"incomplete,omitempty"`
	Settings    Settings                     `json:"settings,omitempty"`
	Runs        []string                     `json:"merged_runs,omitempty"`
	Seeds       []uint64                     `json:"seeds"`
	Shards      []scenario.Shard             `json:"shards,omitempty"`
	Seconds     float64                      `json:"seconds"`
	Skipped     float64                      `json:"skipped_seconds"`
	Paced       *report.Paced                `json:"paced,omitempty"`
	Figures     map[string]float64           `json:"figures"`
	Counters    map[string]uint64            `json:"counters"`
	Timings     map[string]metrics.Summary   `json:"timings"`
	Thresholds  []scenario.ThresholdResult   `json:"thresholds,omitempty"`
	Scenarios   []report.Run                 `json:"scenarios,omitempty"`
	Histograms  map[string]metrics.Histogram `json:"histograms"`
}

// JSON writes the report, with all that is needed to merge it.
func (r *Report) JSON() ([]byte, error) {
	d := document{
		Format: format, Status: r.Status(), Void: r.Void, Failure: r.Failure, Interrupted: r.Interrupted, Incomplete: r.whyIncomplete(),
		Settings: r.Settings, Runs: r.Runs, Seeds: r.Seeds, Shards: r.Shards, Seconds: r.Seconds, Skipped: r.Skipped, Paced: r.Paced,
		Figures: r.FiguresByName(), Counters: r.CountersByName(), Timings: r.SummariesByName(),
		Thresholds: r.Thresholds, Scenarios: r.Scenarios, Histograms: map[string]metrics.Histogram{},
	}
	for i, timing := range metrics.Timings {
		if r.Timings[i].Count > 0 || !isOptional(i) {
			d.Histograms[timing.Name] = r.Timings[i]
		}
	}
	return report.Indented(d)
}

// isOptional reports whether a timing is left out of a report in which it has no samples.
func isOptional(timing int) bool { return metrics.Timing(timing) == metrics.CPUBurst }

// Read loads a report that JSON wrote.
func Read(path string) (*Report, error) {
	data, err := userfiles.ReadText(path, maxReportBytes)
	if err != nil {
		return nil, err
	}
	r, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s is %w", path, err)
	}
	return r, nil
}

// parse returns errors that follow "FILE is".
func parse(data []byte) (*Report, error) {
	var d document
	if err := json.Unmarshal(data, &d); err != nil || d.Format != format {
		return nil, errors.New("not a whole report of `isaac-sim run --report`")
	}
	r := &Report{
		Shards: d.Shards, Seeds: d.Seeds, Void: d.Void, Failure: d.Failure, Interrupted: d.Interrupted,
		Thresholds: d.Thresholds, Scenarios: d.Scenarios, Settings: d.Settings, Runs: d.Runs, Paced: d.Paced,
	}
	silent, counted := d.Figures[metrics.SilentFigure]
	r.Silent, r.Partial = int(silent), !counted
	r.Robots, r.Connected, r.Acknowledged = int(d.Figures["robots"]), int(d.Figures["connected"]), int(d.Figures["acknowledged"])
	r.Seconds, r.Skipped = d.Seconds, d.Skipped
	for i, counter := range metrics.Counters {
		r.Counters[i] = d.Counters[counter.Name]
	}
	for i, timing := range metrics.Timings {
		r.Timings[i], r.Unanswered[i] = d.Histograms[timing.Name], d.Timings[timing.Name].Unanswered
	}
	if damage := d.damage(r); damage != "" {
		return nil, errors.New("damaged: " + damage)
	}
	return r, nil
}

// damage names what is missing from a document, or at odds with the report read
// from it; "" if nothing. A gap would read as 0, which could pass a threshold.
func (d *document) damage(r *Report) string {
	figures := r.FiguresByName()
	names := slices.Sorted(maps.Keys(figures))
	for _, name := range names {
		if value, present := d.Figures[name]; !present || value < 0 {
			return "it has no sound figure " + name
		}
	}
	for _, counter := range metrics.Counters {
		if _, present := d.Counters[counter.Name]; !present {
			return "it has no counter " + counter.Name
		}
	}
	for i, timing := range metrics.Timings {
		histogram, present := d.Histograms[timing.Name]
		needed := !isOptional(i) || d.Timings[timing.Name].Count > 0
		if needed && !present || !histogram.IsConsistent() || r.Unanswered[i] > histogram.Count {
			return "it has no sound histogram of " + timing.Name
		}
	}
	for i, shard := range d.Shards {
		if shard.Index < 0 || shard.Index >= shard.Count || shard.Count != d.Shards[0].Count || slices.Contains(d.Shards[:i], shard) {
			return fmt.Sprintf("it cannot be of shard %d/%d", shard.Index, shard.Count)
		}
	}
	for _, run := range d.Scenarios {
		if !slices.Contains(scenario.Statuses, run.Status) {
			return "a scenario in it has no verdict"
		}
	}
	switch {
	case r.Seconds < 0 || r.Skipped < 0:
		return "a time in it is negative"
	case max(r.Connected, r.Acknowledged, r.Silent) > r.Robots:
		return "it has more robots connected, acknowledged or silent than it has robots"
	case d.Status != r.Status():
		return fmt.Sprintf("its status is %q, but its contents give %q", d.Status, r.Status())
	}
	for _, name := range names {
		if stored := d.Figures[name]; stored != figures[name] {
			return fmt.Sprintf("its figure %s is %v, which its contents do not bear out", name, stored)
		}
	}
	return ""
}
