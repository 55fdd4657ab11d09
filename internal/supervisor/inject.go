//go:build linux && (amd64 || arm64)

package supervisor

import "golang.org/x/sys/unix"

// inject makes a thread run a system call of ours, and returns the result. The thread must be at
// a stop outside any call, or at the end of one, and is left as it was. instruction is the
// address of a system call instruction in its memory.
func (th *thread) inject(instruction uint64, number int, args ...uint64) int64 {
	if th.state == dying {
		return failure(unix.ESRCH)
	}
	saved, mask, all := th.registers, uint64(0), ^uint64(0)
	ptraceWith(unix.PTRACE_GETSIGMASK, th.tid, signalSetBytes, &mask)
	ptraceWith(unix.PTRACE_SETSIGMASK, th.tid, signalSetBytes, &all)
	injected := call{number: number, pc: instruction + callInstructionSize}
	copy(injected.args[:], args)
	th.registers.rewindTo(&injected)
	transferRegisters(unix.PTRACE_SETREGSET, th.tid, generalRegisters, &th.registers)
	if !th.runOneCall() {
		return failure(unix.ESRCH)
	}
	th.loadRegisters()
	result := int64(*th.registers.result())
	ptraceWith(unix.PTRACE_SETSIGMASK, th.tid, signalSetBytes, &mask)
	th.registers, th.changed = saved, true
	return result
}

// injectAfterCall is inject for a thread at the end of a call, whose instruction it borrows.
func (th *thread) injectAfterCall(number int, args ...uint64) int64 {
	return th.inject(th.call.pc-callInstructionSize, number, args...)
}

// runOneCall runs the thread to the end of its next call. It reports false if the thread is killed first.
func (th *thread) runOneCall() bool {
	for callStops := 0; callStops < 2; {
		_ = ptrace(unix.PTRACE_SYSCALL, th.tid, 0)
		switch status, stopped := th.awaitStop(); {
		case !stopped:
			return false
		case status.StopSignal() == callStop:
			callStops++
		case eventOf(status) == 0 && status.StopSignal() == unix.SIGSTOP: // it cannot be masked
			defer unix.Kill(th.process.pid, unix.SIGSTOP) //nolint:errcheck // the process is there
		case eventOf(status) == 0:
			th.tree.fail(UnsupportedError{th.process.name() + " could not be made to run a system call"})
			return false
		}
	}
	return true
}

// scratch copies data to where injected calls can point, and returns its address.
func (th *thread) scratch(data []byte) uint64 {
	th.process.write(scratchAddress, data)
	return scratchAddress
}

func cString(text string) []byte { return append([]byte(text), 0) }
