// Package report writes the results of scenario runs for people, as JUnit
// XML and as JSON.
package report

import (
	"fmt"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
)

// Outcome is a run's result, with the details that come from outside the simulation.
type Outcome struct {
	*scenario.Result
	Took time.Duration
	// JudgedAt is when a live run had its verdict. That is after Simulated if it waited for the host to come back.
	JudgedAt   time.Duration
	Reproduce  string   // the command
	HostOutput []string // its last lines, on a failure
	Schedule   []string // the faults that chaos drew
	Shrunk     *Shrunk
	// Paced is nil unless the virtual clock had to keep the real pace.
	Paced *Paced
	// Held is the virtual time that passed while a thread of the host spun, and did not wait.
	Held time.Duration
	// Rerun is set if a host on the virtual clock failed, and was played again.
	Rerun *Rerun
}

// Paced is the part of a run on the virtual clock that passed at the real pace,
// since the host or a robot was waiting on something outside it.
type Paced struct {
	Seconds float64 `json:"seconds"`
	// WaitingOn is the first address that was waited on.
	WaitingOn string `json:"waiting_on"`
}

func (p *Paced) String() string {
	return fmt.Sprintf("%.3f s passed at the real pace, while the run waited on %s, which is outside the virtual clock", p.Seconds, p.WaitingOn)
}

// Rerun says how a second playing of a failed run compared with the first.
type Rerun struct {
	// Repeatable is set if it had the same frames, and failed at the same check and time.
	Repeatable bool `json:"repeatable"`
	// Difference is nil if the frames were the same for as long as both runs lasted.
	Difference *Difference `json:"first_difference,omitempty"`
}

// Difference is where the frames of two runs first differ.
type Difference struct {
	At float64 `json:"at_s"`
	// Robot, First and Second are "" if the runs were too long for their frames to
	// be kept. They then differ at At, or a little after.
	Robot string `json:"robot,omitempty"`
	// First and Second are the frame that each run had there, decoded.
	First  string `json:"first,omitempty"`
	Second string `json:"second,omitempty"`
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
