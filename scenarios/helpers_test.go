package scenarios_test

import (
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/scenarios"
)

const ms = time.Millisecond

// teleop is the step that makes a robot take `drive`.
const teleop = "send: {type: CMD_MODE, mode: teleop}"

// script writes a scenario for isaac.yaml, with the first step on line 3.
func script(steps ...string) string {
	return "body: isaac.yaml\nsteps:\n  - " + strings.Join(steps, "\n  - ") + "\n"
}

func load(t testing.TB, text string) *scenarios.Scenario {
	t.Helper()
	s, err := scenarios.Load("test.yaml", []byte(text), scenarios.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return s
}

func simulate(t testing.TB, s *scenarios.Scenario, plan scenarios.Plan, simulation scenarios.Simulation) *scenarios.Result {
	t.Helper()
	result, err := s.Simulate(plan, simulation)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func play(t testing.TB, text string) *scenarios.Result {
	t.Helper()
	s := load(t, text)
	return simulate(t, s, s.Plan(s.Seed), scenarios.Simulation{})
}

func mustPass(t testing.TB, text string) *scenarios.Result {
	t.Helper()
	result := play(t, text)
	if result.Status != scenarios.Passed {
		t.Errorf("%s: %v%s\n%s", result.Status, result.Failure, result.Reason, text)
	}
	return result
}

func mustFail(t testing.TB, text string) scenarios.Failure {
	t.Helper()
	result := play(t, text)
	if result.Status != scenarios.Failed {
		t.Fatalf("%s, and should have failed:\n%s", result.Status, text)
	}
	return *result.Failure
}

// programs stands for the shell: each program ends at once, with err.
type programs struct {
	scenarios.Outside
	err    error
	robots []int // that each was run for
}

func (p *programs) Exec(_ scenarios.Command, robot int, _ time.Duration) scenarios.Job {
	p.robots = append(p.robots, robot)
	return func() (bool, error) { return true, p.err }
}

func (*programs) SkipOutput() {}

func (*programs) Control(string) scenarios.Job { return func() (bool, error) { return true, nil } }
