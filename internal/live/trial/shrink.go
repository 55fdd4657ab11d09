package trial

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/live/userfiles"
	"github.com/isaac-tools/isaac-sim/internal/live/verdicts"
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
	path := filepath.Join(b.FailureFolder, fmt.Sprintf("%s-seed-%d.yaml", name, plan.Seed))
	if err = os.MkdirAll(folder, 0o755); err == nil {
		err = os.WriteFile(path, text, 0o600) // its steps may hold provisioning secrets
	}
	outcome.Shrunk = &verdicts.Shrunk{File: path, Faults: plan.Chaos.Lines(), Complete: complete, Reproduce: b.Reproduce(path, plan.Seed)}
	return userfiles.Explain(path, err)
}
