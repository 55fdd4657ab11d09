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
	metrics.Set
	robots  int
	samples []metrics.Histogram // as Scenario.sampled
}

// threshold is a condition on the totals of a run.
type threshold struct {
	check
	*formula.Formula[*totals]
}

func (l *loader) readThresholds(list *yamlfile.Node) {
	for _, item := range list.OneOrList() {
		condition := compile(item, func(text string) (*formula.Formula[*totals], error) {
			return formula.CompileCondition(text, formula.Names[*totals](statistics{l.Scenario}))
		})
		l.thresholds = append(l.thresholds, &threshold{check{item.Pos, "threshold: " + item.Text}, condition})
	}
}

// statistics is the names of thresholds.
type statistics struct{ *Scenario }

var statisticName = regexp.MustCompile(`^(.+)\.(min|max|mean|count|p100|p(\d\d?)(\d*))$`)

// Find implements formula.Names.
func (s statistics) Find(name string) (formula.Term[*totals], bool) {
	term := formula.Term[*totals]{Name: name}
	if name == "robots" {
		term.Get = func(t *totals) float64 { return float64(t.robots) }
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
	names := []string{"robots"}
	var subjects []string
	for _, definition := range metrics.Timings {
		subjects = append(subjects, definition.Name)
	}
	for _, definition := range metrics.Counters {
		names = append(names, definition.Name)
	}
	for _, subject := range append(subjects, s.casts[0].names...) {
		for _, statistic := range []string{"min", "mean", "p50", "p95", "p99", "max", "count"} {
			names = append(names, subject+"."+statistic)
		}
	}
	return names
}

func (r *Run) totals() *totals {
	t := &totals{robots: len(r.probes), samples: make([]metrics.Histogram, len(r.sampled))}
	r.each(r.everyone, func(p *probe) {
		t.Merge(p.robot.Metrics())
		for i := range p.samples {
			t.samples[i].Merge(&p.samples[i])
		}
	})
	return t
}

// checkThresholds judges them all, and returns the first that fails.
func (r *Run) checkThresholds(t *totals) (results []ThresholdResult, first error) {
	for _, limit := range r.thresholds {
		truth := limit.Get(t)
		result := ThresholdResult{Text: limit.Text, Actual: limit.Explain(t), Passed: truth == 1}
		if math.IsNaN(truth) {
			result.Actual = "there were no samples: " + result.Actual
		}
		if results = append(results, result); !result.Passed && first == nil {
			first = r.failure(limit.check, limit.Text, result.Actual)
		}
	}
	return results, first
}
