package pace

import (
	"time"

	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// collectInterval is the longest that a robot keeps its own timings.
const collectInterval = 10 * time.Second

// collectTimings moves the robots' timings to the pool until Stop, so that a long run
// keeps one set of histograms and not one for each robot.
func (p *Pool) collectTimings() {
	for ticks := time.Tick(collectInterval); ; {
		select {
		case <-p.stop:
			return
		case <-ticks:
		}
		p.collectedMutex.Lock()
		for _, r := range p.runners() {
			r.worker.Lock()
			own := r.robot.Metrics()
			p.collected.Merge(&metrics.Set{Timings: own.Timings})
			clear(own.Timings[:])
			r.worker.Unlock()
		}
		p.collectedMutex.Unlock()
	}
}

// Totals adds up the run so far, or until Stop.
func (p *Pool) Totals() *metrics.Totals {
	totals := &metrics.Totals{}
	p.collectedMutex.Lock()
	defer p.collectedMutex.Unlock()
	var now time.Duration
	for _, w := range p.workers {
		w.Lock()
		totals.Timings[metrics.Lag].Merge(&w.lag)
		var clock *clockState
		now, clock = p.read()
		if w.stopped {
			now = w.stoppedAt
		}
		// Straight after a stall, the worker may not have woken to note it.
		if len(w.queue) > 0 && now-w.queue[0].due > onTime && !p.IsVirtual() {
			totals.Time(metrics.Lag, now-w.queue[0].due)
		}
		totals.Skipped = clock.skipped.Seconds()
		w.Unlock()
	}
	for _, r := range p.runners() {
		r.worker.Lock()
		r.robot.AddTo(totals)
		r.worker.Unlock()
		for _, link := range r.links {
			totals.Counters[metrics.QueueDrops] += link.Dropped()
		}
	}
	totals.Seconds = now.Seconds() + totals.Skipped
	if now > 0 {
		// Estimate the frames of the newly skipped time from the mean rate so far.
		p.collected.Counters[metrics.LagDrops] += uint64(float64(totals.Intended()) * (totals.Skipped - p.skipCounted) / now.Seconds())
		p.skipCounted = totals.Skipped
	}
	totals.Set.Merge(&p.collected)
	return totals
}

// Time adds a sample to a timing of the run as a whole.
func (p *Pool) Time(timing metrics.Timing, took time.Duration) {
	p.collectedMutex.Lock()
	defer p.collectedMutex.Unlock()
	p.collected.Time(timing, took)
}

// TakeRecentLag returns the worst lag since the last call.
func (p *Pool) TakeRecentLag() (worst time.Duration) {
	for _, w := range p.workers {
		w.Lock()
		worst, w.recentLag = max(worst, w.recentLag), 0
		w.Unlock()
	}
	return worst
}
