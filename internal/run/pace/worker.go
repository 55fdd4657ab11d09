package pace

import (
	"container/heap"
	"slices"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

const (
	// onTime is the lateness that timers have anyway.
	onTime = 5 * time.Millisecond
	// stallLag is the lateness at which a worker first steps aside for
	// inputGrace, so that what hosts sent meanwhile is read before timers run.
	stallLag   = 20 * time.Millisecond
	inputGrace = 2 * time.Millisecond
	longestNap = time.Hour
	// A worker with a crowd of robots wakes at most once in gather, since a
	// wake-up costs more than a tick.
	crowd         = 100
	gather        = 3 * time.Millisecond
	lagResolution = 100 * time.Microsecond
)

// worker advances its robots as they fall due. Its lock guards them all.
type worker struct {
	sync.Mutex
	pool      *Pool
	queue     dueQueue
	written   []*Runner // in this wake-up
	stopped   bool
	stoppedAt time.Duration
	behind    bool
	lag       metrics.Histogram // ms, at each wake-up
	recentLag time.Duration
	wake      Alarm // the first due time has come forward
}

func (w *worker) run() { w.wake.Run(w.pool.stop, w.runDue) }

// runDue advances the robots that were due when it was called, and returns how
// long to sleep.
func (w *worker) runDue() time.Duration {
	w.Lock()
	defer w.Unlock()
	if len(w.queue) == 0 {
		return longestNap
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
	for len(w.queue) > 0 && w.queue[0].due <= now {
		r := w.queue[0]
		r.robot.Advance(r.due)
		r.settle()
		if r.unflushed != 0 {
			w.written = append(w.written, r)
		}
		w.admitInput()
	}
	// Writes that come back to back wake their reader once, and not each time.
	for _, r := range w.written {
		r.flush()
		w.admitInput()
	}
	clear(w.written)
	w.written = w.written[:0]
	if now, clock = w.pool.read(); len(w.queue) == 0 || w.queue[0].due > clock.limit {
		return longestNap
	}
	next := w.queue[0].due
	if len(w.queue) >= crowd {
		next = max(next, began+gather)
	}
	return next - now
}

// admitInput lets go of the lock for a moment, so that input need not wait for every robot.
func (w *worker) admitInput() {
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
	*q = slices.Delete(*q, end-1, end) // which lets go of the robot
	return last
}
