package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// outcomeWith returns a run of a.yaml with what a run of that status holds.
func outcomeWith(status scenario.Status, seed uint64) Outcome {
	o := Outcome{
		Result: &scenario.Result{Name: "A & B", File: "a.yaml", Seed: seed, Robots: 1, Status: status, Simulated: 1500 * time.Millisecond},
		Took:   250 * time.Millisecond,
	}
	if status != scenario.Passed && status != scenario.Failed {
		o.Reason = "the reason"
	}
	if status == scenario.Failed || status == scenario.Flaky {
		o.Failure = &scenario.Failure{File: "a.yaml", Line: 7, Check: "expect: x < 1", Robot: "isaac-0", At: time.Second, Expected: "x < 1", Actual: "x = 2"}
		o.HostOutput, o.Reproduce = []string{"one", "two"}, "isaac-sim test a.yaml"
	}
	return o
}

func oneOfEachStatus() (outcomes []Outcome) {
	for seed, status := range []scenario.Status{
		scenario.Passed, scenario.Failed, scenario.Flaky, scenario.Void, scenario.Interrupted, scenario.Skipped,
	} {
		outcomes = append(outcomes, outcomeWith(status, uint64(seed)))
	}
	return outcomes
}

func TestTextOfEachStatus(t *testing.T) {
	const because = "      because    the reason\n"
	const failure = `      check      a.yaml:7: expect: x < 1
      at         1.000 s on isaac-0, seed 3
      expected   x < 1
      actual     x = 2
      faults     none in force
      host said  one
                 two
      reproduce  isaac-sim test a.yaml

`
	const heading = "  a.yaml: A & B (1.5 s)\n"
	for status, want := range map[scenario.Status]string{
		scenario.Passed:      "ok  " + heading,
		scenario.Failed:      "FAIL" + heading + failure,
		scenario.Flaky:       "FLAKY" + heading + because + failure,
		scenario.Void:        "VOID" + heading + because,
		scenario.Interrupted: "INTERRUPTED" + heading + because,
		scenario.Skipped:     "skip" + heading + because,
	} {
		if diff := cmp.Diff(want, Text([]Outcome{outcomeWith(status, 3)})); diff != "" {
			t.Errorf("%s (-want +got):\n%s", status, diff)
		}
	}
}

func TestTextOfManySeedsExplainsTheFirstFailures(t *testing.T) {
	outcomes := oneOfEachStatus()
	for seed := range uint64(4) {
		outcomes = append(outcomes, outcomeWith(scenario.Failed, 10+seed))
	}
	text := Text(outcomes)
	if !strings.HasPrefix(text, "FAIL  a.yaml: A & B (10 seeds: 1 passed, 5 failed, 1 flaky, 1 interrupted, 1 skipped, 1 void)\n") ||
		strings.Count(text, "expected") != 3 || !strings.HasSuffix(text, "3 more seeds failed, among them 12, 13, 2\n") {
		t.Errorf("the text is:\n%s", text)
	}
}

