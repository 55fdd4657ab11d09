// Package trial runs scenario files for `isaac-sim test`: on virtual time, live
// against a host program that it starts, or on a real board.
package trial

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/live/device"
	"github.com/isaac-tools/isaac-sim/internal/live/logbook"
	"github.com/isaac-tools/isaac-sim/internal/live/verdicts"
	"github.com/isaac-tools/isaac-sim/internal/plaintext"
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
	Log           *logbook.Book // for a trace; nil for none

	// Reproduce gives the command that runs one scenario again.
	Reproduce func(path string, seed uint64) string
}

// job is one run of one trial.
type job struct {
	trial   int
	seed    uint64
	outcome verdicts.Outcome
	err     error
	done    chan struct{}
}

// Run plays every trial, side by side, and reports each one's runs in order.
func (b *Batch) Run(ctx context.Context, report func([]verdicts.Outcome)) error {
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
				inSlot(func() { j.outcome, j.err = b.playJob(ctx, b.Trials[j.trial], j.seed, recordIn) })
				close(j.done)
			}
		})
	}
	var outcomes []verdicts.Outcome
	shrunk := false
	for j := range ordered {
		<-j.done
		if j.err != nil || ctx.Err() != nil {
			return cmp.Or(j.err, scenarios.ErrStopped)
		}
		trial := b.Trials[j.trial]
		if j.outcome.Status == scenarios.Failed && j.outcome.Schedule != nil && !shrunk {
			inSlot(func() { j.err = b.shrink(ctx, trial, &j.outcome, names[j.trial]) })
			shrunk = true
			if j.err != nil {
				return j.err
			}
		}
		if outcomes = append(outcomes, j.outcome); len(outcomes) == b.runsOf(trial) {
			report(outcomes)
			outcomes, shrunk = nil, false
		}
	}
	if ctx.Err() != nil {
		return scenarios.ErrStopped
	}
	return nil
}

func (b *Batch) runsOf(trial Trial) int { return cmp.Or(b.Seeds, trial.Runs) }

// deal hands out the jobs, in order.
func (b *Batch) deal(ctx context.Context, queue, ordered chan<- *job) {
	defer close(queue)
	defer close(ordered)
	send := func(to chan<- *job, j *job) bool {
		select {
		case to <- j:
			return true
		case <-ctx.Done():
			return false
		}
	}
	shutAt := len(b.Trials) // the gate that failed
	for i, trial := range b.Trials {
		first := uint64(defaultSeed)
		if b.Seed != nil {
			first = *b.Seed
		} else if trial.HasSeed {
			first = trial.Seed
		}
		for run := range b.runsOf(trial) {
			j, skip := &job{trial: i, seed: first + uint64(run), done: make(chan struct{})}, trial.Skip
			if i > shutAt {
				skip = "the host did not acknowledge HELLO in " + b.Trials[shutAt].File
			}
			switch {
			case skip != "":
				j.outcome.Result = trial.NewResult(j.seed)
				j.outcome.Status, j.outcome.Reason = scenarios.Skipped, skip
				close(j.done)
			case !send(queue, j):
				return
			case trial.Source.Gate:
				<-j.done
				if j.err == nil && j.outcome.Status == scenarios.Failed && j.outcome.Metrics.Answered(metrics.HelloAck) == 0 {
					shutAt = i
				}
			}
			if !send(ordered, j) {
				return
			}
		}
	}
}

func (b *Batch) playJob(ctx context.Context, trial Trial, seed uint64, recordIn string) (verdicts.Outcome, error) {
	plan := trial.Plan(seed)
	outcome, err := b.play(ctx, trial, plan, recordIn)
	if err != nil {
		return outcome, fmt.Errorf("%s: %w", trial.File, err)
	}
	outcome.Reproduce = b.Reproduce(trial.Source.Path, seed)
	if outcome.Status != scenarios.Failed || plan.Chaos == nil || b.HostCommand == nil {
		return outcome, nil
	}
	// An outside host is not deterministic, so a schedule must fail twice to count.
	again, err := b.play(ctx, trial, plan, "")
	if err == nil && again.Status != scenarios.Failed {
		again.Reproduce, again.Note = outcome.Reproduce, "this schedule failed once and not again, so it does not count: "+outcome.Failure.Error()
		return again, nil
	}
	return outcome, err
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
