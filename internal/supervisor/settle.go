//go:build linux && (amd64 || arm64)

package supervisor

import (
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// outsideSignalInterval is the longest real time for which a parked thread misses a
// signal from outside the tree, given that Settle is called.
const outsideSignalInterval = 100 * time.Millisecond

// Settle runs the programs until every thread is blocked and no timer is due. Call it
// after Start, after a signal, after sending them bytes, when the clock has reached NextDue, and
// after any Advance while IsPaced. An error is final: ErrStopped, or an UnsupportedError.
func (t *Tree) Settle() error {
	began := time.Now()
	if began.Sub(t.stirredAt) > outsideSignalInterval {
		t.stirredAt = began
		t.stir()
	}
	t.fireNext() // its thread then need not be looked at first
	if t.awaitRest(nil); t.pollAll() {
		t.awaitRest(nil)
	}
	t.countWoken()
	for t.err == nil {
		var seenBlocked *thread
		if th := t.nextReady(); th != nil {
			seenBlocked = t.giveTurn(th)
			t.checkStopped()
		} else if !t.pollAll() && !t.fireNext() {
			break
		}
		t.awaitRest(seenBlocked)
	}
	t.network.review(t)
	return t.err
}

func (t *Tree) checkStopped() {
	const turnsPerAsk = 64
	if t.turns%turnsPerAsk == 0 {
		t.askIfStopped()
	}
}

func (t *Tree) askIfStopped() {
	if t.options.Stopped != nil && t.options.Stopped() {
		t.fail(ErrStopped)
	}
}

// nextReady returns the ready thread that has gone longest without a turn. The order
// in which threads became ready would depend on the kernel's scheduler.
func (t *Tree) nextReady() (next *thread) {
	for _, th := range t.threads {
		if th.state == ready && (next == nil || th.lastTurn < next.lastTurn) {
			next = th
		}
	}
	return next
}

// fireNext ends the first wait or timer that is due. If none is, it sets nextDue and reports false.
func (t *Tree) fireNext() bool {
	var firstThread *thread
	var firstTimer *timer
	t.nextDue = Never
	for _, timer := range t.timers {
		if timer.due < t.nextDue {
			t.nextDue, firstTimer = timer.due, timer
		}
	}
	for _, th := range t.threads {
		if th.deadline < t.nextDue {
			t.nextDue, firstThread = th.deadline, th
		}
	}
	if t.nextDue > t.Now() {
		return false
	}
	if t.meter.causes++; firstThread != nil {
		firstThread.expire()
	} else {
		firstTimer.expire(t.Now())
	}
	return true
}

// drainOutput passes on what the programs have printed, and reports whether that may have woken a thread.
func (t *Tree) drainOutput() (woke bool) {
	for _, program := range t.programs {
		woke = program.drain() || woke
	}
	return woke
}

// giveTurn runs a thread until it blocks, yields or ends. It returns the thread if
// it has just been seen asleep in the kernel.
func (t *Tree) giveTurn(th *thread) *thread {
	t.turns++
	t.runner, th.state, th.lastTurn = th, running, t.turns
	th.beginAllowance()
	watch := newWatchdog(th)
	if th.deferred {
		th.deferred = false
		th.enterTrapped()
	} else {
		th.resume()
	}
	for patience := time.Duration(0); th.state == running && t.err == nil; {
		if patience = morePatience(patience); patience == 0 && th.inCall {
			patience = shortPatience
		} else if patience == 0 {
			patience = longPatience
		}
		if t.core.yield(th, patience); t.collect(unix.WNOHANG) {
			patience = 0
		} else {
			t.lookAtRunner(th, &watch)
		}
	}
	t.runner = nil
	th.endAllowance()
	th.addWork(time.Since(watch.began))
	if th.state == blocked {
		return th
	}
	return nil
}

// lookAtRunner finds out why the running thread has not stopped yet.
func (t *Tree) lookAtRunner(th *thread, watch *watchdog) {
	switch state := th.kernelState(); {
	case state == 'S' && th.wait.watched:
		th.fallAsleep()
	case state != 'S' || !th.catchWait():
		watch.check(th, state)
	}
}

// awaitRest returns once no thread is on its way anywhere: each is at a stop of ours, or
// asleep in a wait. seenBlocked, if not nil, need not be looked at again.
func (t *Tree) awaitRest(seenBlocked *thread) {
	awaitForks()
	for stalled := (stall{}); t.err == nil; seenBlocked = nil {
		restless := t.findRestless(seenBlocked)
		switch {
		case restless == nil && t.stirred:
			// A thread that was killed or continued at a stop looks the same at its next one.
			t.stirred = t.collect(unix.WNOHANG)
		case restless == nil:
			return
		case restless.state == arriving:
			t.collect(0)
		case !t.collect(unix.WNOHANG):
			if t.core.yield(restless, longPatience); !t.collect(unix.WNOHANG) {
				stalled.note(restless)
			}
		}
	}
}

func isArriving(th *thread) bool { return th.state == arriving }

func (t *Tree) findRestless(seenBlocked *thread) *thread {
	if i := slices.IndexFunc(t.threads, isArriving); i >= 0 {
		return t.threads[i]
	}
	for _, th := range t.threads {
		switch {
		case th == seenBlocked, th.state == vforking:
		case th.state == blocked && (t.stirred || !th.wait.quiet):
			if th.awaitTerminals(); th.kernelState() != 'S' {
				return th
			}
		case t.stirred:
			if state := th.kernelState(); state == 'R' || state == 'D' {
				return th
			}
		}
	}
	return nil
}

// stir must come before anything that can send a signal. The kernel gives no signal to a
// thread at a stop, so parked threads go to sleep in the kernel, where they can take one.
func (t *Tree) stir() {
	t.stirred = true
	for _, th := range t.threads {
		if th.state == parked {
			th.sleepInKernel()
		}
	}
}
