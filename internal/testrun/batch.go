// Package testrun runs scenario files for `isaac-sim test`: on virtual time, live
// against a host program that it starts, or on a real board.
package testrun

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/console/logbook"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/internal/testrun/device"
	"github.com/isaac-tools/isaac-sim/scenarios"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// defaultSeed is fixed, so that a test gives the same verdict every time.
const defaultSeed = 1

// Batch is scenarios to run, and how.
type Batch struct {
	Trials []Trial
	// Seed, if set, overrides each file's. Seeds is how many to try, from that
	// one up; 0 leaves it to the file.
	Seed  *uint64
	Seeds int
	Jobs  int

	Device        *device.Board // nil for simulated robots; it needs Jobs to be 1
	HostCommand   []string      // nil for the built-in host
	TeleopCommand string
	ProfileFile   string
	MaxLag        time.Duration

	RecordFolder  string
	FailureFolder string
	ShrinkTime    time.Duration
	Log           *logbook.Logger // for a trace; nil for none

	// Reproduce gives the command that runs one scenario again.
	Reproduce func(path string, seed uint64) string
}

// job is one run of one trial.
type job struct {
	trial   int
	seed    uint64
	outcome report.Outcome // with no Result if the run was never made
	err     error
	done    chan struct{}
}

func (j *job) failed() bool {
	return j.err == nil && j.outcome.Result != nil && j.outcome.Status == scenarios.Failed
}

// Run plays every trial, side by side, and reports each one's runs in order.
// If ctx ends, or a run cannot be made, the rest are reported as interrupted.
func (b *Batch) Run(ctx context.Context, show func([]report.Outcome)) error {
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel()
	names := b.folderNames()
	// ordered runs ahead of the report by a bounded number of jobs.
	queue, ordered := make(chan *job), make(chan *job, 16*b.Jobs)
	// Shrinking takes a slot too, or it would start a second copy of a host
	// that can only run alone.
	slots := make(chan struct{}, b.Jobs)
	inSlot := func(work func()) {
		slots <- struct{}{}
		defer func() { <-slots }()
		work()
	}
	workers.Go(func() { b.deal(ctx, queue, ordered) })
	for range b.Jobs {
		workers.Go(func() {
			for j := range queue {
				recordIn := ""
				if b.RecordFolder != "" {
					recordIn = filepath.Join(b.RecordFolder, fmt.Sprintf("%s-seed-%d", names[j.trial], j.seed))
				}
				inSlot(func() {
					if ctx.Err() == nil {
						j.outcome, j.err = b.playJob(ctx, b.Trials[j.trial], j.seed, recordIn)
					}
				})
				close(j.done)
			}
		})
	}
	var broken error
	outcomes, reported := make([][]report.Outcome, len(b.Trials)), 0
	shrunk := -1 // the last trial to have had a schedule shrunk
	for j := range ordered {
		<-j.done
		if j.failed() && j.outcome.Schedule != nil && j.trial != shrunk {
			shrunk = j.trial
			inSlot(func() { j.err = b.shrink(ctx, b.Trials[j.trial], &j.outcome, names[j.trial]) })
		}
		if j.err != nil {
			broken = cmp.Or(broken, j.err)
			cancel()
		}
		if j.outcome.Result != nil && (j.err == nil || j.outcome.Status == scenarios.Failed) {
			outcomes[j.trial] = append(outcomes[j.trial], j.outcome)
		}
		if len(outcomes[reported]) == b.runsOf(b.Trials[reported]) {
			show(b.concluded(reported, outcomes[reported]))
			reported++
		}
	}
	for ; reported < len(b.Trials); reported++ {
		show(b.concluded(reported, outcomes[reported]))
	}
	return broken
}

// concluded completes the outcomes of a trial. Runs that were never made become
// one interrupted outcome, and chaos that fired in no run fails.
func (b *Batch) concluded(index int, outcomes []report.Outcome) []report.Outcome {
	trial := b.Trials[index]
	if left := b.runsOf(trial) - len(outcomes); left > 0 {
		result := trial.NewResult(b.firstSeed(trial) + uint64(len(outcomes)))
		result.Status, result.Reason = scenarios.Interrupted, fmt.Sprintf("the test was stopped with %d run(s) of this file still to make", left)
		return append(outcomes, report.Outcome{Result: result})
	}
	if !slices.ContainsFunc(outcomes, func(o report.Outcome) bool { return o.Reason != scenarios.NoChaosFired }) {
		first := outcomes[0].Result
		first.Status, first.Reason, first.Failure = scenarios.Failed, "", trial.ChaosFailure(first)
	}
	return outcomes
}

func (b *Batch) firstSeed(trial Trial) uint64 {
	switch {
	case b.Seed != nil:
		return *b.Seed
	case trial.HasSeed:
		return trial.Seed
	}
	return defaultSeed
}

func (b *Batch) runsOf(trial Trial) int { return cmp.Or(b.Seeds, trial.Runs) }

// deal hands out the jobs, in order.
func (b *Batch) deal(ctx context.Context, queue, ordered chan<- *job) {
	defer close(queue)
	defer close(ordered)
	shutAt := len(b.Trials) // the gate that failed
	for i, trial := range b.Trials {
		for run := range b.runsOf(trial) {
			if ctx.Err() != nil {
				return
			}
			j, skip := &job{trial: i, seed: b.firstSeed(trial) + uint64(run), done: make(chan struct{})}, trial.Skip
			if i > shutAt {
				skip = "the host did not acknowledge HELLO in " + b.Trials[shutAt].File
			}
			if skip != "" {
				j.outcome.Result = trial.NewResult(j.seed)
				j.outcome.Status, j.outcome.Reason = scenarios.Skipped, skip
				close(j.done)
			} else {
				queue <- j
			}
			if trial.Source.Gate {
				<-j.done
				if j.failed() && j.outcome.Metrics.Answered(metrics.HelloAck) == 0 {
					shutAt = i
				}
			}
			ordered <- j
		}
	}
}

func (b *Batch) playJob(ctx context.Context, trial Trial, seed uint64, recordIn string) (report.Outcome, error) {
	plan := trial.Plan(seed)
	outcome, err := b.play(ctx, trial, plan, recordIn)
	if err != nil {
		return outcome, fmt.Errorf("%s: %w", trial.File, err)
	}
	outcome.Reproduce = b.Reproduce(trial.Source.Path, seed)
	if outcome.Status != scenarios.Failed || plan.Chaos == nil || b.HostCommand == nil {
		return outcome, nil
	}
	// An outside host is not deterministic, so the schedule is tried again before it is shrunk.
	if again, err := b.play(ctx, trial, plan, ""); err == nil && again.Status == scenarios.Passed {
		outcome.Status, outcome.Reason = scenarios.Flaky, "it failed as below, and passed when the same schedule was played again"
	}
	return outcome, nil
}

// folderNames gives each trial a name of its own for the files that it leaves.
func (b *Batch) folderNames() []string {
	names, seen := make([]string, len(b.Trials)), map[string]int{}
	for i, trial := range b.Trials {
		name := plaintext.FileName(strings.TrimSuffix(filepath.Base(trial.File), filepath.Ext(trial.File)))
		seen[strings.ToLower(name)]++
		if seen[strings.ToLower(name)] > 1 {
			name += fmt.Sprintf(".%d", seen[strings.ToLower(name)])
		}
		names[i] = name
	}
	return names
}
