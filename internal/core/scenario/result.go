package scenario

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// Status is a run's verdict.
type Status string

// The verdicts.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped" // it could not observe what it is about
	Void    Status = "void"    // the simulator could not keep up, so it proves nothing
	// Flaky is a run that failed, and passed when it was played again.
	Flaky Status = "flaky"
	// Interrupted is a run that was stopped before its end.
	Interrupted Status = "interrupted"
)

// Statuses lists the verdicts, the gravest first.
var Statuses = []Status{Failed, Flaky, Interrupted, Void, Passed, Skipped}

// ErrStopped is what a Stage returns when the user ends the run.
var ErrStopped = errors.New("the run was stopped")

// skip ends a run with Skipped, for a reason.
type skip string

func (s skip) Error() string { return string(s) }

// Result is the outcome of one run.
type Result struct {
	Name, File string
	Seed       uint64
	Robots     int
	Clock      Clock
	Status     Status
	// Reason explains any Status but Passed and Failed.
	Reason string
	// Failure is set if the run failed, even if that is void.
	Failure    *Failure
	Simulated  time.Duration
	Metrics    metrics.Set
	Thresholds []ThresholdResult
}

// ThresholdResult is one threshold, judged.
type ThresholdResult struct {
	Text   string `json:"text"`
	Actual string `json:"actual"`
	Passed bool   `json:"passed"`
}

// Failure is what went wrong, and the robot's state at that moment.
type Failure struct {
	File             string
	Line             int
	Check            string // the step, rule or threshold, as written
	Robot            string // "" if it is about no one robot
	At               time.Duration
	Expected, Actual string
	Faults           []string // in force
	Frames           []string // the last few, decoded
}

func (f *Failure) Error() string {
	return fmt.Sprintf("%s:%d: expected %s; actual: %s", f.File, f.Line, f.Expected, f.Actual)
}

// Breach is an error from a Stage that fails the run by a rule of the stage's own,
// which no line of the file states.
type Breach struct {
	Rule             string
	Robot            string
	At               time.Duration
	Expected, Actual string
}

func (b *Breach) Error() string { return b.Actual }

func (r *Run) failureOfBreach(b *Breach) *Failure {
	c := check{r.root.Pos, b.Rule}
	failure := c.failure(b.Expected, b.Actual)
	// The robot has no probe if it joined during the run.
	if at := slices.IndexFunc(r.robots, func(robot sim.Config) bool { return robot.Name() == b.Robot }); at >= 0 {
		failure = r.failureOn(at, c, b.Expected, b.Actual)
	}
	failure.Robot, failure.At = b.Robot, b.At
	return failure
}

// NewResult returns a pass that measured nothing, for the caller to fill in.
func (s *Scenario) NewResult(seed uint64) *Result {
	return &Result{Name: s.Name, File: s.File, Seed: seed, Robots: len(s.robots), Clock: s.clock, Status: Passed}
}

func (result *Result) conclude(err error, r *Run) {
	if reason, skipped := errors.AsType[skip](err); skipped {
		result.Status, result.Reason = Skipped, string(reason)
	} else if failure, failed := errors.AsType[*Failure](err); failed {
		result.Status, result.Failure = Failed, failure
	} else if breach, breached := errors.AsType[*Breach](err); breached {
		result.Status, result.Failure = Failed, r.failureOfBreach(breach)
	} else if errors.Is(err, ErrStopped) {
		result.Status, result.Reason = Interrupted, fmt.Sprintf("it was stopped at %s, %s", Seconds(r.stage.Now()), r.current.place())
	} else if err != nil {
		result.Status, result.Failure = Failed, r.failure(r.current, "the run to go on", err.Error())
	}
}

// WhyVoid returns the reason for a Void verdict, or "" if lag is within limit.
func WhyVoid(lag, limit time.Duration) string {
	if lag <= limit {
		return ""
	}
	return fmt.Sprintf("the simulator fell %v behind, past --max-lag %v, so this run proves nothing about the host", lag.Round(time.Millisecond), limit)
}

// VoidIfLate takes back the verdict of a run in which the simulator fell too far behind.
func (result *Result) VoidIfLate(limit time.Duration) {
	lag := time.Duration(result.Metrics.Timings[metrics.Lag].Max * float64(time.Millisecond))
	if why := WhyVoid(lag, limit); why != "" && result.Status != Interrupted {
		result.Status, result.Reason = Void, why
	}
}

// Seconds writes a simulated time, such as "1.250 s".
func Seconds(at time.Duration) string { return fmt.Sprintf("%.3f s", at.Seconds()) }
