// Package pace runs robots against the wall clock, and connects them to their
// transports.
//
// A few workers each own many robots and wake at absolute deadlines. Input does
// not wait for a worker: the transport's own goroutine takes the worker's lock,
// handles the bytes and writes the reply.
package pace

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/isaac-tools/isaac-sim/sim"
)

const (
	// maxCatchUp is the most lost time that robots make up. Beyond it, the
	// clock skips the stall, so that a host sees neither a burst of frames nor
	// a safety stop that it did not earn.
	maxCatchUp = 100 * time.Millisecond
	// robotsPerWorker is how many robots are worth another goroutine.
	robotsPerWorker = 250
)

// Pool is the clock and the workers of one run.
type Pool struct {
	// Serve, set before Start, carries out the effects that are for no link. It
	// is called with the robot's lock held, so it must not wait.
	Serve func(*Runner, *sim.Robot, sim.Effect)

	workers []*worker
	runners []*Runner
	shared  bool // the robots are in one world

	start   time.Time
	skipped atomic.Int64 // ns of wall time that the clock has left out

	stop chan struct{}
	done sync.WaitGroup
}

// NewPool returns a pool sized for a number of robots. Those of a shared world
// get one worker.
func NewPool(robots int, shared bool) *Pool {
	if shared {
		robots = 1
	}
	p := &Pool{shared: shared, stop: make(chan struct{})}
	for range min(runtime.GOMAXPROCS(0), 1+robots/robotsPerWorker) {
		p.workers = append(p.workers, &worker{pool: p, wake: make(chan struct{}, 1)})
	}
	return p
}

// Start sets the clock going from 0, and starts the links of every robot added.
func (p *Pool) Start() {
	p.start = time.Now()
	for _, r := range p.runners {
		for i, link := range r.links {
			link.Start(endpoint{r, i})
		}
	}
	for _, w := range p.workers {
		p.done.Go(w.run)
	}
}

// Stop halts the robots and hangs up their links, which the caller then closes.
func (p *Pool) Stop() {
	close(p.stop)
	p.done.Wait()
	for _, w := range p.workers {
		w.Lock()
		w.stopped = true
		w.stoppedAt, _ = p.read()
		for _, r := range w.queue {
			for _, link := range r.links {
				link.Hangup()
			}
		}
		w.Unlock()
	}
}

// read returns the simulated time, and the skipped time that it allows for.
func (p *Pool) read() (now time.Duration, skipped int64) {
	skipped = p.skipped.Load()
	return time.Since(p.start) - time.Duration(skipped), skipped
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
// the same skipped time, so only the first of them skips it.
func (p *Pool) skip(stall time.Duration, skipped int64) {
	p.skipped.CompareAndSwap(skipped, skipped+int64(stall))
}
