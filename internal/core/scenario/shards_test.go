package scenario_test

import (
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

func TestAScenarioPicksTheSameRobotsInAnySplit(t *testing.T) {
	const text = `
body: isaac.yaml
count: 6
steps:
  - fault: {on: usb, do: drop, dir: to_host, type: ENC, nth: 1, robots: 2}
  - fault: {on: usb, do: drop, dir: to_host, type: SENSE, nth: 1, robots: [isaac-4], name: fifth}
  - {hold: a, robots: 50%}
  - wait: 100ms
  - clear: fifth
  - expect: {that: a.pressed, robots: [isaac-0, isaac-1, isaac-2], at_least: 3}
  - expect: {that: not a.pressed, robots: [isaac-3, isaac-4, isaac-5]}
  - {repeat: {until: a.pressed, within: 1s, steps: [wait: 10ms]}, robots: isaac-1}
  - {repeat: {for: 50ms, steps: [expect: {that: a.pressed, for: 10ms}]}, robots: isaac-1}
thresholds: [safety_stops == 0]
`
	for _, shards := range []int{1, 2, 6} {
		var drops uint64
		for index := range shards {
			s, err := scenario.Load("test.yaml", []byte(text), scenario.Options{Roster: scenario.Roster{Shard: scenario.Shard{Index: index, Count: shards}}})
			if err != nil {
				t.Fatalf("shard %d/%d: %v", index, shards, err)
			}
			if warned := strings.Contains(strings.Join(s.Warnings, ""), "only this shard"); warned != (shards > 1) {
				t.Errorf("shard %d/%d warns %q", index, shards, s.Warnings)
			}
			result := simulate(t, s, s.Plan(1), scenario.Simulation{})
			drops += result.Metrics.Counters[metrics.FaultDrops]
			if result.Status != scenario.Passed {
				t.Errorf("shard %d/%d: %s %+v", index, shards, result.Status, result.Failure)
			}
		}
		if drops != 3 {
			t.Errorf("%d shards dropped %d frames, want 3", shards, drops)
		}
	}
}
