package testrun

import (
	"bytes"
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"path/filepath"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
	"github.com/isaac-tools/isaac-sim/internal/report"
)

// DefaultFailureFolder is where shrunk chaos schedules are written.
const DefaultFailureFolder = "isaac-sim-failures"

// shrink finds the fewest faults of a failed chaos run that fail in the same
// place, and writes them out as a plain scenario.
func (b *Batch) shrink(ctx context.Context, loaded Loaded, outcome *report.Outcome, name string) error {
	plan, deadline := loaded.Plan(outcome.Seed), time.Now().Add(b.ShrinkTime)
	needed := 1
	if b.Host != nil && (outcome.Rerun == nil || !outcome.Rerun.Repeatable) {
		needed = 2
	}
	var complete bool
	plan.Chaos, complete = plan.Chaos.Shrink(func(schedule scenario.Schedule) (failed, gaveUp bool) {
		for range needed {
			if ctx.Err() != nil || time.Now().After(deadline) {
				return false, true
			}
			again, err := b.play(ctx, loaded, scenario.Plan{Seed: plan.Seed, Chaos: schedule}, "", nil)
			if err != nil || again.Status != scenario.Failed || again.Failure.Line != outcome.Failure.Line {
				return false, err != nil
			}
		}
		return true, false
	})
	folder, err := filepath.Abs(b.FailureFolder)
	if err != nil {
		return err
	}
	text := loaded.PlainText(plan, func(path string) string {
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
	outcome.Shrunk = &report.Shrunk{File: file.Path(), Faults: plan.Chaos.Lines(), Complete: complete, Reproduce: b.Reproduce(file.Path(), plan.Seed)}
	return file.Save(append(text, checksumLine(text)...))
}

const (
	shrunkHeading  = "# The fewest faults of a chaos schedule that still fail.\n"
	checksumPrefix = "# A later run may replace this file, unless it has been edited. Checksum: "
)

func checksumLine(text []byte) string {
	return fmt.Sprintf("%s%08x\n", checksumPrefix, crc32.ChecksumIEEE(text))
}

// shrunkFile is private, since a scenario's steps may hold secrets. One that the
// user has edited is the user's; the files of earlier releases have no checksum.
var shrunkFile = &outputs.Kind{Name: "a shrunk scenario", Private: true, Matches: func(content io.Reader) bool {
	whole, err := io.ReadAll(io.LimitReader(content, yamlfile.MaxBytes))
	text, _, hasChecksum := bytes.Cut(whole, []byte(checksumPrefix))
	return err == nil && bytes.HasPrefix(text, []byte(shrunkHeading)) && (!hasChecksum || string(whole[len(text):]) == checksumLine(text))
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
