package report

import (
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestAPassSaysItsLongestBurstAndHowLongItWasPaced(t *testing.T) {
	outcomes := []Outcome{outcomeWith(scenario.Passed, 1), outcomeWith(scenario.Passed, 2)}
	for i, outcome := range outcomes {
		outcome.Metrics.Time(metrics.CPUBurst, time.Duration(42-i)*time.Millisecond)
		outcomes[i].Paced = &Paced{Seconds: 0.25, WaitingOn: "127.0.0.1:5432"}
	}
	wantAll(t, Text(outcomes), "0 failed; longest CPU burst 42 ms)", "0.500 s passed at the real pace, while the run waited on 127.0.0.1:5432")
	wantAll(t, string(transporttest.Must(JSON(outcomes))(t)), `"cpu_burst_ms"`, `"seconds": 0.25`, `"waiting_on": "127.0.0.1:5432"`)
}

func TestAFailureSaysWhereItsRerunDiffered(t *testing.T) {
	outcome := outcomeWith(scenario.Failed, 1)
	outcome.Rerun = &Rerun{Repeatable: true}
	if text := Text([]Outcome{outcome}); strings.Contains(text, "rerun") {
		t.Error(text)
	}
	outcome.Rerun = &Rerun{Difference: &Difference{At: 1.25, Robot: "isaac-0", First: "PING", Second: "PONG"}}
	wantAll(t, Text([]Outcome{outcome}), "this host is not repeatable", "at 1.250 s on isaac-0", "first run:  PING", "second run: PONG")
	wantAll(t, string(transporttest.Must(JSON([]Outcome{outcome}))(t)), `"repeatable": false`, `"at_s": 1.25`, `"second": "PONG"`)
}
