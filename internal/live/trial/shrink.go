package trial

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/live/verdicts"
	"github.com/isaac-tools/isaac-sim/internal/outputs"
	"github.com/isaac-tools/isaac-sim/scenarios"
)

// DefaultFailureFolder is where shrunk chaos schedules are written.
const DefaultFailureFolder = "isaac-sim-failures"

// shrink finds the fewest faults of a failed chaos run that fail in the same
// place, and writes them out as a plain scenario.
func (b *Batch) shrink(ctx context.Context, trial Trial, outcome *verdicts.Outcome, name string) error {
	plan, deadline := trial.Plan(outcome.Seed), time.Now().Add(b.ShrinkTime)
	needed := 1
	if b.HostCommand != nil {
		needed = 2
	}
	var complete bool
	plan.Chaos, complete = plan.Chaos.Shrink(func(schedule scenarios.Schedule) (failed, gaveUp bool) {
		for range needed {
			if ctx.Err() != nil || time.Now().After(deadline) {
				return false, true
			}
			again, err := b.play(ctx, trial, scenarios.Plan{Seed: plan.Seed, Chaos: schedule}, "")
			if err != nil || again.Status != scenarios.Failed || again.Failure.Line != outcome.Failure.Line {
				return false, err != nil
			}
		}
		return true, false
	})
	folder, err := filepath.Abs(b.FailureFolder)
	if err != nil {
		return err
	}
	text := trial.PlainText(plan, func(path string) string {
		absolute, _ := filepath.Abs(path) // as above, it can only fail without a working folder
		if relative, err := filepath.Rel(folder, absolute); err == nil {
			return filepath.ToSlash(relative)
		}
		return filepath.ToSlash(absolute)
	})
	file, err := claimShrunk(filepath.Join(b.FailureFolder, fmt.Sprintf("%s-seed-%d", name, plan.Seed)))
	if err != nil {
		return err
	}
	defer file.Close()
	outcome.Shrunk = &verdicts.Shrunk{File: file.Path(), Faults: plan.Chaos.Lines(), Complete: complete, Reproduce: b.Reproduce(file.Path(), plan.Seed)}
	return file.Save(text)
}

// shrunkFile is private, since a scenario's steps may hold secrets.
var shrunkFile = &outputs.Kind{Name: "a shrunk scenario", Private: true, Matches: func(content io.Reader) bool {
	const heading = "# The fewest faults of a chaos schedule that still fail.\n"
	start, _ := io.ReadAll(io.LimitReader(content, int64(len(heading))))
	return string(start) == heading
}}

// claimShrunk claims STEM.yaml or, if that may not be replaced, STEM-2.yaml and
// so on. The name is ours to choose, and a refusal this late would cost the verdict.
func claimShrunk(stem string) (*outputs.File, error) {
	const maxNames = 100
	file, err := outputs.Claim(stem+".yaml", shrunkFile)
	for number := 2; file == nil && number <= maxNames; number++ {
		file, _ = outputs.Claim(fmt.Sprintf("%s-%d.yaml", stem, number), shrunkFile)
	}
	if file == nil {
		return nil, err
	}
	return file, nil
}
