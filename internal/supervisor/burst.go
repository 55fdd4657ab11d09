//go:build linux && (amd64 || arm64)

package supervisor

import (
	"bytes"
	"slices"
	"strconv"
	"time"
)

const (
	// meterResolution is how much real time a thread's turns may add up to before its CPU time is read.
	meterResolution = time.Millisecond
	// A thread counts as sending on a timer if its timeouts are at most senderInterval
	// apart, and one has led to output within senderMemory.
	senderInterval = 450 * time.Millisecond
	senderMemory   = 2 * time.Second
	// shortestRest tells the wait for such a timer from one for a lock or a child, which are polled more often.
	shortestRest = 10 * time.Millisecond
	// longestIdleTurn is the most CPU time that a thread which only spins takes to spend the least allowance.
	longestIdleTurn = 10 * time.Millisecond

	longAgo = -time.Hour
)

// meter holds the burst so far, and what has set the programs going at this instant.
type meter struct {
	burst  Burst
	causes int // timeouts, timers and threads that were woken from outside

	held, heldUntil time.Duration // see Tree.Held
}

// work is a thread's use of the processor.
type work struct {
	cpu        time.Duration // that has been added to bursts
	lastRead   time.Duration // what cpuTime last returned
	whileHeld  time.Duration // CPU time in turns that ended in a hold, which is not yet in a burst
	unmeasured time.Duration // the real time of its turns since it was measured

	// These are on virtual time.
	ranAt      time.Duration
	timedOutAt time.Duration
	sentAt     time.Duration // when its timeout, and nothing else, last led to output
	neededAt   time.Duration // when it last ran between any such timeout and its output
}

func newWork(now time.Duration) work {
	return work{ranAt: now, timedOutAt: longAgo, sentAt: longAgo, neededAt: longAgo}
}

// Heard says that the output which matters to the caller has come at the present time.
func (t *Tree) Heard() {
	timedOut := func(th *thread) bool { return th.work.timedOutAt == t.Now() }
	if t.meter.causes != 1 || !slices.ContainsFunc(t.threads, timedOut) {
		return
	}
	for _, th := range t.threads {
		if w := &th.work; w.ranAt == t.Now() {
			if w.neededAt = t.Now(); timedOut(th) {
				w.sentAt = t.Now()
			}
		}
	}
}

// Held returns for how much virtual time some thread of a metered program has been held, for never waiting.
func (t *Tree) Held() time.Duration { return t.meter.held }

// countWoken counts as causes the threads that are ready as Settle begins, other than by a timeout.
func (t *Tree) countWoken() {
	for _, th := range t.threads {
		if th.state == ready && th.work.timedOutAt != t.Now() {
			t.meter.causes++
		}
	}
}

// TakeBurst returns the CPU time used since the last call, to within a millisecond or so.
func (t *Tree) TakeBurst() (burst Burst) {
	burst, t.meter.burst = t.meter.burst, Burst{}
	return burst
}

// addWork notes a turn that took some real time.
func (th *thread) addWork(took time.Duration) {
	th.work.ranAt = th.tree.Now()
	if th.work.unmeasured += took; (th.work.unmeasured >= meterResolution || th.work.whileHeld > 0) && th.state != dying {
		th.measureWork()
	}
}

// measureWork adds to the burst what the thread has used since it was last measured.
func (th *thread) measureWork() {
	cpu, burst := th.cpuTime(), &th.tree.meter.burst
	inTurn := max(0, cpu-th.work.cpu)
	th.work.cpu, th.work.unmeasured = max(cpu, th.work.cpu), 0
	if !th.process.program.metered {
		return
	}
	// A thread that is held again and again is waiting for the clock, and its time passes as it
	// does. One that ends its work before that is clear only read the clock on the way.
	used := inTurn + th.work.whileHeld
	th.work.whileHeld = 0
	switch {
	case th.state != held:
	case th.spin.allowance > leastAllowance:
		th.work.whileHeld = used
		return
	case inTurn < longestIdleTurn:
		return
	default:
		used = inTurn
	}
	if burst.CPU += used; !th.worksAside() {
		burst.Blocking += used
	}
}

// worksAside reports whether output would go on while this thread computes. That is so if another
// thread has lately sent some at its own timeout, without this one, and is due to do so again.
func (th *thread) worksAside() bool {
	now := th.tree.Now()
	return slices.ContainsFunc(th.tree.threads, func(sender *thread) bool {
		w := &sender.work
		isDue := sender.deadline <= w.timedOutAt+senderInterval || w.timedOutAt == now && sender.state == ready
		if w.ranAt == now { // it may be about to wait for this work
			isDue = isDue && sender.deadline != Never && sender.deadline >= now+shortestRest
		}
		return sender != th && isDue && now <= w.sentAt+senderMemory && th.work.neededAt < w.sentAt
	})
}

// cpuTime returns all the CPU time that the thread has used, or 0 if it has ended.
func (th *thread) cpuTime() time.Duration {
	var buffer [24]byte
	first, _, _ := bytes.Cut(th.readProc(schedstatFile, buffer[:]), []byte(" "))
	nanoseconds, _ := strconv.ParseInt(string(first), 10, 64)
	th.work.lastRead = max(th.work.lastRead, time.Duration(nanoseconds))
	return time.Duration(nanoseconds)
}

// cpuSinceLastRead returns the CPU time that the thread has used since cpuTime was last called.
func (th *thread) cpuSinceLastRead() time.Duration {
	before := th.work.lastRead
	return th.cpuTime() - before
}
