package suites

import (
	"errors"
	"os"
	"path"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// play runs the checks that load, and returns how many those are.
func play(t *testing.T, options scenario.Options) (played int) {
	t.Helper()
	for _, check := range Checks(Board) {
		s, err := scenario.Load(check, Text(check), options)
		if errors.As(err, new(scenario.Unmet)) || errors.As(err, new(yamlfile.Problem)) {
			t.Log(err)
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		if result, err := s.Simulate(s.Plan(1), scenario.Simulation{}); err != nil {
			t.Error(err)
		} else if result.Status != scenario.Passed {
			t.Errorf("%s %s: %v%s", check, result.Status, result.Failure, result.Reason)
		}
		played++
	}
	return played
}

func TestTheSimulatorPassesEveryCheck(t *testing.T) {
	if played := play(t, scenario.Options{}); played != len(Checks(Board)) {
		t.Errorf("only %d checks loaded", played)
	}
}

func TestEachBuiltInBodyPassesTheChecksThatSuitIt(t *testing.T) {
	for _, name := range bodies.BuiltInNames() {
		t.Run(name, func(t *testing.T) {
			body, err := bodies.Load(nil, name, bodies.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if played := play(t, scenario.Options{Roster: scenario.Roster{Bodies: []*bodies.Body{body}}}); played < 25 {
				t.Errorf("only %d checks loaded", played)
			}
		})
	}
}

func TestTheDocsTableIsWhatTheFilesCite(t *testing.T) {
	type cell struct{ section, basis string }
	cited, listed := map[cell][]string{}, map[cell][]string{}
	citation := regexp.MustCompile(`^# Sections? (.*?), (stated|assumed)`)
	for _, check := range Checks(Board) {
		match := citation.FindStringSubmatch(string(Text(check)))
		if match == nil || !strings.Contains(check, "-"+match[2]+"-") {
			t.Fatalf("%s must start with its sections, and with stated or assumed as in its name", check)
		}
		for _, section := range regexp.MustCompile(`[\d.]+`).FindAllString(match[1], -1) {
			at := cell{section, match[2]}
			cited[at] = append(cited[at], "`"+strings.TrimSuffix(path.Base(check), ".yaml")+"`")
		}
	}
	page, err := os.ReadFile("../../../docs/conformance.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range regexp.MustCompile(`(?m)^\| ([\d.]+) \|.*\|(.*)\|(.*)\|`).FindAllStringSubmatch(string(page), -1) {
		for i, basis := range []string{"stated", "assumed"} {
			if names := strings.TrimSpace(row[2+i]); names != "" {
				listed[cell{row[1], basis}] = strings.Split(names, ", ")
			}
		}
	}
	if !reflect.DeepEqual(listed, cited) {
		t.Errorf("docs/conformance.md lists\n%v\nand the files cite\n%v", listed, cited)
	}
	for section := range strings.FieldsSeq("1 1.1 1.2 1.3 2.1 2.2 2.3 2.4 2.5 2.6 2.7 2.8 2.9 2.10 3.1 3.2 3.3 3.4 4 5 6") {
		if cited[cell{section, "stated"}] == nil {
			t.Errorf("no check states section %s", section)
		}
	}
}
