package pace

import (
	"container/heap"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// maxIdle is the longest that a robot goes without being advanced.
const maxIdle = 50 * time.Millisecond

// Runner is one robot in a pool.
type Runner struct {
	due       time.Duration
	pausedAt  time.Duration // the last pause of the clock that the robot was told of
	position  int           // in the worker's queue
	removed   bool
	unflushed uint8 // a bit for each link
	worker    *worker
	robot     *sim.Robot
	links     []transport.Link
}

// Add puts a robot in a pool. links are in the order of its Config.Links.
func (p *Pool) Add(robot *sim.Robot, links []transport.Link) *Runner {
	w := p.workers[p.added.Add(1)%int64(len(p.workers))]
	r := &Runner{worker: w, pausedAt: sim.Never, robot: robot, links: links}
	w.Lock()
	defer w.Unlock()
	r.due = r.nextDue()
	heap.Push(&w.queue, r)
	if !p.start.IsZero() {
		r.startLinks()
		w.wake.Wake()
	}
	return r
}

func (r *Runner) startLinks() {
	for i, link := range r.links {
		link.Start(endpoint{r, i})
	}
}

// Remove halts the robot and hangs up its links, which the caller then closes.
// What it has measured stays in the totals, with its open waits at their length so far.
func (r *Runner) Remove() {
	w := r.worker
	w.pool.collectedMutex.Lock()
	defer w.pool.collectedMutex.Unlock()
	w.Lock()
	defer w.Unlock()
	heap.Remove(&w.queue, r.position)
	r.removed = true
	r.flush()
	var last metrics.Totals
	r.robot.AddTo(&last)
	w.pool.collected.Merge(&last.Set)
	for _, link := range r.links {
		w.pool.collected.Counters[metrics.QueueDrops] += link.Dropped()
		link.Hangup()
	}
}

func (r *Runner) nextDue() time.Duration {
	if r.worker.pool.shared {
		// Any robot moves them all, so each must see a step before the next is taken.
		return min(r.robot.NextDue(), r.robot.NextStep())
	}
	// Physics must move, and be watched, even while the boards have nothing to do.
	return min(r.robot.NextDue(), r.robot.Now()+maxIdle)
}

// Do calls act with the robot and its present time, and carries out the
// effects. It does nothing once the pool has stopped, or the robot has been removed.
func (r *Runner) Do(act func(robot *sim.Robot, now time.Duration)) {
	w := r.worker
	w.Lock()
	defer w.Unlock()
	if w.stopped || r.removed {
		return
	}
	now, clock := w.pool.read()
	if now-r.due > onTime && !w.pool.IsVirtual() {
		// The worker is behind, so this input may have been waiting too. It
		// goes before the overdue timers.
		now = r.due - 1
	}
	firstDue := w.queue[0].due
	// The virtual clock pauses the host too, so that a pause changes nothing for the robot.
	if now == clock.limit && now != r.pausedAt && !w.pool.IsVirtual() {
		r.notePause(now)
	}
	act(r.robot, now)
	r.applyEffects()
	r.flush()
	if r.due < firstDue && !w.pool.IsVirtual() {
		w.wake.Wake()
	}
}

func (r *Runner) notePause(at time.Duration) {
	r.pausedAt = at
	_ = r.robot.Apply(sim.Input{At: at, Kind: sim.Paused}) // it cannot be refused
}

// Apply gives the robot an input from one of its links, or an answer to one of
// its effects, at the present time. A robot never refuses such an input.
func (r *Runner) Apply(in sim.Input) {
	r.Do(func(robot *sim.Robot, now time.Duration) {
		in.At = now
		_ = robot.Apply(in)
	})
}

// flush writes what applyEffects has queued.
func (r *Runner) flush() {
	for i, link := range r.links {
		if r.unflushed&(1<<i) != 0 {
			link.Flush()
		}
	}
	r.unflushed = 0
}

// applyEffects carries out the robot's effects, except for the flush, and moves
// it to its next due time in the queue.
func (r *Runner) applyEffects() {
	for _, effect := range r.robot.TakeEffects() {
		switch link := r.links[effect.Link]; effect.Kind {
		case sim.Persist, sim.CallVoice:
			r.worker.pool.Serve(r, r.robot, effect)
		case sim.Write:
			link.Send(effect.Bytes)
			r.unflushed |= 1 << effect.Link
		case sim.SetMTU:
			link.(transport.Radio).SetMTU(effect.Number)
		case sim.Open:
			link.Open(r.robot.ID())
		case sim.Close:
			link.Flush()
			link.Hangup()
		}
	}
	if due := r.nextDue(); due != r.due {
		r.due = due
		heap.Fix(&r.worker.queue, r.position)
	}
}

// endpoint is one link of a robot, as its transport sees it.
type endpoint struct {
	*Runner
	link int
}

func (e endpoint) Up(peer string) { e.Apply(sim.Input{Kind: sim.LinkUp, Link: e.link, Text: peer}) }

func (e endpoint) Received(data []byte) {
	// Apply would keep two more copies of the input on each connection's stack.
	e.Do(func(robot *sim.Robot, now time.Duration) {
		_ = robot.Apply(sim.Input{At: now, Kind: sim.HostBytes, Link: e.link, Bytes: data})
	})
}

func (e endpoint) Flushed() { e.Apply(sim.Input{Kind: sim.HostFlushed, Link: e.link}) }

func (e endpoint) Down(cause error) {
	e.Apply(sim.Input{Kind: sim.LinkDown, Link: e.link, Text: sim.ErrorText(cause)})
}
