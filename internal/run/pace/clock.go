package pace

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/isaac-tools/isaac-sim/sim"
)

// Clock follows the wall clock, but leaves out stalls and pauses. Once started,
// it is safe for concurrent use.
type Clock struct {
	start time.Time
	state atomic.Pointer[clockState]
}

// clockState is the state of a Clock. It is replaced, never changed.
type clockState struct {
	// skipped and paused are the wall time left out for stalls, and on request.
	skipped, paused time.Duration
	// limit is where simulated time halts; sim.Never while it runs freely.
	limit time.Duration
}

// StartClock returns a clock that runs from 0.
func StartClock() *Clock {
	c := &Clock{start: time.Now()}
	c.state.Store(&clockState{limit: sim.Never})
	return c
}

// read returns the simulated time, and the state that gave it.
func (c *Clock) read() (now time.Duration, state *clockState) {
	state = c.state.Load()
	return min(time.Since(c.start)-state.skipped-state.paused, state.limit), state
}

// Reach returns the time, for a caller whose next work is due at the given time.
// If that work is later than can be made up, the clock is first set back to it.
func (c *Clock) Reach(due time.Duration) time.Duration {
	now, state := c.read()
	if c.skipStall(now-due, state) {
		return due
	}
	return now
}

// skipStall leaves a lag of more than maxCatchUp out of the clock, and reports
// whether it was that long. Workers that share one stall have read the same
// state, so only the first of them changes it.
func (c *Clock) skipStall(lag time.Duration, state *clockState) bool {
	if lag <= maxCatchUp {
		return false
	}
	next := *state
	next.skipped += lag
	c.state.CompareAndSwap(state, &next)
	return true
}

// Alarm wakes a goroutine when its work is due. Make it with a capacity of 1.
type Alarm chan struct{}

// Run calls runDue until stop is closed: at once, after each Wake, and after the
// time that runDue last returned.
func (a Alarm) Run(stop <-chan struct{}, runDue func() (sleep time.Duration)) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-stop:
			return
		case <-a:
		case <-timer.C:
		}
		timer.Reset(runDue())
	}
}

// Wake tells Run that work may be due sooner than it expects. It does not wait.
func (a Alarm) Wake() {
	select {
	case a <- struct{}{}:
	default:
	}
}

// read is Clock.read, on whichever clock the pool has.
func (p *Pool) read() (now time.Duration, state *clockState) {
	if p.IsVirtual() {
		return p.virtual.read(), p.state.Load()
	}
	return p.Clock.read()
}

// Now is the simulated time that every worker has reached. Unlike the wall
// clock, it does not jump over a stall.
func (p *Pool) Now() time.Duration {
	now, _ := p.read()
	if p.IsVirtual() {
		return now
	}
	for _, w := range p.workers {
		w.Lock()
		if len(w.queue) > 0 {
			now = min(now-onTime, w.queue[0].due) + onTime
		}
		w.Unlock()
	}
	return now
}

// runUntil sets the limit, given the present, and returns it.
func (p *Pool) runUntil(limit func(now time.Duration) time.Duration) time.Duration {
	if p.IsVirtual() {
		return p.setVirtualLimit(limit)
	}
	for {
		now, old := p.read()
		next := &clockState{skipped: old.skipped, paused: time.Since(p.start) - old.skipped - now, limit: limit(now)}
		if p.state.CompareAndSwap(old, next) {
			for _, w := range p.workers {
				w.wake.Wake()
			}
			return next.limit
		}
	}
}

// Paused reports whether the clock has halted, or will at the end of a step.
func (p *Pool) Paused() bool { return p.state.Load().limit != sim.Never }

// Resume lets the clock run freely.
func (p *Pool) Resume() { p.runUntil(func(time.Duration) time.Duration { return sim.Never }) }

// Step runs for a length of time, at the usual pace, and then pauses; 0 pauses
// at once. It returns when the clock is there, or something else has changed it.
// On the real clock, paused robots still answer their hosts.
func (p *Pool) Step(ctx context.Context, length time.Duration) {
	limit := p.runUntil(func(now time.Duration) time.Duration { return now + length })
	if p.IsVirtual() {
		p.awaitRest(ctx, limit)
		return
	}
	for left := length; left > 0 && p.state.Load().limit == limit; left = limit - p.Now() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(min(left, maxCatchUp)):
		}
	}
}
