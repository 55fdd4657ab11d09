// Package testrun runs scenario files for `isaac-sim test`: with the built-in
// host, against a host program that it starts, or on a real board.
package testrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/isaac-tools/isaac-sim/internal/console/logbook"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/internal/run"
	"github.com/isaac-tools/isaac-sim/internal/run/peripherals"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// defaultSeed is fixed, so that a test gives the same verdict every time.
const defaultSeed = 1

// Batch is a list of scenarios, and the settings to run them with.
type Batch struct {
	Scenarios []Loaded
	// Seed, if set, overrides each file's. Seeds is how many to try, from that
	// one up; 0 leaves it to the file.
	Seed  *uint64
	Seeds int
	Jobs  int

	run.Commands
	MaxLag time.Duration

	RecordFolder  string
	FailureFolder string
	ShrinkTime    time.Duration
	Log           *logbook.Logger // for a trace; nil for none

	// Reproduce gives the command that runs one scenario again.
	Reproduce func(path string, seed uint64) string

	device scenario.Device // set by RunOnDevice
}

// job is one run of one scenario.
type job struct {
	index   int // in Batch.Scenarios
	seed    uint64
	outcome report.Outcome // with no Result if the run was never made
	err     error
	done    chan struct{}
}

// start has a worker do work, once one is free, and then closes done.
func (j *job) start(workers *errgroup.Group, work func()) {
	done := make(chan struct{})
	j.done = done
	workers.Go(func() error {
		defer close(done)
		work()
		return nil
	})
}

func (j *job) failed() bool {
	return j.err == nil && j.outcome.Result != nil && j.outcome.Status == scenario.Failed
}

// Run plays every scenario, side by side, and reports each one's runs in order.
// If ctx ends, or a run cannot be made, the rest are reported as interrupted.
func (b *Batch) Run(ctx context.Context, show func([]report.Outcome)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var workers errgroup.Group
	workers.SetLimit(b.Jobs)
	names := b.folderNames()
	// The buffer limits how many jobs can run ahead of the one that is reported next.
	ordered := make(chan *job, 16*b.Jobs)
	go b.schedule(ctx, ordered, func(j *job) {
		j.start(&workers, func() {
			if ctx.Err() == nil {
				j.outcome, j.err = b.playJob(ctx, b.Scenarios[j.index], j.seed, names[j.index])
			}
			// Every other run would meet the same obstacle, perhaps only after a long wait.
			if _, unsupported := errors.AsType[run.VirtualClockError](j.err); unsupported {
				cancel()
			}
		})
	})
	var broken error
	outcomes, reported := make([][]report.Outcome, len(b.Scenarios)), 0
	shrunk := -1 // the last scenario to have had a schedule shrunk
	for j := range ordered {
		<-j.done
		if j.failed() && j.outcome.Schedule != nil && j.index != shrunk {
			shrunk = j.index
			// Shrinking takes a worker too, or it would start a second copy of a host that can only run alone.
			j.start(&workers, func() { j.err = b.shrink(ctx, b.Scenarios[j.index], &j.outcome, names[j.index]) })
			<-j.done
		}
		if j.err != nil {
			broken = cmp.Or(broken, j.err)
			cancel()
		}
		if j.outcome.Result != nil && (j.err == nil || j.outcome.Status == scenario.Failed) {
			outcomes[j.index] = append(outcomes[j.index], j.outcome)
		}
		if len(outcomes[reported]) == b.runsOf(b.Scenarios[reported]) {
			show(b.complete(reported, outcomes[reported]))
			reported++
		}
	}
	for ; reported < len(b.Scenarios); reported++ {
		show(b.complete(reported, outcomes[reported]))
	}
	return broken
}

// complete finishes the outcomes of a scenario. Runs that were never made become
// one interrupted outcome, and chaos that fired in no run fails.
func (b *Batch) complete(index int, outcomes []report.Outcome) []report.Outcome {
	loaded := b.Scenarios[index]
	if left := b.runsOf(loaded) - len(outcomes); left > 0 {
		result := loaded.NewResult(b.firstSeed(loaded) + uint64(len(outcomes)))
		result.Status, result.Reason = scenario.Interrupted, fmt.Sprintf("the test ended early, with %d run(s) of this file still to make", left)
		return append(outcomes, report.Outcome{Result: result})
	}
	if !slices.ContainsFunc(outcomes, func(o report.Outcome) bool { return o.Reason != scenario.NoChaosFired }) {
		first := outcomes[0].Result
		first.Status, first.Reason, first.Failure = scenario.Failed, "", loaded.ChaosFailure(first)
	}
	return outcomes
}

func (b *Batch) firstSeed(loaded Loaded) uint64 {
	switch {
	case b.Seed != nil:
		return *b.Seed
	case loaded.HasSeed:
		return loaded.Seed
	}
	return defaultSeed
}

func (b *Batch) runsOf(loaded Loaded) int { return cmp.Or(b.Seeds, loaded.Runs) }

