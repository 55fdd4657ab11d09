//go:build unix && !(linux && (amd64 || arm64))

package outbox

import "syscall"

func writeNow(fd uintptr, data []byte) int {
	written, _ := syscall.Write(int(fd), data)
	return written
}
