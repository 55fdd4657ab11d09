package loadreport

import (
	"fmt"
	"slices"

	"github.com/isaac-tools/isaac-sim/scenarios"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// damage names what is missing from a document, or at odds with the report read
// from it; "" if nothing. A gap would read as 0, which could pass a threshold.
func (d *document) damage(r *Report) string {
	for _, figure := range metrics.Figures {
		if value, present := d.Figures[figure.Name]; !present || value < 0 {
			return "it has no sound figure " + figure.Name
		}
	}
	for _, counter := range metrics.Counters {
		if _, present := d.Counters[counter.Name]; !present {
			return "it has no counter " + counter.Name
		}
	}
	for _, timing := range metrics.Timings {
		if histogram, present := d.Histograms[timing.Name]; !present || !histogram.IsConsistent() {
			return "it has no sound histogram of " + timing.Name
		}
	}
	for i, shard := range d.Shards {
		if shard.Index < 0 || shard.Index >= shard.Count || shard.Count != d.Shards[0].Count || slices.Contains(d.Shards[:i], shard) {
			return fmt.Sprintf("it cannot be of shard %d/%d", shard.Index, shard.Count)
		}
	}
	for _, run := range d.Scenarios {
		if !slices.Contains([]scenarios.Status{scenarios.Passed, scenarios.Failed, scenarios.Skipped, scenarios.Void}, run.Status) {
			return "a scenario in it has no verdict"
		}
	}
	switch {
	case r.Seconds < 0 || r.Skipped < 0:
		return "a time in it is negative"
	case max(r.Connected, r.Acknowledged) > r.Robots:
		return "it has more robots connected or acknowledged than it has robots"
	case d.Status != r.Status():
		return fmt.Sprintf("its status is %q, but its contents give %q", d.Status, r.Status())
	}
	return ""
}
