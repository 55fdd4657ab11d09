//go:build linux && (amd64 || arm64)

package supervisor

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// generalRegisters names the set of registers that holds a call's arguments.
const generalRegisters = 1 // NT_PRSTATUS

// stop is a stop of a thread, or its end.
type stop struct {
	tid    int
	status unix.WaitStatus
}

func isEnding(status unix.WaitStatus) bool {
	return !status.Stopped() || eventOf(status) == unix.PTRACE_EVENT_EXIT
}

// collect handles the next stop of any thread, and reports whether there was one.
func (t *Tree) collect(flags int) bool {
	var next stop
	if len(t.postponed) > 0 {
		next, t.postponed = t.postponed[0], t.postponed[1:]
	} else if next.tid, next.status = nextStop(-1, flags); next.tid == 0 {
		return false
	}
	t.dispatch(next.tid, next.status)
	return true
}

// awaitStop returns the thread's next stop. It reports false if the thread is ending instead.
// Others that end are seen to meanwhile, since a process's first thread ends only after them.
func (th *thread) awaitStop() (unix.WaitStatus, bool) {
	for t := th.tree; th.state != dying; {
		switch tid, status := nextStop(-1, 0); {
		case tid == 0:
			th.state = dying
		case isEnding(status):
			t.postponed = slices.DeleteFunc(t.postponed, func(s stop) bool { return s.tid == tid })
			t.dispatch(tid, status)
		case tid == th.tid:
			return status, true
		default:
			t.postponed = append(t.postponed, stop{tid, status})
		}
	}
	return 0, false
}

func (t *Tree) dispatch(tid int, status unix.WaitStatus) {
	if th := t.findThread(tid); th != nil {
		th.handle(status)
	} else if status.Stopped() {
		t.early[tid] = status
	} else {
		delete(t.early, tid)
	}
}

func (th *thread) handle(status unix.WaitStatus) {
	if !status.Stopped() {
		th.reaped(status)
		return
	}
	switch event, signal := eventOf(status), status.StopSignal(); {
	case event == unix.PTRACE_EVENT_SECCOMP:
		th.beginCall()
		th.enterTrapped()
	case signal == callStop && th.inCall:
		th.endCall()
	case signal == callStop:
		th.beginCall()
		th.enterStepped()
	case event == 0:
		th.receive(signal)
	case event == unix.PTRACE_EVENT_STOP && signal != unix.SIGTRAP:
		th.state, th.tree.stirred = suspended, true // its parent may be waiting for this
		_ = ptrace(unix.PTRACE_LISTEN, th.tid, 0)
	case event == unix.PTRACE_EVENT_STOP: // it is new, continued or interrupted
		th.goOn()
	case event == unix.PTRACE_EVENT_EXIT:
		th.exit()
	case event == unix.PTRACE_EVENT_EXEC:
		th.exec()
	case event == unix.PTRACE_EVENT_VFORK_DONE:
		th.inCall = true
		th.goOn()
	default:
		th.spawn(event == unix.PTRACE_EVENT_VFORK)
	}
}

// goOn lets a thread at a stop run on: at once if it is its turn, and otherwise at its next.
func (th *thread) goOn() {
	if th.state == running {
		th.resume()
	} else {
		th.state = ready
	}
}

// resume lets the thread run, until the end of its call if that is wanted.
func (th *thread) resume() {
	if th.changed {
		transferRegisters(unix.PTRACE_SETREGSET, th.tid, generalRegisters, &th.registers)
	}
	request := unix.PTRACE_SYSCALL
	if !th.wait.watched && th.atExit == nil && !th.isStepping() {
		request, th.inCall = unix.PTRACE_CONT, false
	}
	_ = ptrace(request, th.tid, uintptr(th.signal))
	th.changed, th.signal = false, 0
}

// interrupt makes a thread that is not at a stop come to one.
func (th *thread) interrupt() { _ = ptrace(unix.PTRACE_INTERRUPT, th.tid, 0) }

func (th *thread) loadRegisters() (size uintptr) {
	return transferRegisters(unix.PTRACE_GETREGSET, th.tid, generalRegisters, &th.registers)
}

func (th *thread) beginCall() {
	th.loadRegisters()
	th.inCall, th.call = true, th.registers.call()
}

func (th *thread) setArg(index int, value uint64) {
	*th.registers.arg(index), th.changed = value, true
}

func (th *thread) setResult(result int64) {
	*th.registers.result(), th.changed = uint64(result), true
}

// replaceCall has the kernel make another call in place of the one at whose start the thread is.
func (th *thread) replaceCall(number int, args ...uint64) {
	th.setCallNumber(number)
	for i, value := range args {
		th.setArg(i, value)
	}
}

// restoreCall puts back the registers that a program expects a call to leave alone.
func (th *thread) restoreCall(original *call) {
	result := *th.registers.result()
	th.registers.restore(original)
	th.setResult(int64(result))
}

// skipCall gives a result to the call at whose start the thread is, without making it.
func (th *thread) skipCall(result int64) {
	th.setCallNumber(-1)
	th.setResult(result)
}

// answer is skipCall for the running thread, which runs on.
func (th *thread) answer(result int64) {
	th.skipCall(result)
	th.resume()
}

