//go:build linux && (amd64 || arm64)

package outbox

import (
	"syscall"
	"unsafe"
)

// writeNow writes to a socket that never blocks, so it need not tell the
// scheduler, whose monitor thread each ordinary call would wake. It returns
// -1 on an error.
func writeNow(fd uintptr, data []byte) int {
	written, _, _ := syscall.RawSyscall6(syscall.SYS_SENDTO, fd, uintptr(unsafe.Pointer(&data[0])), uintptr(len(data)), syscall.MSG_NOSIGNAL, 0, 0)
	return int(written)
}