// schedule starts the jobs, and sends them on in order.
func (b *Batch) schedule(ctx context.Context, ordered chan<- *job, start func(*job)) {
	defer close(ordered)
	failedGate := len(b.Scenarios) // its index, once a gate has failed
	for i, loaded := range b.Scenarios {
		for n := range b.runsOf(loaded) {
			if ctx.Err() != nil {
				return
			}
			j, skip := &job{index: i, seed: b.firstSeed(loaded) + uint64(n), done: make(chan struct{})}, loaded.Skip
			if i > failedGate {
				skip = "the host did not acknowledge HELLO in " + b.Scenarios[failedGate].File
			}
			if skip != "" {
				j.outcome.Result = loaded.NewResult(j.seed)
				j.outcome.Status, j.outcome.Reason = scenario.Skipped, skip
				close(j.done)
			} else {
				start(j)
			}
			if loaded.Source.Gate {
				<-j.done
				if j.failed() && j.outcome.Metrics.Answered(metrics.HelloAck) == 0 {
					failedGate = i
				}
			}
			ordered <- j
		}
	}
}

func (b *Batch) playJob(ctx context.Context, loaded Loaded, seed uint64, name string) (report.Outcome, error) {
	plan, recordIn := loaded.Plan(seed), ""
	if b.RecordFolder != "" {
		recordIn = filepath.Join(b.RecordFolder, fmt.Sprintf("%s-seed-%d", name, seed))
	}
	var frames *transcript
	if loaded.IsSupervised() {
		frames = newTranscript()
	}
	outcome, err := b.play(ctx, loaded, plan, recordIn, frames)
	if err != nil {
		return outcome, fmt.Errorf("%s: %w", loaded.File, err)
	}
	outcome.Reproduce = b.Reproduce(loaded.Source.Path, seed)
	// On the real clock a rerun is slow, so it is only made for a schedule that would be shrunk.
	if outcome.Status == scenario.Failed && (frames != nil || plan.Chaos != nil && b.Host != nil) {
		b.rerun(ctx, loaded, plan, &outcome, frames)
	}
	return outcome, nil
}

// rerun plays a failed run again, since an outside host may not be deterministic,
// and notes in outcome how that went. first is the run's frames, or nil on the real clock.
func (b *Batch) rerun(ctx context.Context, loaded Loaded, plan scenario.Plan, outcome *report.Outcome, first *transcript) {
	var second *transcript
	played := "schedule"
	if first != nil {
		second, played = newTranscript(), "seed"
	}
	if b.Log != nil {
		b.Log.Printf("%s failed with seed %d, and is played again", loaded.File, plan.Seed)
	}
	again, err := b.play(ctx, loaded, plan, "", second)
	if err != nil || again.Status == scenario.Interrupted {
		return
	}
	if first != nil {
		difference := first.compare(second, min(outcome.JudgedAt, again.JudgedAt))
		sameFailure := again.Failure != nil && again.Failure.Line == outcome.Failure.Line && again.Failure.At == outcome.Failure.At
		outcome.Rerun = &report.Rerun{Repeatable: difference == nil && sameFailure, Difference: difference}
	}
	if again.Status == scenario.Passed {
		outcome.Status, outcome.Reason = scenario.Flaky, "it failed as below, and passed when the same "+played+" was played again"
	}
}

// play runs one plan. An error means that the run could not be made at all.
// recordIn is a folder, or "". frames, if not nil, is given the run's frames.
func (b *Batch) play(ctx context.Context, loaded Loaded, plan scenario.Plan, recordIn string, frames *transcript) (outcome report.Outcome, err error) {
	options := run.Options{
		Scenario: loaded.Scenario, Plan: plan, Commands: b.Commands, Device: b.device, Peripherals: peripherals.Options{Record: recordIn, InFolders: true},
		Log: b.Log, Trace: true, Transports: loaded.Transports, AwaitHost: true, MaxLag: b.MaxLag,
	}
	if frames != nil {
		options.Observe = frames.watch
	}
	r, err := run.New(options)
	if err != nil {
		return outcome, outputs.RefusedError{Cause: err} // only the recordings can have been refused
	}
	if err = r.Start(ctx); err == nil {
		outcome, err = r.Play()
	}
	return outcome, cmp.Or(err, r.Close())
}

// folderNames gives each scenario a name of its own for the files that it leaves.
func (b *Batch) folderNames() []string {
	names, seen := make([]string, len(b.Scenarios)), map[string]int{}
	for i, loaded := range b.Scenarios {
		name := plaintext.FileName(strings.TrimSuffix(filepath.Base(loaded.File), filepath.Ext(loaded.File)))
		seen[strings.ToLower(name)]++
		if seen[strings.ToLower(name)] > 1 {
			name += fmt.Sprintf(".%d", seen[strings.ToLower(name)])
		}
		names[i] = name
	}
	return names
}
