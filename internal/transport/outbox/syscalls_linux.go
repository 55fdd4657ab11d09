//go:build linux && (amd64 || arm64)

package outbox

import (
	"syscall"
	"unsafe"
)

// These sockets never block, so their calls need not tell the scheduler. An
// ordinary call wakes its monitor thread, which then polls every 20 µs. With
// syscall.Read and syscall.Write, `bench fleet -alone -robots 200` takes about
// 12% more CPU a message.

func writeNow(fd uintptr, data []byte) (int, error) {
	return socketCall(syscall.SYS_SENDTO, fd, data, syscall.MSG_NOSIGNAL)
}

func readNow(fd uintptr, into []byte) (int, error) {
	return socketCall(syscall.SYS_RECVFROM, fd, into, 0)
}

func socketCall(call, fd uintptr, data []byte, flags uintptr) (int, error) {
	count, _, errno := syscall.RawSyscall6(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)), flags, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(count), nil
}
