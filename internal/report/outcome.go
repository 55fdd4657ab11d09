// Package report writes the results of scenario runs for people, as JUnit
// XML and as JSON.
package report

import (
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
)

// Outcome is a run's result, with the details that come from outside the simulation.
type Outcome struct {
	*scenario.Result
	Took       time.Duration
	Reproduce  string   // the command
	HostOutput []string // its last lines, on a failure
	Schedule   []string // the faults that chaos drew
	Shrunk     *Shrunk
}

// Shrunk is the fewest faults of a chaos schedule that still fail.
type Shrunk struct {
	File   string   `json:"file"`
	Faults []string `json:"faults"`
	// Complete is false if the time for shrinking ran out.
	Complete  bool   `json:"complete"`
	Reproduce string `json:"reproduce"`
}

// Tally counts runs by their verdicts.
type Tally struct {
	Passed      int `json:"passed"`
	Failed      int `json:"failed"`
	Skipped     int `json:"skipped"`
	Void        int `json:"void"`
	Flaky       int `json:"flaky"`
	Interrupted int `json:"interrupted"`
}

// of returns the count of one verdict.
func (t *Tally) of(status scenario.Status) *int {
	return map[scenario.Status]*int{
		scenario.Passed: &t.Passed, scenario.Failed: &t.Failed, scenario.Skipped: &t.Skipped,
		scenario.Void: &t.Void, scenario.Flaky: &t.Flaky, scenario.Interrupted: &t.Interrupted,
	}[status]
}

// Add counts one more verdict.
func (t *Tally) Add(status scenario.Status) { *t.of(status)++ }

// Count tallies outcomes.
func Count(outcomes []Outcome) (tally Tally) {
	for _, outcome := range outcomes {
		tally.Add(outcome.Status)
	}
	return tally
}

// Status is the gravest verdict of the runs, and Skipped if there were none.
func (t Tally) Status() scenario.Status {
	for _, status := range scenario.Statuses {
		if *t.of(status) > 0 {
			return status
		}
	}
	return scenario.Skipped
}
