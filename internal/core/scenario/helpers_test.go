package scenario_test

import (
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
)

const ms = time.Millisecond

// teleop is the step that makes a robot take `drive`.
const teleop = "send: {type: CMD_MODE, mode: teleop}"

// script writes a scenario for isaac.yaml, with the first step on line 3.
func script(steps ...string) string {
	return "body: isaac.yaml\nsteps:\n  - " + strings.Join(steps, "\n  - ") + "\n"
}

func load(t testing.TB, text string) *scenario.Scenario {
	t.Helper()
	s, err := scenario.Load("test.yaml", []byte(text), scenario.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return s
}

func simulate(t testing.TB, s *scenario.Scenario, plan scenario.Plan, simulation scenario.Simulation) *scenario.Result {
	t.Helper()
	result, err := s.Simulate(plan, simulation)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func play(t testing.TB, text string) *scenario.Result {
	t.Helper()
	s := load(t, text)
	return simulate(t, s, s.Plan(s.Seed), scenario.Simulation{})
}

func mustPass(t testing.TB, text string) *scenario.Result {
	t.Helper()
	result := play(t, text)
	if result.Status != scenario.Passed {
		t.Errorf("%s: %v%s\n%s", result.Status, result.Failure, result.Reason, text)
	}
	return result
}

func mustFail(t testing.TB, text string) scenario.Failure {
	t.Helper()
	result := play(t, text)
	if result.Status != scenario.Failed {
		t.Fatalf("%s, and should have failed:\n%s", result.Status, text)
	}
	return *result.Failure
}

// programs stands for the shell: each program ends at once, with err.
type programs struct {
	scenario.Outside
	err    error
	robots []int // that each was run for
}

func (p *programs) Exec(_ scenario.Command, robot int, _ time.Duration) scenario.Job {
	p.robots = append(p.robots, robot)
	return func() (bool, error) { return true, p.err }
}

func (*programs) SkipOutput() {}

func (*programs) Control(string) scenario.Job { return func() (bool, error) { return true, nil } }
