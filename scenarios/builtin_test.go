package scenarios_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/scenarios"
	"github.com/isaac-tools/isaac-sim/sim/faults"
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
				result := simulate(t, s, s.Plan(seed+1), scenarios.Simulation{Outside: &programs{}})
				if result.Status != scenarios.Passed {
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
	for _, step := range scenarios.StepDocs() {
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
			if play(t, text[:at[0]]+"  - wait: 0s"+text[at[1]:]+"faults:\n  - {at: 99h, optional: true, "+keys).Status != scenarios.Failed {
				t.Errorf("%s passes without {%s", name, keys)
			}
		}
	}
}

func TestABodyBesideTheScenarioComesBeforeTheBuiltIn(t *testing.T) {
	const file = "testdata/folder/dead-cable.yaml" // it presses a button that the built-in rover may lack
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	s, err := scenarios.Load(file, text, scenarios.Options{FS: os.DirFS(".")})
	if err != nil {
		t.Fatal(err)
	}
	if body := s.Robots(0)[0].Body; body.BuiltIn {
		t.Errorf("the body is the built-in %s", body.File)
	}
	if result := simulate(t, s, s.Plan(s.Seed), scenarios.Simulation{}); result.Status != scenarios.Passed {
		t.Error(result.Failure)
	}
}
