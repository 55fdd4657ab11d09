package pace

import (
	"container/heap"
	"slices"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

const (
	// onTime is the lateness that is normal for a timer.
	onTime = 5 * time.Millisecond
	// stallLag is the lateness at which a worker first sleeps for
	// inputGrace, so that what hosts sent meanwhile is read before timers run.
	stallLag   = 20 * time.Millisecond
	inputGrace = 2 * time.Millisecond
	maxSleep   = time.Hour
	// A worker with batchRobots or more wakes at most once in batchInterval,
	// since a wake-up costs more than a tick.
	batchRobots   = 100
	batchInterval = 3 * time.Millisecond
	lagResolution = 100 * time.Microsecond
)

// worker advances its robots as they fall due. Its lock guards them all.
type worker struct {
	sync.Mutex
	pool      *Pool
	queue     dueQueue
	written   []*Runner // those with frames to flush in this wake-up
	stopped   bool
	stoppedAt time.Duration
	behind    bool
	lag       metrics.Histogram // ms, at each wake-up
	recentLag time.Duration
	wake      Alarm // is woken when the first due time becomes earlier
}

func (w *worker) run() { w.wake.Run(w.pool.stop, w.runDue) }

// runDue advances the robots that were due when it was called, and returns how
// long to sleep.
func (w *worker) runDue() time.Duration {
	w.Lock()
	defer w.Unlock()
	if len(w.queue) == 0 {
		return maxSleep
	}
	now, clock := w.pool.read()
	lag, began := now-w.queue[0].due, now
	if lag >= 0 {
		w.lag.Add(float64(lag.Round(lagResolution)) / float64(time.Millisecond))
		w.recentLag = max(w.recentLag, lag)
	}
	stalled := w.pool.skipStall(lag, clock) || lag > stallLag && !w.behind
	w.behind = lag > stallLag || lag > onTime && w.behind
	if stalled {
		return inputGrace
	}
	w.advanceTo(now)
	if now, clock = w.pool.read(); len(w.queue) == 0 || w.queue[0].due > clock.limit {
		return maxSleep
	}
	next := w.queue[0].due
	if len(w.queue) >= batchRobots {
		next = max(next, began+batchInterval)
	}
	return next - now
}

// advanceTo runs each robot that is due by now, at its exact times. The caller holds the lock.
func (w *worker) advanceTo(now time.Duration) {
	for len(w.queue) > 0 && w.queue[0].due <= now {
		r := w.queue[0]
		r.robot.Advance(r.due)
		r.applyEffects()
		if r.unflushed != 0 {
			w.written = append(w.written, r)
		}
		w.yieldLock()
	}
	// Writes that come back to back wake their reader once, and not each time.
	for _, r := range w.written {
		r.flush()
		w.yieldLock()
	}
	clear(w.written)
	w.written = w.written[:0]
}

// yieldLock releases the lock for a moment, so that input need not wait for every robot.
func (w *worker) yieldLock() {
	w.Unlock()
	w.Lock()
}

// dueQueue is a heap of robots, the soonest due first.
type dueQueue []*Runner

var _ heap.Interface = (*dueQueue)(nil)

func (q *dueQueue) Len() int           { return len(*q) }
func (q *dueQueue) Less(i, j int) bool { return (*q)[i].due < (*q)[j].due }

func (q *dueQueue) Swap(i, j int) {
	s := *q
	s[i], s[j] = s[j], s[i]
	s[i].position, s[j].position = i, j
}

func (q *dueQueue) Push(item any) {
	r := item.(*Runner)
	r.position = len(*q)
	*q = append(*q, r)
}

func (q *dueQueue) Pop() any {
	end := len(*q)
	last := (*q)[end-1]
	*q = slices.Delete(*q, end-1, end) // which clears the pointer
	return last
}
