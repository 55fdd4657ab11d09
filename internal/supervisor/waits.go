//go:build linux && (amd64 || arm64)

package supervisor

import (
	"time"

	"golang.org/x/sys/unix"
)

// shortestWait is the least that a timed wait lasts. It is Linux's usual timer slack.
const shortestWait = 50 * time.Microsecond

// These results are the kernel's own. It makes the call again after a signal, unless
// a handler has run; or, for restartUsually, one that was set without SA_RESTART.
const (
	restartUsually     = -512
	restartIfNoHandler = -514
	restartFromBlock   = -516
)

// wait is a call that may block, and whose end is watched.
type wait struct {
	watched bool
	// trapped is set if the filter caught the call. Its end then always ends the turn.
	trapped bool
	// quiet is set if only something that stirs the tree can end it early.
	quiet   bool
	timeout timeout
	// until is the deadline. It is Never if there is none.
	until time.Duration
	// isEmpty is set if the deadline had come by the start, so that the call only polls.
	isEmpty bool
	// timeLeft is where an interrupted sleep tells the program what remains, or 0.
	timeLeft uint64
	futex    futexWait
	// restarts is set if the call is made again after a handler that was set with SA_RESTART.
	restarts bool
	// awaitsFirstByte is set for a read whose timeout applies only once it has some bytes.
	awaitsFirstByte bool
	// ended is set once the supervisor has decided on the result.
	ended  bool
	result int64
}

// timeout says how a call is told how long to wait.
type timeout struct {
	arg  int
	form timeoutForm
	// expiry is the error once the time is up, or 0 for the result 0.
	expiry unix.Errno
	// countsDown is set if the call writes back the time that is left.
	countsDown bool
}

type timeoutForm uint8

const (
	noArgument    timeoutForm = iota
	milliseconds              // negative for none
	timeval                   // this and the rest are pointers, and 0 for none
	timespec                  //
	wallTime                  // a timespec with a reading of CLOCK_REALTIME
	monotonicTime             // likewise, of CLOCK_MONOTONIC
)

// carriedDeadline keeps the deadline of a call that a signal has interrupted, for when
// the kernel makes the call again. A traced thread is woken even by signals that it ignores.
type carriedDeadline struct {
	pc    uint64 // of the call; 0 if there is none
	until time.Duration
}

func timedWait(t timeout) trap {
	result := trap{handle: func(th *thread) { th.waitInKernel(t) }}
	if t.form == milliseconds {
		result.when = argNot(t.arg, 0) // event loops make many such calls, and none can block
	}
	return result
}

// deadlineOf reads the timeout of the thread's call. It reports false if that is not valid.
func (th *thread) deadlineOf(t timeout) (time.Duration, bool) {
	clock, value := th.tree.clock, th.call.args[t.arg]
	var length time.Duration
	valid := true
	switch {
	case t.form == milliseconds && int32(value) < 0, t.form != milliseconds && value == 0:
		return Never, true
	case t.form == milliseconds:
		length = time.Duration(int32(value)) * time.Millisecond
	default:
		length, valid = loadDuration(th.process, value, t.form.unit())
	}
	switch t.form {
	case wallTime:
		return clock.timeOf(unix.CLOCK_REALTIME, length), valid
	case monotonicTime:
		return clock.timeOf(unix.CLOCK_MONOTONIC, length), valid
	}
	return clock.after(length), valid
}

// unit is that of the second half of the form's struct.
func (f timeoutForm) unit() time.Duration {
	if f == timeval {
		return time.Microsecond
	}
	return time.Nanosecond
}

// beginWait notes the wait that the thread's call is, and its deadline.
func (th *thread) beginWait(w wait) {
	if th.carried.pc == th.call.pc && w.until != Never {
		w.until = th.carried.until
	}
	w.watched, w.isEmpty = true, w.until <= th.tree.Now()
	th.wait, th.carried = w, carriedDeadline{}
}

// waitInKernel lets a trapped call block with no timeout, and keeps the timeout on virtual time.
func (th *thread) waitInKernel(t timeout) {
	until, valid := th.deadlineOf(t)
	if !valid {
		th.resume() // the kernel refuses it
		return
	}
	if _, polls := pollCalls[th.call.number]; polls && until > th.tree.Now() && !th.tree.neverBorrows && th.borrow() {
		th.park(wait{timeout: t, until: until})
		return
	}
	onlyPolls := until == th.tree.Now() && t.form < wallTime
	th.beginWait(wait{trapped: true, timeout: t, until: until})
	switch {
	case onlyPolls, until == Never:
	case t.form == milliseconds:
		th.setArg(t.arg, ^uint64(0))
	default:
		th.setArg(t.arg, 0)
	}
	th.resume()
}

