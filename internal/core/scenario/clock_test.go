package scenario_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/sim"
)

func loadWith(t *testing.T, text string, options scenario.Options) *scenario.Scenario {
	t.Helper()
	return transporttest.Must(scenario.Load("test.yaml", []byte(text), options))(t)
}

func TestTheClockIsTheOptionsOrElseTheFilesOrElseTheHostsUsualOne(t *testing.T) {
	const virtual, wall = scenario.VirtualClock, scenario.RealClock
	onUSB := func([]string) []sim.Link { return []sim.Link{sim.USB} }
	for _, c := range []struct {
		line    string
		options scenario.Options
		want    scenario.Clock
		warns   bool
	}{
		{"", scenario.Options{}, virtual, false},
		{"clock: real", scenario.Options{}, wall, false},
		{"", scenario.Options{Host: scenario.HostCommand}, wall, false},
		{"clock: virtual", scenario.Options{Host: scenario.HostCommand}, virtual, false},
		{"clock: virtual", scenario.Options{Host: scenario.HostCommand, Clock: wall}, wall, false},
		{"clock: real", scenario.Options{Host: scenario.HostCommand, Clock: virtual}, virtual, false},
		{"clock: virtual", scenario.Options{Host: scenario.AnyHost}, wall, true},
		{"clock: virtual", scenario.Options{Host: scenario.AnyHost, Clock: wall}, wall, false},
		{"clock: virtual", scenario.Options{OnDevice: true, Links: onUSB}, wall, true},
	} {
		s := loadWith(t, script("wait: 1s")+c.line, c.options)
		if s.Clock() != c.want || (s.Warnings != nil) != c.warns {
			t.Errorf("%q with %+v: the clock is %q, with warnings %q", c.line, c.options, s.Clock(), s.Warnings)
		}
	}
	if _, err := scenario.Load("test.yaml", []byte(script("wait: 1s")+"clock: virtaul"), scenario.Options{}); err == nil || !strings.Contains(err.Error(), `"virtual"`) {
		t.Errorf("a misspelt clock gave %v", err)
	}
}

func TestRobotsAreStaggeredOnlyOnTheRealClock(t *testing.T) {
	for _, clock := range scenario.Clocks {
		s := loadWith(t, script("wait: 1s")+"count: 3", scenario.Options{Host: scenario.HostCommand, Clock: clock})
		if staggered := slices.ContainsFunc(s.Robots(1), func(c sim.Config) bool { return c.Epoch > 0 }); staggered != (clock == scenario.RealClock) {
			t.Errorf("on the %s clock, staggered is %v", clock, staggered)
		}
	}
}

func TestAPlainFileKeepsTheClockThatWasChosen(t *testing.T) {
	for chosen, want := range map[scenario.Clock]scenario.Clock{"": scenario.RealClock, scenario.VirtualClock: scenario.VirtualClock} {
		s := loadWith(t, script("wait: 1s")+"clock: real", scenario.Options{Host: scenario.HostCommand, Clock: chosen})
		plain := string(s.PlainText(s.Plan(1), func(path string) string { return path }))
		if got := loadWith(t, plain, scenario.Options{}).Clock(); got != want {
			t.Errorf("the clock is %q, and not %q, in:\n%s", got, want, plain)
		}
	}
}

func TestPacingChangesNothingInASimulation(t *testing.T) {
	s := load(t, script(teleop, "drive: {left: 500}", "wait: 1234ms", "expect: {that: left.rpm < 1, within: 100ms}"))
	var reached time.Duration
	paced := simulate(t, s, s.Plan(1), scenario.Simulation{Pace: func(to time.Duration) {
		if to <= reached || to > reached+10*ms {
			t.Errorf("it moved from %v to %v", reached, to)
		}
		reached = to
	}})
	if diff := cmp.Diff(simulate(t, s, s.Plan(1), scenario.Simulation{}), paced); diff != "" || reached != paced.Simulated {
		t.Errorf("it was paced to %v of %v:\n%s", reached, paced.Simulated, diff)
	}
}

func TestOnlyAThresholdOnBurstsJudgesThem(t *testing.T) {
	for text, want := range map[string]bool{"cpu_burst_ms.max < 900": true, "lag_ms.max < 1 or cpu_burst_ms.p99 < 5": true, "ping_gap_ms.max < 900": false} {
		if got := transporttest.Must(scenario.ParseThresholds([]string{text}))(t).JudgeBursts(); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
