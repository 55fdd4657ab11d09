package scenario

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/formula"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// totals is what a whole run measured.
type totals struct {
	*metrics.Totals
	samples []metrics.Histogram // as Scenario.sampled
}

// hadHost reports whether any robot received anything.
func (t *totals) hadHost() bool { return t.Counters[metrics.Received] > 0 }

// hostCounters tell how a host behaved, and so say nothing of a run that had none.
var hostCounters = []metrics.Counter{metrics.SafetyStops, metrics.NacksSent, metrics.ErrsSent, metrics.NacksReceived, metrics.ErrsReceived}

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

// JudgeSilence reports whether any threshold reads the figure silent, and so
// takes the place of the rule that no host may fall silent.
func (t Thresholds) JudgeSilence() bool { return t.read(metrics.SilentFigure) }

// JudgeBursts reports whether any threshold reads the timing cpu_burst_ms, and so
// takes the place of the rule that no burst may be long enough for a safety stop.
func (t Thresholds) JudgeBursts() bool { return t.read(metrics.Timings[metrics.CPUBurst].Name) }

// JudgesBursts reports whether a threshold of the scenario reads the timing cpu_burst_ms.
func (s *Scenario) JudgesBursts() bool { return s.thresholds.JudgeBursts() }

// read reports whether any threshold reads a figure, or a statistic of a timing.
func (t Thresholds) read(name string) bool {
	return slices.ContainsFunc(t, func(limit *threshold) bool {
		return slices.ContainsFunc(limit.Inputs, func(input formula.Term[*totals]) bool {
			return input.Name == name || strings.HasPrefix(input.Name, name+".")
		})
	})
}

func (t Thresholds) judge(run *totals) (results []ThresholdResult) {
	for _, limit := range t {
		truth := limit.Get(run)
		result := ThresholdResult{Text: limit.Text, Actual: limit.Explain(run), Passed: truth == 1}
		if math.IsNaN(truth) && !run.hadHost() {
			result.Actual = "no host sent anything, so there were no samples: " + result.Actual
		} else if math.IsNaN(truth) {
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

// statistics says what the names in a threshold mean.
type statistics struct{ *Scenario }

var statisticName = regexp.MustCompile(`^(.+)\.(min|max|mean|count|unanswered|p100|p(\d\d?)(\d*))$`)

// Find implements formula.Names.
func (s statistics) Find(name string) (formula.Term[*totals], bool) {
	term := formula.Term[*totals]{Name: name}
	for _, figure := range metrics.Figures {
		if figure.Name == name {
			term.Get = func(t *totals) float64 { return figure.Of(t.Totals) }
			if figure.CountsRobots {
				term.Whole = func(t *totals) float64 { return float64(t.Robots) }
			}
		}
	}
	for counter, definition := range metrics.Counters {
		if definition.Name == name {
			term.Get = func(t *totals) float64 {
				if slices.Contains(hostCounters, metrics.Counter(counter)) && !t.hadHost() {
					return math.NaN()
				}
				return float64(t.Counters[counter])
			}
		}
	}
	match := statisticName.FindStringSubmatch(name)
	if match == nil {
		return term, term.Get != nil
	}
	subject, kind, statistic := match[1], match[2], statisticOf(match[2], match[3]+"."+match[4])
	if timing := slices.IndexFunc(metrics.Timings[:], func(d metrics.Definition) bool { return d.Name == subject }); timing >= 0 {
		term.Get, term.Unit = timingStatistic(metrics.Timing(timing), kind, statistic), sim.Milliseconds
	} else if histogram, unit := s.histogram(subject); histogram != nil && kind != "unanswered" {
		term.Get, term.Unit = func(t *totals) float64 { return statistic(histogram(t)) }, unit
	}
	if kind == "count" || kind == "unanswered" {
		term.Unit = sim.Plain
	}
	return term, term.Get != nil
}

// timingStatistic reads a timing. Waits that the host never ended are in its
// percentiles but not in its count, and by themselves they prove nothing.
func timingStatistic(timing metrics.Timing, kind string, statistic func(*metrics.Histogram) float64) func(*totals) float64 {
	return func(t *totals) float64 {
		switch {
		case kind == "count":
			return float64(t.Answered(timing))
		case kind == "unanswered" && !t.Partial:
			return float64(t.Unanswered[timing])
		case kind == "unanswered" || t.Answered(timing) == 0:
			return math.NaN()
		}
		return statistic(&t.Timings[timing])
	}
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

// histogram has a robot's value sampled at each physics step, and returns how to
// read the samples. That is nil if some body has no such number.
func (s statistics) histogram(name string) (func(*totals) *metrics.Histogram, sim.Unit) {
	if len(s.scopes) == 0 {
		return nil, sim.Plain
	}
	for _, scope := range s.scopes {
		if term, ok := scope.terms[name]; !ok || term.Unit.Names != nil {
			return nil, sim.Plain
		}
	}
	slot := slices.Index(s.sampled, name)
	if slot < 0 {
		slot, s.sampled = len(s.sampled), append(s.sampled, name)
		for _, scope := range s.scopes {
			scope.sampled = append(scope.sampled, scope.terms[name])
		}
	}
	unit := s.scopes[0].terms[name].Unit
	if unit.IsFlag {
		unit = sim.Fraction // the mean of a flag is the share of the time that it held
	}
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
	if len(s.scopes) > 0 {
		subjects = append(subjects, s.scopes[0].names...)
	}
	for _, subject := range subjects {
		for _, statistic := range []string{"min", "mean", "p50", "p95", "p99", "max", "count"} {
			names = append(names, subject+"."+statistic)
		}
	}
	for _, definition := range metrics.Timings {
		names = append(names, definition.Name+".unanswered")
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
