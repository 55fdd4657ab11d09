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

func fileLimitAdvice() string {
	var limit syscall.Rlimit
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // fails only for an unknown resource
	return fmt.Sprintf("raise the limit of %d (ulimit -n) or run fewer robots", limit.Cur)
}
