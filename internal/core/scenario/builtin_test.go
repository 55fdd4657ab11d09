package scenario_test

import (
	_ "embed"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/scenarios"
)

func builtIn(name string) string {
	text, _ := scenarios.BuiltIn(name)
	return string(text)
}

func TestEveryBuiltInPassesOnManySeeds(t *testing.T) {
	for _, name := range scenarios.BuiltInNames() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if opening, _, _ := strings.Cut(builtIn(name), "\n"); !regexp.MustCompile(`^# [A-Z].*\.$`).MatchString(opening) {
				t.Errorf("it opens with %q, and not a sentence", opening)
			}
			s := load(t, builtIn(name))
			for seed := range uint64(20) {
				result := simulate(t, s, s.Plan(seed+1), scenario.Simulation{Outside: &programs{}})
				if result.Status != scenario.Passed {
					t.Fatalf("seed %d %s: %v", result.Seed, result.Status, result.Failure)
				}
				if result.Simulated > time.Hour {
					break
				}
			}
		})
	}
}

func TestTheBuiltInsUseEveryFaultAndStep(t *testing.T) {
	var all strings.Builder
	for _, name := range scenarios.BuiltInNames() {
		all.WriteString(builtIn(name))
	}
	for _, name := range faults.KindNames() {
		if !regexp.MustCompile(`do: ` + name + `\b`).MatchString(all.String()) {
			t.Errorf("no built-in scenario has the fault %s", name)
		}
	}
	for _, step := range scenario.StepKinds() {
		if step.Key != "host" && !strings.Contains(all.String(), "- "+step.Key+":") {
			t.Errorf("no built-in scenario has the step %s", step.Key)
		}
	}
}

func TestEveryFaultStepOfABuiltInIsNeeded(t *testing.T) {
	faultStep := regexp.MustCompile(`(?m)^  - fault: \{(.*)$`)
	for _, name := range scenarios.BuiltInNames() {
		text := builtIn(name)
		for _, at := range faultStep.FindAllStringSubmatchIndex(text, -1) {
			// It stays in the file for `clear` to name, but never begins.
			keys := text[at[2]:at[3]]
			if play(t, text[:at[0]]+"  - wait: 0s"+text[at[1]:]+"faults:\n  - {at: 99h, optional: true, "+keys).Status != scenario.Failed {
				t.Errorf("%s passes without {%s", name, keys)
			}
		}
	}
}

// These do not end in .yaml, or `isaac-sim test scenarios/` would find them.
var (
	//go:embed testdata/scenario.txt
	cableScenario []byte
	//go:embed testdata/rover.txt
	ownRover []byte
)

func TestABodyBesideTheScenarioComesBeforeTheBuiltIn(t *testing.T) {
	s, err := scenario.Load("tests/cable.yaml", cableScenario, scenario.Options{FS: fstest.MapFS{"tests/rover.yaml": {Data: ownRover}}})
	if err != nil {
		t.Fatal(err)
	}
	if body := s.Robots(0)[0].Body; body.BuiltIn {
		t.Errorf("the body is the built-in %s", body.File)
	}
	for seed := range uint64(100) {
		if result := simulate(t, s, s.Plan(seed), scenario.Simulation{}); result.Status != scenario.Passed {
			t.Fatalf("seed %d: %v", seed, result.Failure)
		}
	}
}
