package control

import (
	"slices"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

const (
	// shortestInterval is a little under a second, so that a client that asks once
	// a second is told of the time since it last asked.
	shortestInterval = 900 * time.Millisecond
	// markSpacing bounds the marks that are kept, however often clients ask.
	markSpacing = 100 * time.Millisecond
)

// Recent is the timings of the last interval of a run. They hold the waits that
// ended in it, and those still open at their lengths so far.
type Recent struct {
	// Since is the simulated time at which the interval began, in seconds.
	Since   float64                    `json:"since"`
	Timings map[string]metrics.Summary `json:"timings"`
}

// recentTimings turns the totals of a whole run into those of an interval. It
// costs nothing unless it is asked. The zero value is ready to use.
type recentTimings struct {
	mutex sync.Mutex
	marks []*mark // oldest first
}

// mark holds the waits that had ended by one instant.
type mark struct {
	at      time.Time
	seconds float64
	ended   metrics.Set
}

func markOf(totals *metrics.Totals, now time.Time, seconds float64) *mark {
	m := &mark{at: now, seconds: seconds}
	for i := range totals.Timings {
		m.ended.Timings[i] = *totals.Timings[i].Without(&totals.Open[i])
		m.ended.Unanswered[i] = totals.Unanswered[i] - totals.Open[i].Count
	}
	return m
}

// of gives the timings since the last call that is at least shortestInterval old
// on the wall clock, or else since the run began. seconds is the simulated time.
func (r *recentTimings) of(totals *metrics.Totals, now time.Time, seconds float64) Recent {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.marks == nil {
		r.marks = []*mark{{}}
	}
	for len(r.marks) > 1 && now.Sub(r.marks[1].at) >= shortestInterval {
		r.marks = slices.Delete(r.marks, 0, 1)
	}
	if now.Sub(r.marks[len(r.marks)-1].at) >= markSpacing {
		r.marks = append(r.marks, markOf(totals, now, seconds))
	}
	start := r.marks[0]
	var interval metrics.Set
	for i := range totals.Timings {
		interval.Timings[i] = *totals.Timings[i].Without(&start.ended.Timings[i])
		interval.Unanswered[i] = totals.Unanswered[i] - min(totals.Unanswered[i], start.ended.Unanswered[i])
	}
	return Recent{start.seconds, interval.SummariesByName()}
}
