package netaddr

import "golang.org/x/sys/windows"

const (
	errInUse        = windows.WSAEADDRINUSE
	errRefused      = windows.WSAECONNREFUSED
	errReset        = windows.WSAECONNRESET
	errTooManyFiles = windows.WSAEMFILE
)

// FileLimit is 0: Windows has no such limit.
func FileLimit() uint64 { return 0 }

func fileLimitAdvice() string { return "run fewer robots" }
