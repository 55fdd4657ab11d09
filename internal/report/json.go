package report

import (
	"bytes"
	"encoding/json"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

type jsonReport struct {
	Tally
	Runs []Run `json:"runs"`
}

// Run is an outcome as JSON holds it.
type Run struct {
	Name       string                     `json:"name"`
	File       string                     `json:"file"`
	Seed       uint64                     `json:"seed"`
	Robots     int                        `json:"robots"`
	Clock      scenario.Clock             `json:"clock,omitempty"`
	Status     scenario.Status            `json:"status"`
	Reason     string                     `json:"reason,omitempty"`
	Simulated  float64                    `json:"simulated_s"`
	Took       float64                    `json:"wall_s"`
	Failure    *jsonFailure               `json:"failure,omitempty"`
	Thresholds []scenario.ThresholdResult `json:"thresholds,omitempty"`
	Counters   map[string]uint64          `json:"counters"`
	Timings    map[string]metrics.Summary `json:"timings"`
	Schedule   []string                   `json:"chaos,omitempty"`
	Shrunk     *Shrunk                    `json:"shrunk,omitempty"`
	Paced      *Paced                     `json:"paced,omitempty"`
	Held       float64                    `json:"held_s,omitempty"`
	Rerun      *Rerun                     `json:"rerun,omitempty"`
}

type jsonFailure struct {
	Line       int      `json:"line"`
	Check      string   `json:"check"`
	Robot      string   `json:"robot,omitempty"`
	At         float64  `json:"at_s"`
	Expected   string   `json:"expected"`
	Actual     string   `json:"actual"`
	Faults     []string `json:"faults,omitempty"`
	Frames     []string `json:"frames,omitempty"`
	HostOutput []string `json:"host_output,omitempty"`
	Reproduce  string   `json:"reproduce"`
}

// AsRun returns the outcome's form for JSON.
func (o Outcome) AsRun() Run {
	run := Run{
		Name: o.Name, File: o.File, Seed: o.Seed, Robots: o.Robots, Clock: o.Clock, Status: o.Status, Reason: o.Reason,
		Simulated: o.Simulated.Seconds(), Took: o.Took.Seconds(), Thresholds: o.Thresholds, Schedule: o.Schedule, Shrunk: o.Shrunk,
		Counters: o.Metrics.CountersByName(), Timings: o.Metrics.SummariesByName(), Paced: o.Paced, Held: o.Held.Seconds(), Rerun: o.Rerun,
	}
	if f := o.Failure; f != nil {
		run.Failure = &jsonFailure{f.Line, f.Check, f.Robot, f.At.Seconds(), f.Expected, f.Actual, f.Faults, f.Frames, o.HostOutput, o.Reproduce}
	}
	return run
}

// JSON writes the tally and every run.
func JSON(outcomes []Outcome) ([]byte, error) {
	report := jsonReport{Count(outcomes), make([]Run, len(outcomes))}
	for i, outcome := range outcomes {
		report.Runs[i] = outcome.AsRun()
	}
	return Indented(report)
}

// Indented writes a report as JSON that people can read too.
func Indented[T any](report T) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(report)
	return text.Bytes(), err
}
