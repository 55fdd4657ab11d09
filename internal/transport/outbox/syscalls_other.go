//go:build unix && !(linux && (amd64 || arm64))

package outbox

import "syscall"

func writeNow(fd uintptr, data []byte) (int, error) { return syscall.Write(int(fd), data) }
func readNow(fd uintptr, into []byte) (int, error)  { return syscall.Read(int(fd), into) }
