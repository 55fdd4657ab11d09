//go:build linux && (amd64 || arm64)

package supervisor

import (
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
	trappedCallCost = 3   // opening a file, or asking the kernel for the time
	emptyCallCost   = 25  // a yield, or a poll that found nothing
	spawnCost       = 250 // a new thread or process

	// A thread that runs for probeInterval without reading the clock is stepped for probeSteps
	// calls. If idleStepsOfPoller in a row find nothing, it is taken to be polling.
	probeInterval     = 20 * time.Millisecond
	probeSteps        = 64
	idleStepsOfPoller = 32
)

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
		if m := &th.tree.meter; th.process.program.metered {
			m.held, m.heldUntil = m.held+th.deadline-max(now, m.heldUntil), th.deadline
		}
	}
}

func (th *thread) spendThenGoOn(cost int64) {
	if th.spend(cost) {
		th.resume()
	} else {
		th.endTurn()
	}
}

// charged returns the trap for a call that never ends a turn by itself. If the
// allowance is spent, the thread is held first.
func charged(handle func(*thread)) trap {
	return trap{handle: func(th *thread) {
		if th.spend(trappedCallCost) {
			handle(th)
		} else {
			th.deferred = true
			th.endTurn()
		}
	}}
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

// probe has a running thread stop at its next calls, to see whether it is polling.
func (th *thread) probe() {
	if !th.inCall {
		th.spin.stepsLeft = probeSteps
		th.interrupt()
	}
}

func (th *thread) enterStepped() {
	th.spin.stepsLeft = max(th.spin.stepsLeft-1, 0)
	th.then(ignoreResult)
}

// noteStep looks at the call that has just ended, and reports whether the thread must be held.
func (th *thread) noteStep() bool {
	s := &th.spin
	if th.state != running || !th.isStepping() || !foundNothing(&th.call, int64(*th.registers.result())) {
		s.idleSteps = 0
		return false
	}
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
func foundNothing(c *call, result int64) bool {
	if result == failure(unix.EAGAIN) {
		return true
	}
	_, polls := pollCalls[c.number]
	countsInput := c.number == unix.SYS_IOCTL && c.args[1] == unix.TIOCINQ
	return result == 0 && (polls || countsInput || c.number == unix.SYS_WAIT4 || c.number == unix.SYS_WAITID || slices.Contains(readCalls, c.number))
}
