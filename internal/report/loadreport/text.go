package loadreport

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// cause words a counter of frames that did not reach a host.
type cause struct {
	counter metrics.Counter
	words   string
}

var (
	// dropCauses add up to the figure "dropped".
	dropCauses = []cause{
		{metrics.QueueDrops, "in full queues"}, {metrics.BrokerDrops, "by the broker inside"},
		{metrics.Overruns, "on slow UARTs"}, {metrics.LagDrops, "by the simulator's lag"},
	}
	withholdCauses = []cause{{metrics.FaultDrops, "by faults"}, {metrics.LinkDownDrops, "while a link was down"}}
)

// byCause lists the causes that cost any frames.
func (r *Report) byCause(causes []cause) string {
	var items []string
	for _, c := range causes {
		if count := r.Counters[c.counter]; count > 0 {
			items = append(items, fmt.Sprintf("%d %s", count, c.words))
		}
	}
	return strings.Join(items, ", ")
}

// Text is the final summary.
func (r *Report) Text() string {
	var text strings.Builder
	row := func(label, format string, args ...any) {
		fmt.Fprintf(&text, "  %-13s %s\n", label, plaintext.Line(fmt.Sprintf(format, args...)))
	}
	fmt.Fprintf(&text, "summary of %.1f s\n", r.Seconds)
	if len(r.Shards) > 0 {
		row("shards", "%d of %d", len(r.Shards), r.Shards[0].Count)
	}
	row("robots", "%d, of which %d connected and %d acknowledged at the end", r.Robots, r.Connected, r.Acknowledged)
	if r.Acknowledged == 0 && r.Answered(metrics.HelloAck) == 0 {
		row("host", "no host acknowledged any robot")
	} else if r.Silent > 0 {
		row("host", "it was pinging %d of them, and has fallen silent", r.Silent)
	}
	seconds := max(r.Seconds, 1e-3)
	row("frames", "%d sent: %.0f a second, of %.0f intended", r.Achieved(), float64(r.Achieved())/seconds, float64(r.Intended())/seconds)
	row("dropped", "%s", cmp.Or(r.byCause(dropCauses), "none"))
	if withheld := r.byCause(withholdCauses); withheld != "" {
		row("withheld", "%s", withheld)
	}
	row("reconnects", "%d", r.Counters[metrics.Reconnects])
	row("safety stops", "%d", r.Counters[metrics.SafetyStops])
	summaries := r.SummariesByName()
	for _, timing := range metrics.Timings {
		if s, measured := summaries[timing.Name]; measured {
			row(timing.Name, "%s", s)
		}
	}
	if r.Paced != nil {
		row("paced", "%s", r.Paced)
	}
	if r.Skipped > 0 {
		row("skipped", "%.1f s, in which the simulator had fallen behind", r.Skipped)
	}
	for _, run := range r.Scenarios {
		if run.Status == scenario.Passed {
			continue
		}
		why := run.Reason
		if run.Status == scenario.Failed && run.Failure != nil {
			why = fmt.Sprintf("expected %s, but %s", run.Failure.Expected, run.Failure.Actual)
		}
		row("scenario", "%s %s: %s", run.File, run.Status, why)
	}
	for _, threshold := range r.Thresholds {
		verdict := map[bool]string{true: "ok", false: "FAIL"}[threshold.Passed]
		if r.Void != "" || r.Interrupted != "" {
			verdict = "not judged"
		}
		row(verdict, "%s: %s", threshold.Text, threshold.Actual)
	}
	for _, verdict := range [][2]string{{"FAIL", r.Failure}, {"FAIL", r.whyIncomplete()}, {"INTERRUPTED", r.Interrupted}, {"VOID", r.Void}} {
		if verdict[1] != "" {
			row(verdict[0], "%s", verdict[1])
		}
	}
	return text.String()
}

// StatusLine describes a run now, with rates since an earlier look at it.
// They are for each simulated second.
func StatusLine(earlier, now *metrics.Totals) string {
	rate := func(frames func(*metrics.Totals) uint64) float64 {
		if now.Seconds <= earlier.Seconds { // paused
			return 0
		}
		return max(0, float64(frames(now))-float64(frames(earlier))) / (now.Seconds - earlier.Seconds)
	}
	silent := ""
	if now.Silent > 0 {
		silent = fmt.Sprintf(", %d silent", now.Silent)
	}
	return fmt.Sprintf("%.0f s: %d/%d connected, %d acknowledged%s | %.0f of %.0f frames/s, %d dropped | %d reconnects, %d safety stops",
		now.Seconds, now.Connected, now.Robots, now.Acknowledged, silent, rate((*metrics.Totals).Achieved), rate((*metrics.Totals).Intended),
		now.Dropped(), now.Counters[metrics.Reconnects], now.Counters[metrics.SafetyStops])
}
