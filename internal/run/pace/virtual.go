package pace

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/isaac-tools/isaac-sim/sim"
)

// virtualClock is the time of a pool whose owner moves it.
type virtualClock struct {
	now atomic.Int64

	mutex sync.Mutex
	// permitted is the furthest that Permit has let the owner go. A pause begins there.
	permitted time.Duration
	// rested is closed once the owner has halted at the present limit, or that has changed.
	rested  chan struct{}
	changed Alarm // is woken when the limit changes
}

func (v *virtualClock) read() time.Duration { return time.Duration(v.now.Load()) }

// release ends the wait of any Step. The caller holds the mutex.
func (v *virtualClock) release() {
	if v.rested != nil {
		close(v.rested)
		v.rested = nil
	}
}

// NewVirtualPool returns a pool on a virtual clock, which only MoveTo moves. Its
// robots are never late.
func NewVirtualPool(shared bool) *Pool {
	p := NewPool(1, shared)
	p.virtual = &virtualClock{changed: make(Alarm, 1)}
	return p
}

// IsVirtual reports whether the pool was made by NewVirtualPool.
func (p *Pool) IsVirtual() bool { return p.virtual != nil }

// NextDue returns when a robot of a virtual pool next has to be advanced.
func (p *Pool) NextDue() time.Duration {
	w := p.workers[0]
	w.Lock()
	defer w.Unlock()
	if len(w.queue) == 0 {
		return sim.Never
	}
	return w.queue[0].due
}

// MoveTo sets a virtual pool's clock, advances the robots that are due, and flushes
// their links. The time must not go back.
func (p *Pool) MoveTo(now time.Duration) {
	w := p.workers[0]
	w.Lock()
	defer w.Unlock()
	p.virtual.now.Store(int64(now))
	w.advanceTo(now)
}

// Permit returns how far towards a time a virtual pool may be moved, given any pause or step.
func (p *Pool) Permit(to time.Duration) time.Duration {
	v := p.virtual
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.permitted = min(to, p.state.Load().limit)
	return v.permitted
}

// Rest waits while a virtual pool is paused at the present, or until ctx ends. Its
// owner calls it when all that happens at this instant has happened.
func (p *Pool) Rest(ctx context.Context) {
	v := p.virtual
	v.mutex.Lock()
	paused := p.state.Load().limit <= v.read()
	if paused {
		v.release()
	}
	v.mutex.Unlock()
	if paused {
		select {
		case <-ctx.Done():
		case <-v.changed:
		}
	}
}

// setVirtualLimit is runUntil for a virtual pool.
func (p *Pool) setVirtualLimit(limit func(now time.Duration) time.Duration) time.Duration {
	v := p.virtual
	v.mutex.Lock()
	defer v.mutex.Unlock()
	next := &clockState{limit: limit(v.permitted)}
	p.state.Store(next)
	v.release()
	v.rested = make(chan struct{})
	v.changed.Wake()
	return next.limit
}

// awaitRest waits until the owner has halted at limit, or the limit has changed.
func (p *Pool) awaitRest(ctx context.Context, limit time.Duration) {
	v := p.virtual
	v.mutex.Lock()
	rested, current := v.rested, p.state.Load().limit
	v.mutex.Unlock()
	if rested != nil && current == limit {
		select {
		case <-ctx.Done():
		case <-rested:
		}
	}
}

// Throttle holds a virtual clock to a multiple of real time. It starts at its first use.
type Throttle struct {
	Speed float64

	// At the wall time wall, the clock was to be at virtual.
	wall    time.Time
	virtual time.Duration
}

// Restart counts from the present, at which the clock shows now, as after a pause.
func (t *Throttle) Restart(now time.Duration) { t.wall, t.virtual = time.Now(), now }

// Wait returns how long to wait before the clock may show a time. A clock that has
// fallen behind makes up no more than maxCatchUp.
func (t *Throttle) Wait(to time.Duration) time.Duration {
	if t.wall.IsZero() {
		t.Restart(0)
	}
	wait := time.Duration(float64(to-t.virtual)/t.Speed) - time.Since(t.wall)
	if wait < -maxCatchUp {
		t.Restart(to)
	}
	return max(0, wait)
}
