package metrics

import "math"

// Totals is what a whole run measured. Those of shards add up exactly.
type Totals struct {
	Set
	// Robots counts all robots. Connected and Acknowledged count those in that state at the end.
	Robots, Connected, Acknowledged int
	// Silent counts those whose host had stopped sending, with nothing to explain it.
	Silent int
	// Open holds the samples of Timings whose waits may yet go on.
	Open [timingCount]Histogram
	// Partial is set if some of the totals come from a report that has neither
	// Silent nor Unanswered.
	Partial bool
	// Seconds is the length of the run, and Skipped the part of it that the
	// simulator left out for falling behind.
	Seconds, Skipped float64
}

// Merge adds the totals of a run that went on at the same time.
func (t *Totals) Merge(other *Totals) {
	t.Set.Merge(&other.Set)
	t.Robots, t.Connected, t.Acknowledged = t.Robots+other.Robots, t.Connected+other.Connected, t.Acknowledged+other.Acknowledged
	t.Silent, t.Partial = t.Silent+other.Silent, t.Partial || other.Partial
	t.Seconds, t.Skipped = max(t.Seconds, other.Seconds), max(t.Skipped, other.Skipped)
}

// AddOpenWaits adds samples that are the lengths so far of waits in progress.
func (t *Totals) AddOpenWaits(waits *Set) {
	t.Set.Merge(waits)
	for i := range t.Open {
		t.Open[i].Merge(&waits.Timings[i])
	}
}

// Intended counts the frames that hosts should have had.
func (t *Totals) Intended() uint64 {
	return t.Counters[Sent] + t.Counters[LinkDownDrops] + t.Counters[LagDrops]
}

// Achieved counts those that left for a host. Faults can add some, too.
func (t *Totals) Achieved() uint64 {
	return t.Counters[Written] - min(t.Counters[Written], t.Counters[QueueDrops]+t.Counters[BrokerDrops])
}

// Dropped counts the frames lost by accident: not to a fault, or to a link that was down.
func (t *Totals) Dropped() uint64 {
	return t.Counters[QueueDrops] + t.Counters[BrokerDrops] + t.Counters[Overruns] + t.Counters[LagDrops]
}

// Figure is a number of a whole run, other than a counter or a timing.
type Figure struct {
	Definition
	// Of returns NaN if the figure is not known.
	Of func(*Totals) float64
	// CountsRobots is set if a percentage of it is a share of the fleet.
	CountsRobots bool
}

func (t *Totals) perSecond(frames uint64) float64 {
	if t.Seconds == 0 {
		return 0
	}
	return float64(frames) / t.Seconds
}

// SilentFigure is the name of the figure for Totals.Silent.
const SilentFigure = "silent"

func (t *Totals) silent() float64 {
	if t.Partial {
		return math.NaN()
	}
	return float64(t.Silent)
}

// Figures lists every figure, for thresholds, reports and docs.
var Figures = []Figure{
	{Definition{"robots", "How many there are."}, func(t *Totals) float64 { return float64(t.Robots) }, true},
	{Definition{"connected", "Those with a host link up at the end."}, func(t *Totals) float64 { return float64(t.Connected) }, true},
	{Definition{"acknowledged", "Those acknowledged at the end."}, func(t *Totals) float64 { return float64(t.Acknowledged) }, true},
	{Definition{SilentFigure, "Those whose host was pinging and has [fallen silent](testing-hosts.md#a-silent-host)."}, (*Totals).silent, true},
	{Definition{"intended_rate", "Frames a second that hosts should have had."}, func(t *Totals) float64 { return t.perSecond(t.Intended()) }, false},
	{Definition{"achieved_rate", "Frames a second that left for hosts."}, func(t *Totals) float64 { return t.perSecond(t.Achieved()) }, false},
	{Definition{"dropped", "Frames lost to full queues, slow UARTs and the simulator's lag."}, func(t *Totals) float64 { return float64(t.Dropped()) }, false},
}

// FiguresByName gives each of Figures that is known.
func (t *Totals) FiguresByName() map[string]float64 {
	figures := map[string]float64{}
	for _, figure := range Figures {
		if value := figure.Of(t); !math.IsNaN(value) {
			figures[figure.Name] = value
		}
	}
	return figures
}
