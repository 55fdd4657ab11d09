package testrun

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/internal/testrun/device"
)

// DeviceBody returns the one body of the scenarios that will be played, or nil if all are skipped.
func (b *Batch) DeviceBody() (common *bodies.Body, err error) {
	for _, loaded := range b.Scenarios {
		if loaded.Skip != "" {
			continue
		}
		body := loaded.Robots(0)[0].Body
		if common != nil && common.Hash != body.Hash {
			return nil, fmt.Errorf("the scenarios are for both %s and %s; say which the board is with --body", common.File, body.File)
		}
		common = body
	}
	return common, nil
}

// RunOnDevice is Run on a real board, one run at a time. It leaves the board at rest
// however that ends, and returns where the board disagreed with the profile or the body.
func (b *Batch) RunOnDevice(ctx context.Context, options device.Options, show func([]report.Outcome)) (mismatches []string, err error) {
	board, err := device.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	b.device, b.Jobs = board, 1
	defer func() { err = errors.Join(err, board.Close()) }()
	err = b.Run(ctx, show)
	return board.Mismatches(), err
}

// Diagnose returns the text that reports a real board's mismatches. If they are to
// fail the test, it also returns a failed run that stands for them in result files.
func Diagnose(mismatches []string, fail bool) (text string, failed []report.Outcome) {
	const file = "diagnosis"
	label := "note"
	if fail {
		label = "FAIL"
		failed = []report.Outcome{{Result: &scenario.Result{
			Name: "The board agrees with the wire profile and the body", File: file, Robots: 1, Status: scenario.Failed,
			Failure: &scenario.Failure{File: file, Check: "every frame of the session", Expected: "no mismatch", Actual: strings.Join(mismatches, "\n")},
		}}}
	}
	text = label + "  diagnosis: the board disagrees with the wire profile or the body\n"
	for _, mismatch := range mismatches {
		text += "      - " + plaintext.Line(mismatch) + "\n"
	}
	return text + "      `isaac-sim profile` prints the profile's entries, and --profile FILE overrides them.\n", failed
}
