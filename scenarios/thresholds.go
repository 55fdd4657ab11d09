package scenarios

import (
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
	"github.com/isaac-tools/isaac-sim/scenarios/formula"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// totals is what a whole run measured.
type totals struct {
	*metrics.Totals
	samples []metrics.Histogram // as Scenario.sampled
}

// threshold is a condition on the totals of a run.
type threshold struct {
	check
	*formula.Formula[*totals]
}

// Thresholds are conditions on the totals of a run.
type Thresholds []*threshold

// ParseThresholds reads conditions that belong to no scenario, and so are
// about counters, timings and figures only.
func ParseThresholds(texts []string) (thresholds Thresholds, err error) {
	for _, text := range texts {
		condition, err := formula.CompileCondition(text, statistics{&Scenario{}})
		if err != nil {
			return nil, err
		}
		thresholds = append(thresholds, &threshold{Formula: condition})
	}
	return thresholds, nil
}

// Judge gives a result for each threshold. One with no samples fails.
func (t Thresholds) Judge(run *metrics.Totals) []ThresholdResult {
	return t.judge(&totals{Totals: run})
}

func (t Thresholds) judge(run *totals) (results []ThresholdResult) {
	for _, limit := range t {
		truth := limit.Get(run)
		result := ThresholdResult{Text: limit.Text, Actual: limit.Explain(run), Passed: truth == 1}
		if math.IsNaN(truth) {
			result.Actual = "there were no samples: " + result.Actual
		}
		results = append(results, result)
	}
	return results
}

func (l *loader) readThresholds(list *yamlfile.Node) {
	for _, item := range list.OneOrList() {
		condition := compile(item, statistics{l.Scenario}, formula.CompileCondition[*totals])
		l.thresholds = append(l.thresholds, &threshold{check{item.Pos, "threshold: " + item.Text}, condition})
	}
	if l.isShard() && l.thresholds != nil {
		l.Warnings = append(l.Warnings, "the scenario's thresholds see only this shard; to judge the whole fleet, give --threshold and merge the reports")
	}
}

// statistics is the names of thresholds.
type statistics struct{ *Scenario }

var statisticName = regexp.MustCompile(`^(.+)\.(min|max|mean|count|p100|p(\d\d?)(\d*))$`)

// Find implements formula.Names.
func (s statistics) Find(name string) (formula.Term[*totals], bool) {
	term := formula.Term[*totals]{Name: name}
	for _, figure := range metrics.Figures {
		if figure.Name == name {
			term.Get = func(t *totals) float64 { return figure.Of(t.Totals) }
		}
	}
	for counter, definition := range metrics.Counters {
		if definition.Name == name {
			term.Get = func(t *totals) float64 { return float64(t.Counters[counter]) }
		}
	}
	if match := statisticName.FindStringSubmatch(name); match != nil {
		if histogram, unit := s.histogram(match[1]); histogram != nil {
			statistic := statisticOf(match[2], match[3]+"."+match[4])
			term.Get = func(t *totals) float64 { return statistic(histogram(t)) }
			if match[2] != "count" {
				term.Unit = unit
			}
		}
	}
	return term, term.Get != nil
}

func statisticOf(name, percent string) func(*metrics.Histogram) float64 {
	switch name {
	case "mean":
		return (*metrics.Histogram).Mean
	case "count":
		return func(h *metrics.Histogram) float64 { return float64(h.Count) }
	case "min":
		percent = "0"
	case "max", "p100":
		percent = "100"
	}
	number, _ := strconv.ParseFloat(percent, 64)
	return func(h *metrics.Histogram) float64 { return h.Percentile(number) }
}

// histogram finds a timing, or has a value of the robots sampled at each step.
func (s statistics) histogram(name string) (func(*totals) *metrics.Histogram, sim.Unit) {
	for timing, definition := range metrics.Timings {
		if definition.Name == name {
			return func(t *totals) *metrics.Histogram { return &t.Timings[timing] }, sim.Milliseconds
		}
	}
	if len(s.casts) == 0 {
		return nil, sim.Plain
	}
	for _, c := range s.casts {
		if term, ok := c.terms[name]; !ok || term.Unit.Names != nil {
			return nil, sim.Plain
		}
	}
	slot := slices.Index(s.sampled, name)
	if slot < 0 {
		slot, s.sampled = len(s.sampled), append(s.sampled, name)
		for _, c := range s.casts {
			c.sampled = append(c.sampled, c.terms[name])
		}
	}
	unit := s.casts[0].terms[name].Unit
	unit.IsFlag = false // the mean of a flag is the share of the time that it held
	return func(t *totals) *metrics.Histogram { return &t.samples[slot] }, unit
}

// List implements formula.Names.
func (s statistics) List() []string {
	var names, subjects []string
	for _, figure := range metrics.Figures {
		names = append(names, figure.Name)
	}
	for _, definition := range metrics.Timings {
		subjects = append(subjects, definition.Name)
	}
	for _, definition := range metrics.Counters {
		names = append(names, definition.Name)
	}
	if len(s.casts) > 0 {
		subjects = append(subjects, s.casts[0].names...)
	}
	for _, subject := range subjects {
		for _, statistic := range []string{"min", "mean", "p50", "p95", "p99", "max", "count"} {
			names = append(names, subject+"."+statistic)
		}
	}
	return names
}

func (r *Run) totals() *totals {
	t := &totals{Totals: r.stage.Totals(), samples: make([]metrics.Histogram, len(r.sampled))}
	r.each(r.everyone, func(p *probe) {
		for i := range p.samples {
			t.samples[i].Merge(&p.samples[i])
		}
	})
	return t
}

// checkThresholds judges them all, and returns the first that fails.
func (r *Run) checkThresholds(t *totals) ([]ThresholdResult, error) {
	results := r.thresholds.judge(t)
	if i := slices.IndexFunc(results, func(result ThresholdResult) bool { return !result.Passed }); i >= 0 {
		return results, r.failure(r.thresholds[i].check, results[i].Text, results[i].Actual)
	}
	return results, nil
}
