// Package pace runs robots against the wall clock or a virtual one, and connects
// them to their transports.
//
// A few workers each own many robots and wake at absolute deadlines. Input does
// not wait for a worker: the transport's own goroutine takes the worker's lock,
// handles the bytes and writes the reply.
//
// A virtual pool has one worker and no goroutines. Its owner moves the clock.
package pace

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

const (
	// maxCatchUp is the most lost time that robots make up. Beyond it, the
	// clock skips the stall, so that the stall causes neither a burst of frames
	// nor a safety stop.
	maxCatchUp = 100 * time.Millisecond
	// robotsPerWorker is how many robots justify another goroutine.
	robotsPerWorker = 800
)

// Pool is the clock and the workers of one run.
type Pool struct {
	// Serve, set before Start, carries out the Persist and CallVoice effects. It
	// is called with the robot's lock held, so it must not wait.
	Serve func(*Runner, *sim.Robot, sim.Effect)

	workers []*worker
	added   atomic.Int64 // robots, so far
	shared  bool         // the robots are in one world

	Clock
	virtual *virtualClock // takes the place of the wall clock, if set
	// collected holds the timings taken from robots, and the counts of removed ones.
	collected      metrics.Set
	skipCounted    float64    // seconds of skipped time whose frames are in collected
	collectedMutex sync.Mutex // taken before a worker's lock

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
	p.state.Store(&clockState{limit: sim.Never})
	for range min(runtime.GOMAXPROCS(0), 1+robots/robotsPerWorker) {
		p.workers = append(p.workers, &worker{pool: p, wake: make(chan struct{}, 1)})
	}
	return p
}

// Start starts the clock at 0, and starts the links of every robot added.
func (p *Pool) Start() {
	p.start = time.Now()
	for _, r := range p.runners() {
		r.startLinks()
	}
	if p.IsVirtual() {
		return
	}
	for _, w := range p.workers {
		p.done.Go(w.run)
	}
	p.done.Go(p.collectTimings)
}

func (p *Pool) runners() (all []*Runner) {
	for _, w := range p.workers {
		w.Lock()
		all = append(all, w.queue...)
		w.Unlock()
	}
	return all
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
