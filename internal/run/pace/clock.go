package pace

import (
	"context"
	"time"

	"github.com/isaac-tools/isaac-sim/sim"
)

// clock relates simulated time to the wall clock. It is replaced, never changed.
type clock struct {
	// skipped and paused are the wall time left out for stalls, and on request.
	skipped, paused time.Duration
	// limit is where simulated time halts; sim.Never while it runs freely.
	limit time.Duration
}

// read returns the simulated time, and the clock that gave it.
func (p *Pool) read() (now time.Duration, by *clock) {
	by = p.clock.Load()
	return min(time.Since(p.start)-by.skipped-by.paused, by.limit), by
}

// Now is the simulated time that every worker has reached. Unlike the wall
// clock, it does not jump over a stall.
func (p *Pool) Now() time.Duration {
	now, _ := p.read()
	for _, w := range p.workers {
		w.Lock()
		if len(w.queue) > 0 {
			now = min(now-onTime, w.queue[0].due) + onTime
		}
		w.Unlock()
	}
	return now
}

// skip leaves a stall out of the clock. Workers that share one stall have read
// the same clock, so only the first of them skips it.
func (p *Pool) skip(stall time.Duration, by *clock) {
	next := *by
	next.skipped += stall
	p.clock.CompareAndSwap(by, &next)
}

// runUntil sets the limit, given the present, and returns it.
func (p *Pool) runUntil(limit func(now time.Duration) time.Duration) time.Duration {
	for {
		now, old := p.read()
		next := &clock{skipped: old.skipped, paused: time.Since(p.start) - old.skipped - now, limit: limit(now)}
		if p.clock.CompareAndSwap(old, next) {
			for _, w := range p.workers {
				w.rouse()
			}
			return next.limit
		}
	}
}

// Paused reports whether the clock has halted, or will at the end of a step.
func (p *Pool) Paused() bool { return p.clock.Load().limit != sim.Never }

// Resume lets the clock run freely.
func (p *Pool) Resume() { p.runUntil(func(time.Duration) time.Duration { return sim.Never }) }

// Step runs for a length of time, at the usual pace, and then pauses; 0 pauses
// at once. It returns when the clock is there, or something else has changed it.
// Paused robots still answer their hosts.
func (p *Pool) Step(ctx context.Context, length time.Duration) {
	limit := p.runUntil(func(now time.Duration) time.Duration { return now + length })
	for left := length; left > 0 && p.clock.Load().limit == limit; left = limit - p.Now() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(min(left, maxCatchUp)):
		}
	}
}
