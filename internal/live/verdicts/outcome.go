// Package verdicts writes the results of scenario runs for people, as JUnit
// XML and as JSON.
package verdicts

import (
	"time"

	"github.com/isaac-tools/isaac-sim/scenarios"
)

// Outcome is a run's result, with what only the shell knows of it.
type Outcome struct {
	*scenarios.Result
	Took       time.Duration
	Reproduce  string // the command
	Note       string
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
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
	Void    int `json:"void"`
}

// Count tallies outcomes.
func Count(outcomes []Outcome) (tally Tally) {
	counters := map[scenarios.Status]*int{
		scenarios.Passed: &tally.Passed, scenarios.Failed: &tally.Failed, scenarios.Skipped: &tally.Skipped, scenarios.Void: &tally.Void,
	}
	for _, outcome := range outcomes {
		*counters[outcome.Status]++
	}
	return tally
}
