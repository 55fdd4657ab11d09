package trial

import (
	"cmp"
	"errors"

	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
	"github.com/isaac-tools/isaac-sim/scenarios"
)

// SkipIfUnfit turns Load's error into a trial that is skipped, if the scenario
// is only for another kind of board. Any other error is returned.
func SkipIfUnfit(trial Trial, err error) (Trial, error) {
	unmet, isUnmet := errors.AsType[scenarios.Unmet](err)
	problem, isProblem := errors.AsType[yamlfile.Problem](err)
	source := trial.Source
	if !isUnmet && (!isProblem || !source.Adaptive) {
		return trial, err
	}
	name := new(yamlfile.Reader).Parse(source.Path, source.Text).Get("name").Str()
	trial.Scenario = &scenarios.Scenario{Name: cmp.Or(name, yamlfile.Stem(source.Path)), File: source.Path, Runs: 1}
	trial.Skip = cmp.Or(unmet.Text, problem.Text)
	return trial, nil
}
