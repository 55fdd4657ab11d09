package testrun

import (
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/report"
)

// Diagnosis is a failed run that stands in reports for a device's mismatches.
func Diagnosis(mismatches []string) report.Outcome {
	const file = "diagnosis"
	return report.Outcome{Result: &scenario.Result{
		Name: "The board agrees with the wire profile and the body", File: file, Robots: 1, Status: scenario.Failed,
		Failure: &scenario.Failure{File: file, Check: "every frame of the session", Expected: "no mismatch", Actual: strings.Join(mismatches, "\n")},
	}}
}
