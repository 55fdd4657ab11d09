//go:build linux && (amd64 || arm64)

package supervisor

import (
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A wait in the kernel takes three switches to the thread and back: one to begin it, one to
// see the thread asleep, and one to end it. So, where it may, the supervisor borrows the
// descriptors and polls them itself, while the thread stays parked. That takes one.

// mostBorrowed is the most descriptors for which borrowing is the cheaper way.
const mostBorrowed = 8

// loan is the descriptors that a parked thread waits on.
type loan struct {
	isOpen bool
	// awaited has the program's numbers, and copies has ours.
	awaited, copies []unix.PollFd
	// polledAt is how many turns there had been when they were last polled, and isReady is what that found.
	polledAt int
	isReady  bool
}

// forking is held from each fork until the child has closed what it inherited. That includes the
// descriptors of other trees, whose closing would otherwise take effect late.
var forking sync.RWMutex

func awaitForks() {
	forking.RLock()
	forking.RUnlock() //nolint:staticcheck // only the wait is wanted
}

// borrow copies the descriptors that the thread's call waits on, and reports whether it could.
func (th *thread) borrow() bool {
	p, l := th.process, &th.loan
	if arg := pollCalls[th.call.number].maskArg; p.pidfd < 0 || p.usesSignalfd || arg != 0 && th.call.args[arg] != 0 {
		return false
	}
	l.awaited, l.isOpen = th.appendAwaited(l.awaited[:0], mostBorrowed)
	for i := 0; l.isOpen && i < len(l.awaited); i++ {
		entry := l.awaited[i]
		if entry.Fd >= 0 { // poll passes over the others
			fd, _, errno := unix.RawSyscall(unix.SYS_PIDFD_GETFD, uintptr(p.pidfd), uintptr(entry.Fd), 0)
			entry.Fd, l.isOpen = int32(fd), errno == 0
			if errno == unix.EPERM || errno == unix.ENOSYS { // as under Docker
				_ = unix.Close(p.pidfd)
				p.pidfd = -1
			}
		}
		l.copies = append(l.copies, entry)
	}
	if !l.isOpen {
		l.close()
	}
	return l.isOpen
}

func (l *loan) close() {
	for _, entry := range l.copies {
		if entry.Fd >= 0 {
			_, _, _ = unix.RawSyscall(unix.SYS_CLOSE, uintptr(entry.Fd), 0, 0)
		}
	}
	l.isOpen, l.copies, l.polledAt = false, l.copies[:0], -1
	awaitForks()
}

// pollNow sets the results in a list, without waiting.
func pollNow(list []unix.PollFd) {
	for errno := unix.EINTR; errno == unix.EINTR; {
		var noWait unix.Timespec
		_, _, errno = unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(unsafe.SliceData(list))), uintptr(len(list)), uintptr(unsafe.Pointer(&noWait)), 0, 0, 0)
	}
}

// takeResults notes the results of a poll of the loan's copies, and whether they would end the thread's call.
func (th *thread) takeResults(polled []unix.PollFd) {
	isSelect, isReady := pollCalls[th.call.number].form == selectSets, false
	for i, entry := range polled {
		th.loan.awaited[i].Revents = entry.Revents
		isReady = isReady || entry.Revents != 0 && (!isSelect || slices.ContainsFunc(selectEvents[:], func(events selectEvent) bool {
			return events.asked == entry.Events && events.ready&entry.Revents != 0
		}))
	}
	th.loan.polledAt, th.loan.isReady = th.tree.turns, isReady
}

// pollAll makes ready the threads whose descriptors are, and passes on the programs' output. It reports
// whether that may have woken a thread. Each call is finished at its thread's turn, so that its
// result does not depend on how far other threads had come.
func (t *Tree) pollAll() (woke bool) {
	list := t.pollList[:0]
	for _, th := range t.threads {
		list = append(list, th.loan.copies...)
	}
	for _, program := range t.programs {
		if program.pipe.reader >= 0 {
			list = append(list, unix.PollFd{Fd: int32(program.pipe.reader), Events: unix.POLLIN})
		}
	}
	pollNow(list)
	t.pollList = list
	for _, th := range t.threads {
		count := len(th.loan.copies)
		if th.loan.isOpen {
			th.takeResults(list[:count])
		}
		if th.loan.isOpen && th.loan.isReady && (th.state == parked || th.state == blocked) {
			th.endWait(0)
			woke = true
		}
		list = list[count:]
	}
	if slices.ContainsFunc(list, func(output unix.PollFd) bool { return output.Revents != 0 }) {
		woke = t.drainOutput() || woke
	}
	return t.random.refill() || woke
}

// resumeBorrower begins the turn of a thread at the start of a call, whose descriptors
// were found ready or whose deadline has come.
func (th *thread) resumeBorrower() {
	t, l, w := th.tree, &th.loan, &th.wait
	if l.polledAt != t.turns-1 {
		pollNow(l.copies)
		th.takeResults(l.copies)
	}
	l.polledAt = -1
	if !l.isReady && w.until > t.Now() { // another thread has taken what was there
		th.state, th.deadline, w.watched = parked, w.until, true
		return
	}
	l.close()
	if form := pollCalls[th.call.number].form; !l.isReady || form == pollArray || form == selectSets {
		th.skipCall(th.report(l.awaited))
		th.storeTimeLeft(w)
	}
	th.wait = wait{}
	th.resume()
}

// readsOrParks handles the start of a call that is a habit.
func (th *thread) readsOrParks() {
	if th.call.number == unix.SYS_READ && th.call.args[2] > 0 && len(th.tree.readTimeouts) == 0 && !th.tree.neverBorrows && th.borrow() {
		if flags, err := unix.FcntlInt(uintptr(th.loan.copies[0].Fd), unix.F_GETFL, 0); err == nil && flags&unix.O_NONBLOCK == 0 {
			th.park(wait{until: Never, restarts: true})
			return
		}
		th.loan.close()
	}
	th.then(ignoreResult)
}

// awaitTerminals waits for the kernel to bring a blocked thread what another has written to a
// pseudo-terminal. A worker of the kernel does that in its own time, but a poll waits for it.
func (th *thread) awaitTerminals() {
	if th.tree.makesTerminals && !th.wait.quiet && th.borrow() {
		pollNow(th.loan.copies)
		th.loan.close()
	}
}

// signalfd ends the borrowing from a process. Such a descriptor shows the signals of whoever polls it.
func (th *thread) signalfd() {
	th.process.usesSignalfd = true
	th.resume()
}
