package report

import (
	"encoding/json"
	"encoding/xml"
	"io"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
)

// JUnitFile and JSONFile are the kinds of file that JUnit and JSON fill.
var (
	JUnitFile = &outputs.Kind{Name: "a JUnit file", Matches: isOurJUnit, Text: true}
	JSONFile  = &outputs.Kind{Name: "a test report", Matches: isOurJSON, Text: true}
)

func isOurJUnit(content io.Reader) bool {
	var report struct {
		XMLName xml.Name `xml:"testsuites"`
		Suites  []struct {
			Name string `xml:"name,attr"`
			// Other tools, which may be given our name for a suite, write this too.
			Host string `xml:"hostname,attr"`
		} `xml:"testsuite"`
	}
	return xml.NewDecoder(content).Decode(&report) == nil &&
		len(report.Suites) == 1 && report.Suites[0].Name == "isaac-sim" && report.Suites[0].Host == ""
}

func isOurJSON(content io.Reader) bool {
	var report struct {
		Passed, Failed, Skipped, Void *int
		Runs                          *[]struct{}
	}
	return DecodeSingle(content, &report) &&
		report.Passed != nil && report.Failed != nil && report.Skipped != nil && report.Void != nil && report.Runs != nil
}

// DecodeSingle reports whether content is one JSON value that fits into report.
// Several reports in one file are a log that the user has kept.
func DecodeSingle[T any](content io.Reader, report *T) bool {
	decoder := json.NewDecoder(content)
	return decoder.Decode(report) == nil && !decoder.More()
}

// Save writes outcomes to a file, with JUnit or JSON as encode. It does nothing if file is nil.
func Save(file *outputs.File, encode func([]Outcome) ([]byte, error), outcomes []Outcome) error {
	if file == nil {
		return nil
	}
	data, err := encode(outcomes)
	if err != nil {
		return err
	}
	return file.Save(data)
}

// NoVerdictJUnit is a JUnit file with one error: why a command gave no verdict.
func NoVerdictJUnit(why string) ([]byte, error) { return JUnit(noVerdict(scenario.Void, why)) }

// NoVerdictJSON is a report with one failed run: why a command gave no verdict.
func NoVerdictJSON(why string) ([]byte, error) { return JSON(noVerdict(scenario.Failed, why)) }

func noVerdict(status scenario.Status, why string) []Outcome {
	return []Outcome{{Result: &scenario.Result{Name: "no verdict", File: "isaac-sim", Status: status, Reason: why}}}
}
