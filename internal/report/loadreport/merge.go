package loadreport

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/sim"
)

// Settings is what runs must agree on to be parts of one fleet, by name.
type Settings map[string]string

// SettingsOf describes a run, given any of its robots. duration is 0 if it lasts until it is stopped.
func SettingsOf(s *scenario.Scenario, robot *sim.Config, duration time.Duration) Settings {
	roster := s.Roster()
	var bodies []string
	for _, body := range roster.Bodies {
		bodies = append(bodies, fmt.Sprintf("%s (%.4x, %s %v)", body.Name, body.Hash, body.Boards[0].Firmware, body.Boards[0].Revision))
	}
	settings := Settings{
		"bodies": strings.Join(bodies, ", "), "scenario": s.Name, "duration": duration.String(),
		"rate": fmt.Sprintf("%g Hz", robot.Profile.StreamHz), "ramp": fmt.Sprintf("%g/s", roster.Ramp), "activity": fmt.Sprint(robot.Activity),
		"clock": string(s.Clock()),
	}
	// Runs that were not split are added up, whatever their sizes.
	if roster.Shard.Count > 0 {
		settings["count"] = fmt.Sprint(roster.Count)
	}
	return settings
}

// runIDs identifies each run in the report. That of a single run is its length,
// which is measured to the nanosecond, and its number of frames. On the virtual
// clock, where those repeat, it is also the seed.
func (r *Report) runIDs() []string {
	if r.Runs != nil {
		return r.Runs
	}
	id := fmt.Sprintf("%v s, %d frames", r.Seconds, r.Achieved())
	if r.Settings["clock"] == string(scenario.VirtualClock) {
		id += fmt.Sprintf(", seeds %d", r.Seeds)
	}
	return []string{id}
}

// Merge adds another report. It refuses one that covers the same robots, or
// that is of another fleet.
func (r *Report) Merge(other *Report) error {
	if err := r.checkFits(other); err != nil {
		return err
	}
	if r.Settings == nil {
		r.Settings = other.Settings
	}
	r.Runs = append(r.Runs, other.runIDs()...)
	r.Totals.Merge(&other.Totals)
	r.Shards = slices.SortedFunc(slices.Values(append(r.Shards, other.Shards...)), func(a, b scenario.Shard) int { return a.Index - b.Index })
	r.Seeds = slices.Compact(slices.Sorted(slices.Values(append(r.Seeds, other.Seeds...))))
	r.Void, r.Failure, r.Interrupted = cmp.Or(r.Void, other.Void), cmp.Or(r.Failure, other.Failure), cmp.Or(r.Interrupted, other.Interrupted)
	if r.Paced == nil || other.Paced != nil && other.Paced.Seconds > r.Paced.Seconds {
		r.Paced = other.Paced
	}
	r.Scenarios = append(r.Scenarios, other.Scenarios...)
	for _, threshold := range other.Thresholds {
		if !slices.ContainsFunc(r.Thresholds, func(t scenario.ThresholdResult) bool { return t.Text == threshold.Text }) {
			r.Thresholds = append(r.Thresholds, threshold)
		}
	}
	return nil
}

func (r *Report) checkFits(other *Report) error {
	if r.Runs == nil {
		return nil // nothing has been merged yet
	}
	if (len(r.Shards) == 0) != (len(other.Shards) == 0) {
		return errors.New("the report of a shard cannot be merged with that of a fleet that was not split")
	}
	for _, shard := range other.Shards {
		if slices.Contains(r.Shards, shard) {
			return fmt.Errorf("shard %d/%d is there twice", shard.Index, shard.Count)
		} else if r.Shards[0].Count != shard.Count {
			return fmt.Errorf("it is from a split into %d shards, and the others into %d", shard.Count, r.Shards[0].Count)
		}
	}
	if slices.ContainsFunc(other.runIDs(), func(id string) bool { return slices.Contains(r.Runs, id) }) && len(r.Shards) == 0 {
		return errors.New("this run is there twice, by itself or inside a merged report")
	}
	for _, name := range slices.Sorted(maps.Keys(r.Settings)) {
		if value, known := other.Settings[name]; known && value != r.Settings[name] {
			return fmt.Errorf("it is from another fleet: it has %s %q, and the others %q", name, value, r.Settings[name])
		}
	}
	// A report need not have settings, but the shards of one fleet differ by one robot at the most.
	if len(r.Shards) > 0 && (r.Settings == nil || other.Settings == nil) {
		if ours, theirs := r.Robots/len(r.Shards), other.Robots/len(other.Shards); max(ours-theirs, theirs-ours) > 1 {
			return fmt.Errorf("it is from another fleet: it has %d robots a shard, and the others %d", theirs, ours)
		}
	}
	return nil
}

// whyIncomplete explains a merged report that lacks some of its fleet's shards; "" for any other.
func (r *Report) whyIncomplete() string {
	if r.Runs == nil || len(r.Shards) == 0 || len(r.Shards) == r.Shards[0].Count {
		return ""
	}
	return fmt.Sprintf("these reports cover only %d of the %d shards, so the fleet has not passed", len(r.Shards), r.Shards[0].Count)
}
