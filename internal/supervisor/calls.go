//go:build linux && (amd64 || arm64)

package supervisor

import (
	"maps"

	"golang.org/x/sys/unix"
)

// trap says what to do about one system call.
type trap struct {
	// handle is called at the start of the call. It must resume the thread, or end its turn.
	handle func(*thread)
	// when limits the trap to some of the calls; the zero value is for all.
	when condition
}

// traps lists, by number, every call that stops its thread.
var traps map[int]trap

// The list is made here because its functions refer to it.
func init() {
	always := func(handle func(*thread)) trap { return trap{handle: handle} }
	missing := always(func(th *thread) { th.answer(failure(unix.ENOSYS)) })
	signals := always(func(th *thread) {
		th.tree.stir()
		th.resume()
	})
	traps = map[int]trap{
		unix.SYS_CLOCK_GETTIME: charged((*thread).clockGettime),
		unix.SYS_TIMES:         charged((*thread).times),
		unix.SYS_GETTIMEOFDAY:  charged((*thread).gettimeofday),

		unix.SYS_NANOSLEEP:       always((*thread).nanosleep),
		unix.SYS_CLOCK_NANOSLEEP: always((*thread).clockNanosleep),
		unix.SYS_SCHED_YIELD:     always((*thread).yield),
		unix.SYS_FUTEX:           always((*thread).futex),

		unix.SYS_PSELECT6:        timedWait(timeout{arg: 4, form: timespec, countsDown: true}),
		unix.SYS_PPOLL:           timedWait(timeout{arg: 2, form: timespec, countsDown: true}),
		unix.SYS_EPOLL_PWAIT:     timedWait(timeout{arg: 3, form: milliseconds}),
		unix.SYS_EPOLL_PWAIT2:    timedWait(timeout{arg: 3, form: timespec}),
		unix.SYS_RT_SIGTIMEDWAIT: timedWait(timeout{arg: 2, form: timespec, expiry: unix.EAGAIN}),
		unix.SYS_SEMTIMEDOP:      timedWait(timeout{arg: 3, form: timespec, expiry: unix.EAGAIN}),
		unix.SYS_MQ_TIMEDSEND:    timedWait(timeout{arg: 4, form: wallTime, expiry: unix.ETIMEDOUT}),
		unix.SYS_MQ_TIMEDRECEIVE: timedWait(timeout{arg: 4, form: wallTime, expiry: unix.ETIMEDOUT}),

		unix.SYS_SETITIMER:       {(*thread).setitimer, argIn(0, unix.ITIMER_REAL)},
		unix.SYS_GETITIMER:       {(*thread).getitimer, argIn(0, unix.ITIMER_REAL)},
		unix.SYS_TIMER_CREATE:    always((*thread).timerCreate),
		unix.SYS_TIMER_SETTIME:   always((*thread).timerSettime),
		unix.SYS_TIMER_GETTIME:   always((*thread).timerGettime),
		unix.SYS_TIMER_DELETE:    always((*thread).timerDelete),
		unix.SYS_TIMERFD_CREATE:  always((*thread).timerfdCreate),
		unix.SYS_TIMERFD_SETTIME: always((*thread).timerfdSettime),
		unix.SYS_TIMERFD_GETTIME: always((*thread).timerfdGettime),

		unix.SYS_KILL:              signals,
		unix.SYS_TKILL:             signals,
		unix.SYS_TGKILL:            signals,
		unix.SYS_RT_SIGQUEUEINFO:   signals,
		unix.SYS_RT_TGSIGQUEUEINFO: signals,
		unix.SYS_PIDFD_SEND_SIGNAL: signals,
		unix.SYS_SIGNALFD4:         always((*thread).signalfd),

		unix.SYS_GETRANDOM: always((*thread).getrandom),
		unix.SYS_OPENAT:    charged((*thread).open),

		unix.SYS_IOCTL:      {(*thread).setTerminal, argIn(1, terminalSetters...)},
		unix.SYS_SETSOCKOPT: always((*thread).setsockopt),
		unix.SYS_GETSOCKOPT: {(*thread).getsockopt, argIn(2, unix.SO_RCVTIMEO, unix.SO_SNDTIMEO)},
		unix.SYS_SOCKET:     {(*thread).socket, argIn(0, unix.AF_INET, unix.AF_INET6)},
		unix.SYS_BIND:       always((*thread).noteAddress),
		unix.SYS_LISTEN:     always((*thread).noteAddress),
		unix.SYS_CONNECT:    always(func(th *thread) { th.notePeer(th.call.args[1], th.call.args[2]) }),
		unix.SYS_SENDTO:     {func(th *thread) { th.notePeer(th.call.args[4], th.call.args[5]) }, argNot(4, 0)},
		unix.SYS_SENDMSG:    always((*thread).sendMessage),
		unix.SYS_SENDMMSG:   always((*thread).sendMessage),

		// Threads stay on the supervisor's core.
		unix.SYS_SCHED_SETAFFINITY: always(func(th *thread) { th.answer(0) }),
		unix.SYS_PTRACE: always(func(th *thread) {
			th.tree.fail(UnsupportedError{th.process.name() + " is a debugger or a tracer, and a program can have only one"})
		}),

		// These have timers that cannot be taken over. Programs do without them, as on an older kernel.
		unix.SYS_IO_URING_SETUP: missing,
		unix.SYS_IO_SETUP:       missing,
		unix.SYS_FUTEX_WAITV:    missing,
		unix.SYS_FUTEX_WAIT:     missing,
		unix.SYS_FUTEX_WAKE:     missing,
		unix.SYS_FUTEX_REQUEUE:  missing,
	}
	maps.Copy(traps, olderTraps())
}

// enterTrapped handles the start of a call that the filter has trapped.
func (th *thread) enterTrapped() {
	switch trap, known := traps[th.call.number]; {
	case th.state != running:
		th.state, th.deferred = ready, true
	case th.loan.isOpen:
		th.resumeBorrower()
	case known:
		trap.handle(th)
	default: // it is a habit
		th.readsOrParks()
	}
}
