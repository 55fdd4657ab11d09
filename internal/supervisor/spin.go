//go:build linux && (amd64 || arm64)

package supervisor

import (
	"fmt"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// A thread that never blocks would keep the clock still for ever. So each has an allowance for
// one instant, counted in clock readings. Once that is spent, the thread is held for holdTime,
// and its allowance halves. The count does not depend on real time, so such a run repeats too.

const (
	holdTime       = time.Millisecond
	mostAllowance  = 50_000 // Node reads the clock thousands of times as it starts
	leastAllowance = 32

	turnCost        = 1
	trappedReadCost = 5   // a reading of the clock through a system call
	emptyCallCost   = 25  // a yield, or a poll that found nothing
	spawnCost       = 250 // a new thread or process

	// stepsAfterCatch is for how many calls a thread is stepped after it has blocked in an
	// untrapped one. It is likely to do so again, and a step costs less than a catch.
	stepsAfterCatch = 2
	// A thread that runs for probeInterval without reading the clock is stepped for probeSteps
	// calls. If idleStepsOfPoller in a row find nothing, it is taken to be polling.
	probeInterval     = 20 * time.Millisecond
	probeSteps        = 64
	idleStepsOfPoller = 32

	// longestStall is the real time for which a thread may stay in the kernel without waiting.
	longestStall = time.Minute
)

// longestTurn is the CPU time after which a thread is taken to be in an endless loop. Tests shorten it.
var longestTurn = 10 * time.Second

// spin is what is known about a thread that may never block.
type spin struct {
	allowance int64
	left      int64         // of the allowance; during its turn, the clock's page has it
	instant   time.Duration // that left is for
	wasHeld   bool

	stepsLeft int  // calls at which it stops, though they are not trapped
	idleSteps int  // in a row
	polls     bool // it spins on untrapped calls, and so is stepped until it blocks
}

func newSpin() spin { return spin{allowance: mostAllowance, instant: -1} }

func (th *thread) beginAllowance() {
	if s, now := &th.spin, th.tree.Now(); s.instant != now {
		if s.wasHeld {
			s.allowance = max(s.allowance/2, leastAllowance)
		} else {
			s.allowance = min(s.allowance+s.allowance/8, mostAllowance)
		}
		s.left, s.instant, s.wasHeld = s.allowance, now, false
	}
	th.tree.clock.data.readingsLeft = th.spin.left - turnCost
}

func (th *thread) endAllowance() { th.spin.left = th.tree.clock.data.readingsLeft }

// spend takes from the thread's allowance, and reports whether any is left.
func (th *thread) spend(cost int64) bool {
	left := &th.spin.left
	if th.tree.runner == th {
		left = &th.tree.clock.data.readingsLeft
	}
	*left -= cost
	return *left > 0
}

// endTurn leaves the thread at its stop, ready for another turn or else held.
func (th *thread) endTurn() {
	th.state = ready
	if now := th.tree.Now(); th.spin.instant == now && !th.spend(0) {
		th.state, th.deadline, th.spin.wasHeld = held, now+holdTime, true
	}
}

func (th *thread) spendThenGoOn(cost int64) {
	if th.spend(cost) {
		th.resume()
	} else {
		th.endTurn()
	}
}

// mayReadClock charges for a trapped reading. If the allowance is spent, it
// holds the thread and reports false; the call is then handled afresh.
func (th *thread) mayReadClock() bool {
	if th.spend(trappedReadCost) {
		return true
	}
	th.deferred = true
	th.endTurn()
	return false
}

func (th *thread) yield() {
	th.skipCall(0)
	th.spend(emptyCallCost)
	th.endTurn()
}

// isStepping reports whether the thread stops at the start and the end of every call.
func (th *thread) isStepping() bool {
	return th.spin.stepsLeft > 0 || th.spin.polls || len(th.tree.network.outside) > 0
}

func (th *thread) enterStepped() {
	th.spin.stepsLeft = max(th.spin.stepsLeft-1, 0)
	th.then(func(int64) {})
}

// noteStep looks at the call that has just ended, and reports whether the thread must be held.
func (th *thread) noteStep() bool {
	s := &th.spin
	if th.state != running || !th.isStepping() {
		s.idleSteps = 0
		return false
	}
	if !foundNothing(th.call.number, int64(*th.registers.result())) {
		s.idleSteps = 0
		return false
	}
	th.tree.network.noteLook(th)
	if s.polls {
		return !th.spend(emptyCallCost)
	}
	if s.idleSteps++; s.idleSteps < idleStepsOfPoller || s.stepsLeft == 0 {
		return false
	}
	s.polls, s.allowance = true, leastAllowance
	return !th.spend(mostAllowance)
}

// foundNothing reports whether a call looked for input, and may have come back without any.
func foundNothing(number int, result int64) bool {
	if result == failure(unix.EAGAIN) {
		return true
	}
	_, polls := pollCalls[number]
	return result == 0 && (polls || number == unix.SYS_IOCTL || number == unix.SYS_WAIT4 || number == unix.SYS_WAITID || slices.Contains(readCalls, number))
}

// watchdog follows one turn on real time.
type watchdog struct {
	began, checked time.Time
	readingsLeft   int64         // when it last checked
	cpu            time.Duration // the thread's, when it first checked; 0 before that
}

func newWatchdog(th *thread) watchdog {
	now := time.Now()
	return watchdog{began: now, checked: now, readingsLeft: th.tree.clock.data.readingsLeft}
}

// check is called while the running thread neither stops nor waits.
func (w *watchdog) check(th *thread) {
	t, now := th.tree, time.Now()
	t.core.idleAfter(now.Sub(w.began))
	if now.Sub(w.checked) < probeInterval {
		return
	}
	t.askIfStopped()
	cpu, readingsLeft := th.cpuTime(), t.clock.data.readingsLeft
	if w.cpu == 0 {
		w.cpu = cpu
	}
	switch {
	case cpu-w.cpu > longestTurn:
		t.fail(UnsupportedError{fmt.Sprintf("%s has computed for %v without waiting for anything or reading the clock, as in an endless loop", th.process.name(), longestTurn)})
	case now.Sub(w.began)-(cpu-w.cpu) > longestStall:
		th.failStalled()
	case readingsLeft == w.readingsLeft && !th.inCall && th.kernelState() == 'R':
		th.spin.stepsLeft = probeSteps
		th.interrupt()
	}
	w.checked, w.readingsLeft = now, readingsLeft
}

// checkStall is called while a thread between turns stays busy in the kernel. It is
// given what it last returned, which is zero at first.
func (th *thread) checkStall(since time.Time) time.Time {
	if since.IsZero() {
		return time.Now()
	}
	th.tree.core.idleAfter(time.Since(since))
	if th.tree.askIfStopped(); time.Since(since) > longestStall {
		th.failStalled()
	}
	return since
}

func (th *thread) failStalled() {
	c, _ := th.blockedCall()
	th.tree.fail(UnsupportedError{fmt.Sprintf("%s has been stuck for %v in system call %d, which is not one that waits on virtual time", th.process.name(), longestStall, c.number)})
}
