package scenarios_test

import (
	"testing"

	"github.com/isaac-tools/isaac-sim/scenarios"
)

func TestARuleThatBreaksJustBeforeTheStopFailsTheRun(t *testing.T) {
	s, err := scenarios.Load("it.yaml", []byte("{body: isaac, start: boot, always: time < 0.5}"), scenarios.Options{Way: scenarios.AnyHost})
	if err != nil {
		t.Fatal(err)
	}
	asked := 0 // first before the clock moves, and then after a second
	result, err := s.Simulate(s.Plan(1), scenarios.Simulation{Stopped: func() bool { asked++; return asked > 1 }})
	if err != nil || result.Failure == nil || result.Failure.Expected != "always: time < 0.5" {
		t.Errorf("%+v, %v", result, err)
	}
}
