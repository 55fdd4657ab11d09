package netaddr

import "golang.org/x/sys/windows"

const (
	errInUse        = windows.WSAEADDRINUSE
	errRefused      = windows.WSAECONNREFUSED
	errReset        = windows.WSAECONNRESET
	errTooManyFiles = windows.WSAEMFILE
)

func fileLimitAdvice() string { return "run fewer robots" }
