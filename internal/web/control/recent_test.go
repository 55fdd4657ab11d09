package control

import (
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

func TestRecentTimingsForgetEndedWaitsAndKeepOpenOnes(t *testing.T) {
	var recent recentTimings
	var ended metrics.Set
	start := time.Now()
	check := func(at float64, open time.Duration, since float64, want metrics.Summary) {
		t.Helper()
		var totals metrics.Totals
		totals.Set.Merge(&ended)
		if open > 0 {
			var waits metrics.Set
			waits.Time(metrics.PingGap, open)
			waits.Unanswered[metrics.PingGap]++
			totals.AddOpenWaits(&waits)
		}
		got := recent.of(&totals, start.Add(time.Duration(at*float64(time.Second))), at)
		if got.Since != since || got.Timings["ping_gap_ms"] != want {
			t.Errorf("at %v s: %+v, want %+v since %v s", at, got, want, since)
		}
	}
	only := func(ms float64, unanswered uint64) metrics.Summary {
		return metrics.Summary{Count: 1, Min: ms, P50: ms, P95: ms, P99: ms, Max: ms, Unanswered: unanswered}
	}
	ended.Time(metrics.PingGap, 900*time.Millisecond)
	check(1, 0, 0, only(900, 0))
	ended.Time(metrics.PingGap, 250*time.Millisecond)
	check(2, 0, 1, only(250, 0))
	check(2.5, 0, 1, only(250, 0)) // a second client takes nothing from the first
	check(3, time.Second, 2, only(1000, 1))
	check(4, 2*time.Second, 3, only(2000, 1))
	ended.Time(metrics.PingGap, 2*time.Second)
	check(5, 0, 4, only(2000, 0))
	check(6, 0, 5, metrics.Summary{})
}