func TestTextSaysHowFarChaosWasShrunk(t *testing.T) {
	for want, shrunk := range map[string]*Shrunk{
		"shrunk     1 of the 2 faults that chaos drew are enough:":   {Faults: []string{"stall"}, Complete: true},
		"shrunk     time ran out, so there may be fewer; 1 of the 2": {Faults: []string{"stall"}},
		"shrunk     it fails without any of the faults":              {Complete: true},
	} {
		o := outcomeWith(scenario.Failed, 1)
		o.Schedule, o.Shrunk = []string{"drop", "stall"}, shrunk
		if text := Text([]Outcome{o}); !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func TestAHostCannotSendTheTerminalEscapes(t *testing.T) {
	o := outcomeWith(scenario.Failed, 1)
	o.HostOutput = []string{"\x1b[2Jhello"}
	if text := Text([]Outcome{o}); strings.Contains(text, "\x1b") || !strings.Contains(text, "hello") {
		t.Errorf("the text is %q", text)
	}
}

func TestJSONOfEachStatus(t *testing.T) {
	type failure struct {
		Line                    int
		At                      float64 `json:"at_s"`
		Expected, Actual, Robot string
		HostOutput              []string `json:"host_output"`
	}
	type run struct {
		Status, Reason string
		Seed           uint64
		Simulated      float64 `json:"simulated_s"`
		Wall           float64 `json:"wall_s"`
		Failure        *failure
	}
	type report struct {
		Passed, Failed, Flaky, Void, Interrupted, Skipped int
		Runs                                              []run
	}
	var got report
	if err := json.Unmarshal(transporttest.Must(JSON(oneOfEachStatus()))(t), &got); err != nil {
		t.Fatal(err)
	}
	failed := &failure{7, 1, "x < 1", "x = 2", "isaac-0", []string{"one", "two"}}
	want := report{1, 1, 1, 1, 1, 1, []run{
		{"passed", "", 0, 1.5, 0.25, nil},
		{"failed", "", 1, 1.5, 0.25, failed},
		{"flaky", "the reason", 2, 1.5, 0.25, failed},
		{"void", "the reason", 3, 1.5, 0.25, nil},
		{"interrupted", "the reason", 4, 1.5, 0.25, nil},
		{"skipped", "the reason", 5, 1.5, 0.25, nil},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestJUnitOfEachStatus(t *testing.T) {
	type problem struct {
		XMLName xml.Name
		Message string `xml:"message,attr"`
	}
	type testCase struct {
		Name     string    `xml:"name,attr"`
		Problems []problem `xml:",any"`
	}
	type report struct {
		Tests    int        `xml:"tests,attr"`
		Failures int        `xml:"failures,attr"`
		Errors   int        `xml:"errors,attr"`
		Skipped  int        `xml:"skipped,attr"`
		Time     float64    `xml:"time,attr"`
		Cases    []testCase `xml:"testsuite>testcase"`
	}
	outcomes := oneOfEachStatus()
	var got report
	if err := xml.Unmarshal(transporttest.Must(JUnit(outcomes))(t), &got); err != nil {
		t.Fatal(err)
	}
	only := func(element, message string) []problem { return []problem{{xml.Name{Local: element}, message}} }
	failure := outcomes[1].Failure.Error()
	want := report{6, 2, 2, 1, 1.5, []testCase{
		{"A & B (seed 0)", nil},
		{"A & B (seed 1)", only("failure", failure)},
		{"A & B (seed 2)", only("failure", "flaky: "+failure)},
		{"A & B (seed 3)", only("error", "the reason")},
		{"A & B (seed 4)", only("error", "the reason")},
		{"A & B (seed 5)", only("skipped", "the reason")},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOnlyOurOwnResultsAreRecognised(t *testing.T) {
	for _, test := range []struct {
		content         []byte
		isJUnit, isJSON bool
	}{
		{transporttest.Must(JUnit(oneOfEachStatus()))(t), true, false},
		{transporttest.Must(NoVerdictJUnit("no such file"))(t), true, false},
		{transporttest.Must(JSON(oneOfEachStatus()))(t), false, true},
		{transporttest.Must(NoVerdictJSON("no such file"))(t), false, true},
		{[]byte(`<testsuites><testsuite name="pytest"/></testsuites>`), false, false},
		{[]byte(`<testsuites><testsuite name="isaac-sim" hostname="ci"/></testsuites>`), false, false},
		{[]byte(`{"passed": 1, "failed": 0}`), false, false},
	} {
		isJUnit, isJSON := JUnitFile.Matches(bytes.NewReader(test.content)), JSONFile.Matches(bytes.NewReader(test.content))
		if isJUnit != test.isJUnit || isJSON != test.isJSON {
			t.Errorf("JUnit %v and JSON %v for %.200s", isJUnit, isJSON, test.content)
		}
	}
}
