//go:build unix

package netaddr

import (
	"fmt"
	"syscall"
)

const (
	errInUse        = syscall.EADDRINUSE
	errRefused      = syscall.ECONNREFUSED
	errReset        = syscall.ECONNRESET
	errTooManyFiles = syscall.EMFILE
)

// FileLimit is the most descriptors that the process can have, or 0 if there is
// no known limit. Go has already raised it as far as it may.
func FileLimit() uint64 {
	var limit syscall.Rlimit
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // fails only for an unknown resource
	return uint64(limit.Cur)                             //nolint:unconvert // it is signed on some systems
}

func fileLimitAdvice() string {
	return fmt.Sprintf("raise the limit of %d (ulimit -n) or run fewer robots", FileLimit())
}
