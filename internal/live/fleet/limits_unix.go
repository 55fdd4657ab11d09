//go:build unix

package fleet

import "syscall"

// fileLimit is the most descriptors that the process can have, or 0 if that is
// not known. Go has already raised it as far as it may.
func fileLimit() uint64 {
	var limit syscall.Rlimit
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit)
	return uint64(limit.Cur) //nolint:unconvert // it is signed on some systems
}