// fallAsleep ends the turn of a thread that has been seen asleep in its wait.
func (th *thread) fallAsleep() {
	th.state, th.deadline = blocked, th.wait.until
	th.wait.quiet = th.wait.quiet || wakesOnlyWhenStirred(th.call.number)
	th.spin.polls = false
}

// park ends the turn of a thread whose wait needs nothing of the kernel. It stays at its stop.
func (th *thread) park(w wait) {
	w.trapped, w.quiet = true, true
	th.beginWait(w)
	th.state, th.deadline = parked, th.wait.until
	th.spin.polls = th.spin.polls && th.wait.isEmpty
}

// sleepInKernel moves a parked thread into a call that only a signal ends.
func (th *thread) sleepInKernel() {
	// With no descriptors, the first argument is unused. It stays, as arm64 cannot put it back for a restart.
	th.replaceCall(unix.SYS_PPOLL, th.call.args[0], 0, 0, 0, 0)
	th.state = blocked
	th.resume()
}

func (th *thread) nanosleep() { th.sleep(timeout{arg: 0, form: timespec}, th.call.args[1]) }

func (th *thread) clockNanosleep() {
	switch args := &th.call.args; {
	case args[1]&unix.TIMER_ABSTIME == 0:
		th.sleep(timeout{arg: 2, form: timespec}, args[3])
	case isWallClock(int32(args[0])):
		th.sleep(timeout{arg: 2, form: wallTime}, 0)
	default:
		th.sleep(timeout{arg: 2, form: monotonicTime}, 0)
	}
}

func (th *thread) sleep(t timeout, timeLeft uint64) {
	if until, valid := th.deadlineOf(t); valid && th.call.args[t.arg] != 0 {
		th.park(wait{timeout: t, until: until, timeLeft: timeLeft})
	} else {
		th.resume() // the kernel refuses it
	}
}

// expire ends the wait or the hold whose deadline has come.
func (th *thread) expire() {
	th.work.timedOutAt = th.tree.Now()
	if th.state == held {
		th.state, th.deadline = ready, Never
	} else {
		th.endWait(failure(th.wait.timeout.expiry))
	}
}

// endWait makes a parked or blocked thread's call return a result.
func (th *thread) endWait(result int64) {
	th.leaveFutex()
	th.deadline = Never
	if th.state == blocked {
		th.state, th.wait.ended, th.wait.result = arriving, true, result
		th.interrupt()
		return
	}
	if th.loan.isOpen {
		th.deferred = true
		th.endTurn()
		return
	}
	if th.wait.isEmpty {
		th.spend(emptyCallCost)
	}
	th.wait = wait{}
	th.skipCall(result)
	th.endTurn()
}

// finishWait gives a watched call its result, and reports whether its end ends the turn.
func (th *thread) finishWait() bool {
	th.leaveFutex()
	w, p, result := th.wait, th.process, int64(*th.registers.result())
	th.wait, th.deadline = wait{}, Never
	if w.trapped && (w.until != Never || w.quiet) {
		th.restoreCall(&th.call)
	}
	left := max(0, w.until-th.tree.Now())
	switch interrupted := result == failure(unix.EINTR) || restartFromBlock <= result && result <= restartUsually; {
	case w.ended && th.loan.isOpen: // it makes the call again, and resumeBorrower finishes that
		th.registers.rewindTo(&th.call)
		th.wait = w
		th.wait.ended, th.wait.watched = false, false
		return true
	case interrupted && w.ended && w.awaitsFirstByte: // the kernel makes the call again
	case interrupted && w.ended:
		th.setResult(w.result)
		th.clearSets()
	case interrupted:
		th.loan.close()
		if w.restarts {
			th.setResult(restartUsually)
		} else if result == failure(unix.EINTR) || result == restartFromBlock || w.until != Never && th.call.number != unix.SYS_FUTEX {
			th.setResult(restartIfNoHandler)
		}
		th.carried = carriedDeadline{th.call.pc, w.until}
		storeDuration(p, w.timeLeft, left, time.Nanosecond)
	case result == 0 && left > 0 && th.isTimedTerminalRead(&w): // the kernel's own timer ran out first
		th.registers.rewindTo(&th.call)
		th.changed, th.carried = true, carriedDeadline{th.call.pc, w.until}
	}
	if w.isEmpty && (result == 0 || result == failure(w.timeout.expiry) || w.ended) {
		th.spend(emptyCallCost)
	}
	th.storeTimeLeft(&w)
	return w.trapped
}

func (th *thread) storeTimeLeft(w *wait) {
	if w.timeout.countsDown && w.until != Never && !w.isEmpty {
		storeDuration(th.process, th.call.args[w.timeout.arg], max(0, w.until-th.tree.Now()), w.timeout.form.unit())
	}
}

// clearSets empties the sets of a select whose time is up.
func (th *thread) clearSets() {
	if pollCalls[th.call.number].form == selectSets {
		list, _ := th.appendAwaited(nil, mostDescriptors)
		th.report(list)
	}
}
