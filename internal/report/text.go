package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// maxDetailed is how many runs of one file are explained in full.
const maxDetailed = 3

// Labels are the words that begin the line of a result.
var Labels = map[scenario.Status]string{
	scenario.Passed: "ok  ", scenario.Failed: "FAIL", scenario.Skipped: "skip", scenario.Void: "VOID",
	scenario.Flaky: "FLAKY", scenario.Interrupted: "INTERRUPTED",
}

func (t Tally) String() string {
	text := fmt.Sprintf("%d passed, %d failed", t.Passed, t.Failed)
	for _, status := range []scenario.Status{scenario.Flaky, scenario.Interrupted, scenario.Skipped, scenario.Void} {
		if count := *t.of(status); count > 0 {
			text += fmt.Sprintf(", %d %s", count, status)
		}
	}
	return text
}

// Text reports the runs of one file: a line, and the details of what went wrong.
func Text(outcomes []Outcome) string {
	first, tally := outcomes[0], Count(outcomes)
	var simulated time.Duration
	var bursts metrics.Histogram
	var paced Paced
	var held time.Duration
	for _, outcome := range outcomes {
		simulated += outcome.Simulated
		bursts.Merge(&outcome.Metrics.Timings[metrics.CPUBurst])
		held += outcome.Held
		if p := outcome.Paced; p != nil {
			paced = Paced{paced.Seconds + p.Seconds, cmp.Or(paced.WaitingOn, p.WaitingOn)}
		}
	}
	// The gravest come first, so that skips do not crowd out a failure.
	outcomes = slices.SortedStableFunc(slices.Values(outcomes), func(a, b Outcome) int {
		return slices.Index(scenario.Statuses, a.Status) - slices.Index(scenario.Statuses, b.Status)
	})
	label := Labels[outcomes[0].Status]
	extent := fmt.Sprintf("%.1f s", simulated.Seconds())
	if len(outcomes) > 1 {
		extent = fmt.Sprintf("%d seeds: %s", len(outcomes), tally)
	}
	if bursts.Count > 0 {
		extent += fmt.Sprintf("; longest CPU burst %.0f ms", bursts.Max)
	}
	text := plaintext.Line(fmt.Sprintf("%s  %s: %s (%s)", label, first.File, first.Name, extent)) + "\n"
	if held > 0 {
		text += "      " + labelled("held", scenario.Seconds(held)+" passed while the host read the clock, polled or opened files without ever waiting; such work may take another time in reality") + "\n"
	}
	if paced.Seconds > 0 {
		text += "      " + labelled("paced", paced.String()) + "\n"
	}
	var otherSeeds []string
	detailed := 0
	for _, outcome := range outcomes {
		details := outcome.details()
		if details == nil {
			continue
		}
		detailed++
		if detailed <= maxDetailed {
			text += "      " + strings.Join(details, "\n      ") + "\n"
			if outcome.Failure != nil {
				text += "\n"
			}
		} else if outcome.Status == scenario.Failed || outcome.Status == scenario.Flaky {
			otherSeeds = append(otherSeeds, fmt.Sprint(outcome.Seed))
		}
	}
	if len(otherSeeds) > 0 {
		const maxListed = 20
		text += fmt.Sprintf("      %d more seeds failed, among them %s\n", len(otherSeeds), strings.Join(otherSeeds[:min(len(otherSeeds), maxListed)], ", "))
	}
	return text
}

func labelled(label, value string) string {
	return fmt.Sprintf("%-10s %s", label, plaintext.Line(value))
}

// lines explains a rerun that differed; nil for any other.
func (r *Rerun) lines() []string {
	const lead = "this host is not repeatable: played again with the same seed, "
	switch {
	case r == nil || r.Repeatable:
		return nil
	case r.Difference == nil:
		return []string{"it had the same frames but ended differently, as when the verdict rests on CPU time, output or files"}
	case r.Difference.Robot == "":
		return []string{fmt.Sprintf(lead+"it first differed soon after %.3f s, too far in for the frames to be kept", r.Difference.At)}
	}
	d := r.Difference
	return []string{fmt.Sprintf(lead+"it first differed at %.3f s on %s", d.At, d.Robot), "first run:  " + d.First, "second run: " + d.Second}
}

// details are the lines that explain an outcome; nil for a plain pass.
func (o Outcome) details() (lines []string) {
	row := func(label string, values ...string) {
		for _, value := range values {
			if value != "" {
				lines, label = append(lines, labelled(label, value)), ""
			}
		}
	}
	row("because", o.Reason)
	f := o.Failure
	if f == nil {
		return lines
	}
	const longestCheck = 300
	row("check", fmt.Sprintf("%s:%d: %.*s", f.File, f.Line, longestCheck, f.Check))
	when := scenario.Seconds(f.At)
	if f.Robot != "" {
		when += " on " + f.Robot
	}
	row("at", fmt.Sprintf("%s, seed %d", when, o.Seed))
	row("expected", f.Expected)
	row("actual", f.Actual)
	for _, threshold := range o.Thresholds {
		if !threshold.Passed && threshold.Text != f.Expected {
			row("and", fmt.Sprintf("%s: %s", threshold.Text, threshold.Actual))
		}
	}
	row("faults", f.Faults...)
	if f.Faults == nil && f.Robot != "" {
		row("faults", "none in force")
	}
	row("frames", f.Frames...)
	row("host said", o.HostOutput...)
	row("rerun", o.Rerun.lines()...)
	row("reproduce", o.Reproduce)
	if s := o.Shrunk; s != nil {
		summary := fmt.Sprintf("%d of the %d faults that chaos drew are enough:", len(s.Faults), len(o.Schedule))
		if len(s.Faults) == 0 {
			summary = "it fails without any of the faults that chaos drew"
		} else if !s.Complete {
			summary = "time ran out, so there may be fewer; " + summary
		}
		row("shrunk", append(append([]string{summary}, s.Faults...), s.Reproduce)...)
	}
	return lines
}
