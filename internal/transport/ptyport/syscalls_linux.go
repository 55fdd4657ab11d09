package ptyport

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// These calls wait for no host, so they need not tell the scheduler, which would
// wake its monitor thread.

// transferNow reads or writes, as call says. With an error, the count is 0.
func transferNow(call uintptr, fd int, bytes []byte) (int, error) {
	for {
		n, _, errno := unix.RawSyscall(call, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(bytes))), uintptr(len(bytes)))
		switch errno {
		case 0:
			return int(n), nil
		case unix.EINTR:
		default:
			return 0, errno
		}
	}
}

// unreadNow returns how many bytes a terminal has ready, or 0 if it cannot say.
func unreadNow(fd int) int {
	var count int32
	_, _, _ = unix.RawSyscall(unix.SYS_IOCTL, uintptr(fd), unix.TIOCINQ, uintptr(unsafe.Pointer(&count)))
	return int(count)
}

// readableNow reports whether a terminal has input. If none is ready, the kernel
// first waits for any that is on its way.
func readableNow(fd int) bool {
	request := unix.PollFd{Fd: int32(fd), Events: unix.POLLIN}
	var timeout unix.Timespec
	// A signal interrupts the call only after it has found nothing.
	_, _, _ = unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&request)), 1, uintptr(unsafe.Pointer(&timeout)), 0, 0, 0)
	return request.Revents == unix.POLLIN
}