// answerIf answers 0, or EFAULT if the call's pointers were not valid.
func (th *thread) answerIf(valid bool) {
	if valid {
		th.answer(0)
	} else {
		th.answer(failure(unix.EFAULT))
	}
}

// failure is the result of a call that failed.
func failure(errno unix.Errno) int64 { return -int64(errno) }

// then lets the call run, and calls atExit with its result.
func (th *thread) then(atExit func(result int64)) {
	th.atExit = atExit
	th.resume()
}

func ignoreResult(int64) {}

func (th *thread) endCall() {
	th.inCall = false
	th.loadRegisters()
	if atExit := th.atExit; atExit != nil {
		th.atExit = nil
		atExit(int64(*th.registers.result()))
	}
	th.finishPartial()
	if th.trapHabit(); th.state == dying {
		return
	}
	yields := th.wait.watched && th.finishWait()
	th.tree.network.noteCall(th, int64(*th.registers.result()))
	if th.noteStep() || yields || th.state != running {
		th.endTurn()
	} else {
		th.resume()
	}
}

// receive handles a signal that is about to be delivered to the thread.
func (th *thread) receive(signal unix.Signal) {
	if signal == unix.SIGSEGV && th.state == running && th.answerCounter() {
		th.spendThenGoOn(emptyCallCost)
		return
	}
	if th.loan.isOpen { // it was about to make its call again, and now does so after any handler
		th.loan.close()
		th.wait, th.carried = wait{}, carriedDeadline{th.call.pc, th.wait.until}
	} else if th.carried.pc != 0 && th.catches(signal) {
		th.carried = carriedDeadline{} // the call fails with EINTR, and is not made again
	}
	th.tree.stir() // the signal may stop or end the whole process
	th.signal = signal
	th.goOn()
}

// catches reports whether the thread has a handler for a signal.
func (th *thread) catches(signal unix.Signal) bool {
	caught, _ := strconv.ParseUint(statusField(th.procPath("status"), "SigCgt"), 16, 64)
	return caught>>(signal-1)&1 != 0
}

func (th *thread) eventMessage() (message uint64) {
	ptraceWith(unix.PTRACE_GETEVENTMSG, th.tid, 0, &message)
	return message
}

// spawn takes in the thread or process that this thread has just made.
func (th *thread) spawn(isVfork bool) {
	t, tid, p := th.tree, int(th.eventMessage()), th.process
	if tid == 0 { // the thread has been killed meanwhile
		return
	}
	if errors.Is(unix.Tgkill(p.pid, tid, 0), unix.ESRCH) {
		p = t.newProcess(tid, p.program)
		p.usesSignalfd = th.process.usesSignalfd
	}
	child := t.addThread(p, tid)
	child.lastTurn = t.turns // its parent goes first, which shows whether it waits for the child
	if status, stopped := t.early[tid]; stopped {
		delete(t.early, tid)
		child.handle(status)
	}
	th.inCall = true
	th.spend(spawnCost)
	th.resume()
	if isVfork {
		th.state, p.vforkParent = vforking, th
	}
}

// releaseParent notes that a process no longer borrows its parent's memory.
func (p *process) releaseParent() {
	if parent := p.vforkParent; parent != nil && parent.state == vforking {
		parent.state = arriving
	}
	p.vforkParent = nil
}

// exec prepares the program that the thread's process has just loaded.
func (th *thread) exec() {
	t, p := th.tree, th.process
	// Whichever thread made the call has taken over the id of the first.
	if caller := t.findThread(int(th.eventMessage())); caller != nil && caller != th {
		t.removeThread(th)
		caller.closeProcFiles()
		th, caller.tid = caller, p.pid
	}
	p.releaseParent()
	t.openMemory(p)
	t.deleteTimers(p, false)
	th.inCall, th.carried, th.partial = true, carriedDeadline{}, partialTransfer{}
	th.then(func(int64) {
		if th.prepareImage(); th.state == running {
			th.endTurn()
		}
	})
}

// exit lets a thread that is about to end do so.
func (th *thread) exit() {
	th.measureWork()
	th.leaveFutex()
	th.loan.close()
	th.state, th.deadline, th.wait, th.atExit, th.changed = dying, Never, wait{}, nil, false
	th.tree.stir()
	th.process.releaseParent()
	_ = ptrace(unix.PTRACE_CONT, th.tid, 0)
}

// reaped forgets a thread that has ended. A process's first thread is always its last to be reaped.
func (th *thread) reaped(status unix.WaitStatus) {
	t, p := th.tree, th.process
	t.removeThread(th)
	t.stir()
	if th.tid != p.pid {
		return
	}
	p.releaseParent()
	t.deleteTimers(p, true)
	_, _ = unix.Close(p.memory), unix.Close(p.pidfd)
	if program := p.program; program.pid == p.pid && !program.exited {
		program.exited, program.exitErr = true, exitError(status)
	}
}

// exitError describes how a process ended, in the words of os/exec; nil for status 0.
func exitError(status unix.WaitStatus) error {
	switch {
	case status.Signaled():
		return fmt.Errorf("signal: %v", status.Signal())
	case status.ExitStatus() != 0:
		return fmt.Errorf("exit status %d", status.ExitStatus())
	}
	return nil
}
