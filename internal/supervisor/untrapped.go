//go:build linux && (amd64 || arm64)

package supervisor

import (
	"bytes"
	"fmt"
	"slices"

	"golang.org/x/sys/unix"
)

// Most reads and writes never block, so the filter lets them all pass. One that does block is
// caught afterwards: its thread is interrupted, and makes the call again under watch.

var (
	readCalls  = []int{unix.SYS_READ, unix.SYS_READV, unix.SYS_RECVFROM, unix.SYS_RECVMSG, unix.SYS_RECVMMSG, unix.SYS_ACCEPT, unix.SYS_ACCEPT4}
	writeCalls = []int{unix.SYS_WRITE, unix.SYS_WRITEV, unix.SYS_SENDTO, unix.SYS_SENDMSG, unix.SYS_SENDMMSG, unix.SYS_CONNECT, unix.SYS_SENDFILE}
	// stirredCalls wait for a signal, a child or a futex.
	stirredCalls = append([]int{unix.SYS_WAIT4, unix.SYS_WAITID, unix.SYS_RT_SIGSUSPEND, unix.SYS_RT_SIGTIMEDWAIT, unix.SYS_FUTEX}, olderStirredCalls...)
	// otherWaits wait for another program too.
	otherWaits = []int{
		unix.SYS_FLOCK, unix.SYS_FCNTL, unix.SYS_SEMOP, unix.SYS_MSGRCV, unix.SYS_MSGSND, unix.SYS_SPLICE, unix.SYS_TEE,
	}
)

func wakesOnlyWhenStirred(number int) bool { return slices.Contains(stirredCalls, number) }

// blockedCall returns the call that a thread is asleep in. The number is -1 if it is in none.
func (th *thread) blockedCall() (c call, ok bool) {
	text := th.readProc(syscallFile, make([]byte, 256))
	if len(text) == 0 {
		return c, false
	}
	var stack uint64
	if _, err := fmt.Fscan(bytes.NewReader(text), &c.number, &c.args[0], &c.args[1], &c.args[2], &c.args[3], &c.args[4], &c.args[5], &stack, &c.pc); err != nil {
		c.number = -1
	}
	return c, true
}

// catchWait deals with a running thread that is asleep in a call which was not
// trapped as a wait. It reports false if that call is work, such as a read of a network disk.
func (th *thread) catchWait() bool {
	if th.inCall {
		w, isWait := th.untrappedWait(&th.call)
		if isWait {
			th.beginWait(w)
			th.fallAsleep()
		}
		return isWait
	}
	if t := th.tree; t.drainOutput() || t.random.refill() {
		return true
	}
	c, ok := th.blockedCall()
	if !ok && th.kernelState() == 'S' {
		th.tree.fail(UnsupportedError{th.process.name() + " runs as another user, or forbids being traced"})
	}
	if _, isWait := th.untrappedWait(&c); !ok || !isWait {
		return false
	}
	th.habit.note(&c)
	th.spin.stepsLeft = max(th.spin.stepsLeft, 1)
	th.interrupt()
	if status, stopped := th.awaitStop(); stopped {
		if eventOf(status) == unix.PTRACE_EVENT_STOP {
			th.repeat(&c)
		}
		th.handle(status)
	}
	return true
}

// untrappedWait reports whether a call in which a thread is asleep waits for another program.
func (th *thread) untrappedWait(c *call) (w wait, isWait bool) {
	t := th.tree
	w.until = Never
	timeouts := t.readTimeouts
	switch {
	case slices.Contains(stirredCalls, c.number), slices.Contains(otherWaits, c.number):
		return w, true
	case slices.Contains(writeCalls, c.number):
		timeouts = t.sendTimeouts
	case !slices.Contains(readCalls, c.number):
		arg, opens := pathArgs[c.number]
		return w, opens && th.statPath(c, th.process.readPath(c.args[arg])).Mode&unix.S_IFMT == unix.S_IFIFO
	}
	if len(timeouts) == 0 && th.habit.isTrapped && th.habit.matches(c) {
		return w, true
	}
	id, kind := th.file(c.args[0])
	if length := timeouts[id]; length > 0 {
		w.until, w.awaitsFirstByte = t.clock.after(length), t.readMinimums[id] > 0
		if c.number == unix.SYS_CONNECT {
			w.timeout.expiry = unix.EINPROGRESS
		} else if kind == unix.S_IFSOCK {
			w.timeout.expiry = unix.EAGAIN
		}
	}
	return w, kind != unix.S_IFREG && kind != unix.S_IFBLK
}

// habit is the read that a thread was last caught in. A catch costs several stops,
// so a thread that keeps blocking in one gets a filter that traps it.
type habit struct {
	number    int
	fd        uint64
	catches   int
	isTrapped bool
}

func (h *habit) matches(c *call) bool { return h.number == c.number && h.fd == c.args[0] }

func (h *habit) note(c *call) {
	if !slices.Contains(readCalls, c.number) {
		return
	}
	if !h.matches(c) {
		*h = habit{number: c.number, fd: c.args[0]}
	}
	h.catches++
}

// trapHabit is called at the end of each call. A call that a signal has
// interrupted would not be made again after an injected one.
func (th *thread) trapHabit() {
	const catchesOfHabit = 8
	if h := &th.habit; h.catches >= catchesOfHabit && !h.isTrapped && h.matches(&th.call) && int64(*th.registers.result()) > 0 {
		h.isTrapped = true
		th.addFilter(th.call.pc-callInstructionSize, compileFilter(map[int]trap{h.number: {when: argIn(0, uint32(h.fd))}}))
	}
}
