package report

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
)

type junitCounts struct {
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Skipped  int     `xml:"skipped,attr"`
	Time     float64 `xml:"time,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite struct {
		Name string `xml:"name,attr"`
		junitCounts
		Cases []junitCase `xml:"testcase"`
	} `xml:"testsuite"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Time    float64       `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

// JUnit writes a test case for each run. A flaky run is a failure. One that is
// void or interrupted is an error, since it gives no verdict on the host.
func JUnit(outcomes []Outcome) ([]byte, error) {
	var report junitReport
	tally, runsOf := Count(outcomes), map[string]int{}
	report.junitCounts = junitCounts{Tests: len(outcomes), Failures: tally.Failed + tally.Flaky, Errors: tally.Void + tally.Interrupted, Skipped: tally.Skipped}
	for _, o := range outcomes {
		runsOf[o.File]++
	}
	var milliseconds int64
	for _, o := range outcomes {
		c := junitCase{Name: o.Name, Class: o.File, File: o.File, Time: float64(o.Took.Milliseconds()) / 1000}
		if runsOf[o.File] > 1 {
			c.Name += fmt.Sprintf(" (seed %d)", o.Seed)
		}
		problem := &junitProblem{o.Reason, strings.Join(o.details(), "\n")}
		switch o.Status {
		case scenario.Failed:
			problem.Message, c.Failure = o.Failure.Error(), problem
		case scenario.Flaky:
			problem.Message, c.Failure = "flaky: "+o.Failure.Error(), problem
		case scenario.Void, scenario.Interrupted:
			c.Error = problem
		case scenario.Skipped:
			c.Skipped = problem
		}
		milliseconds += o.Took.Milliseconds()
		report.Suite.Cases = append(report.Suite.Cases, c)
	}
	report.Time = float64(milliseconds) / 1000
	report.Suite.Name, report.Suite.junitCounts = "isaac-sim", report.junitCounts
	text, err := xml.MarshalIndent(report, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, text), err
}
