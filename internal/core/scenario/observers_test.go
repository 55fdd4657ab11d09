package scenario_test

import (
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/sim"
)

func TestConfigureCannotDisplaceTheObserverThatJudgesTheRun(t *testing.T) {
	s := load(t, script(teleop, "wait: 100ms")+"never: [frame: CMD_MODE]")
	frames := 0
	result := simulate(t, s, s.Plan(1), scenario.Simulation{Configure: func(_ int, config *sim.Config) {
		config.Observers = []sim.Observer{{Frame: func(sim.Traffic) { frames++ }}}
	}})
	if result.Status != scenario.Failed || frames == 0 {
		t.Errorf("the run %s, and the caller saw %d frames", result.Status, frames)
	}
}
