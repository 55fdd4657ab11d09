//go:build linux && (amd64 || arm64)

package supervisor

import (
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The calls here are made several times for each stop, and return within microseconds. They
// are raw, since telling Go's scheduler about each would wake its monitor thread.

const traceOptions = unix.PTRACE_O_TRACESECCOMP | unix.PTRACE_O_TRACESYSGOOD | unix.PTRACE_O_EXITKILL |
	unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK | unix.PTRACE_O_TRACEVFORKDONE |
	unix.PTRACE_O_TRACEEXEC | unix.PTRACE_O_TRACEEXIT

// signalSetBytes is the size of the kernel's sigset_t.
const signalSetBytes = 8

// callStop is the stop signal at the start and the end of a system call.
const callStop = unix.SIGTRAP | 0x80

// ptrace makes a request. One to a thread at a stop fails only if the thread has
// been killed, which its next stop shows, so most callers ignore the error.
func ptrace(request, tid int, data uintptr) error {
	if _, _, errno := unix.RawSyscall6(unix.SYS_PTRACE, uintptr(request), uintptr(tid), 0, data, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// ptraceWith makes a request whose data is a pointer.
func ptraceWith[T any](request, tid int, address uintptr, data *T) {
	_, _, _ = unix.RawSyscall6(unix.SYS_PTRACE, uintptr(request), uintptr(tid), address, uintptr(unsafe.Pointer(data)), 0, 0)
}

// transferRegisters reads or writes one set of a thread's registers, and returns its size.
func transferRegisters[T any](request, tid int, set uintptr, value *T) uintptr {
	vector := unix.Iovec{Base: (*byte)(unsafe.Pointer(value)), Len: uint64(unsafe.Sizeof(*value))}
	ptraceWith(request, tid, set, &vector)
	return uintptr(vector.Len)
}

// nextStop returns the next stop or end of a thread, or with -1 of any that this thread
// traces. The id is 0 if there is none. Ordinary children are left to their own waiters.
func nextStop(tid, flags int) (int, unix.WaitStatus) {
	for {
		var status unix.WaitStatus
		found, _, errno := unix.RawSyscall6(unix.SYS_WAIT4, uintptr(tid), uintptr(unsafe.Pointer(&status)), uintptr(flags|unix.WCLONE|unix.WNOTHREAD), 0, 0, 0)
		if errno == 0 {
			return int(found), status
		} else if errno != unix.EINTR {
			return 0, 0
		}
	}
}

func eventOf(status unix.WaitStatus) int { return int(status >> 16) }

// readAt returns how many bytes it read, which is 0 after an error.
func readAt(fd int, into []byte, offset uint64) int {
	return transferAt(unix.SYS_PREAD64, fd, into, offset)
}

func transferAt(number uintptr, fd int, data []byte, offset uint64) int {
	n, _, errno := unix.RawSyscall6(number, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)), uintptr(offset), 0, 0)
	if errno != 0 {
		return 0
	}
	return int(n)
}

// read copies from the process's memory, and reports whether it was all there.
func (p *process) read(address uint64, into []byte) bool {
	return readAt(p.memory, into, address) == len(into)
}

// write copies to the process's memory, and reports whether it was all there.
func (p *process) write(address uint64, data []byte) bool {
	return transferAt(unix.SYS_PWRITE64, p.memory, data, address) == len(data)
}

// bytesOf returns the memory of a value, which must hold no pointers.
func bytesOf[T any](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}

// load reads a value from a process's memory.
func load[T any](p *process, address uint64) (value T, ok bool) {
	ok = p.read(address, bytesOf(&value))
	return value, ok
}

// store writes a value to a process's memory. It does nothing for the address 0, by
// which programs say that they do not want a result.
func store[T any](p *process, address uint64, value T) bool {
	return address == 0 || p.write(address, bytesOf(&value))
}

// silenceChildSignals has the kernel drop SIGCHLD. Go's runtime would otherwise handle
// one for each stop, and has no use for them.
var silenceChildSignals = sync.OnceFunc(func() {
	var defaultAction [4]uint64
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(unix.SIGCHLD), uintptr(unsafe.Pointer(&defaultAction)), 0, signalSetBytes, 0, 0)
})
