package scenario

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/seeded"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// Defaults and limits of `chaos`.
const (
	defaultChaosCount = 5
	maxChaosCount     = 1000
	maxRuns           = 1_000_000
	shortestChaos     = 100 * time.Millisecond
	longestChaos      = 2 * time.Second
)

// chaos draws random schedules from a list of faults.
type chaos struct {
	faults            []*faultSpec
	count             int
	during            time.Duration
	shortest, longest time.Duration
}

// Schedule is the faults that chaos drew for one run, by time.
type Schedule []timedFault

func (l *loader) readChaos(node *yamlfile.Node) {
	if node == nil || !node.Only("faults", "count", "during", "for", "runs") {
		return
	}
	c := &chaos{
		count:  cmp.Or(int(node.Get("count").Int(1, maxChaosCount)), defaultChaosCount),
		during: cmp.Or(node.Get("during").Duration(), l.duration), shortest: shortestChaos, longest: longestChaos,
	}
	l.chaos, l.Runs = c, cmp.Or(int(node.Get("runs").Int(1, maxRuns)), 1)
	for _, item := range node.Require("faults").List() {
		spec := l.readFault(item, nil)
		spec.optional, c.faults = true, append(c.faults, spec)
	}
	if len(c.faults) == 0 {
		node.Errorf("chaos needs a list of faults to draw from")
	}
	if c.during < time.Millisecond {
		node.Errorf("say over what time the faults are spread, with \"during\" here or the scenario's \"duration\"")
	}
	// With neither steps nor a duration, a run lasts until it is stopped.
	if longest := cmp.Or(l.duration, longestOf(l.steps)); c.during > longest && (l.duration > 0 || len(l.steps) > 0) && !l.isShard() && l.Count() == 0 {
		node.Get("during").Errorf("chaos draws its faults over %v, but the run lasts %v at the most; shorten \"during\", or add a \"duration\" that covers it", c.during, longest)
	}
	if length := node.Get("for"); length != nil {
		low, high := *length, *length
		if before, after, isRange := strings.Cut(length.Str(), ".."); isRange {
			low.Text, high.Text = before, after
		}
		if c.shortest, c.longest = low.Duration(), high.Duration(); c.shortest < time.Millisecond || c.shortest > c.longest {
			length.Errorf("write a time of 1 ms or more, or a range like 100ms..2s")
		}
	}
}

// draw returns the schedule of a seed; nil if c is.
func (c *chaos) draw(seed uint64) (schedule Schedule) {
	if c == nil {
		return nil
	}
	random := seeded.ForRobot(seed, 0)("chaos")
	between := func(low, high time.Duration) time.Duration {
		return (low + time.Duration(random.Int64N(int64(high-low)+1))).Truncate(time.Millisecond)
	}
	for range c.count {
		// Nothing is drawn at 0, which would mean from power-on.
		drawn := timedFault{c.faults[random.IntN(len(c.faults))], between(time.Millisecond, c.during), between(c.shortest, c.longest)}
		if drawn.node.Get("for") != nil || drawn.instant {
			drawn.length = 0
		}
		schedule = append(schedule, drawn)
	}
	slices.SortStableFunc(schedule, func(a, b timedFault) int { return cmp.Compare(a.at, b.at) })
	return schedule
}

// maxSubsets bounds the search for a smaller schedule than one that has no
// fault to spare.
const maxSubsets = 300

// Shrink returns the fewest of a schedule's faults that still fail. fails
// plays a schedule. Once it reports gaveUp, the best so far is returned.
func (s Schedule) Shrink(fails func(Schedule) (failed, gaveUp bool)) (smallest Schedule, complete bool) {
	smallest, complete = s, true
	try := func(candidate Schedule) bool {
		failed, gaveUp := false, !complete
		if complete {
			failed, gaveUp = fails(candidate)
		}
		complete = !gaveUp
		if failed {
			smallest = candidate
		}
		return failed
	}
	// Take out halves, then quarters, down to single faults, until none can go.
	for size := len(s); size >= 1 && complete; {
		before := len(smallest)
		for at := 0; at < len(smallest); {
			if !try(slices.Concat(smallest[:at], smallest[min(at+size, len(smallest)):])) {
				at += size
			}
		}
		if size > 1 || len(smallest) == before {
			size /= 2
		}
	}
	// Other faults of the schedule may do it with fewer still.
	tried := 0
	var search func(chosen, rest Schedule, left int) bool
	search = func(chosen, rest Schedule, left int) bool {
		if left == 0 {
			tried++
			return try(chosen)
		}
		for i := 0; i < len(rest) && tried < maxSubsets && complete; i++ {
			if search(append(slices.Clip(chosen), rest[i]), rest[i+1:], left-1) {
				return true
			}
		}
		return false
	}
	for size := 1; size < len(smallest); size++ {
		search(nil, s, size)
	}
	return smallest, complete
}
