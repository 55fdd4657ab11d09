//go:build unix

package decode

import "syscall"

const errReaderExited = syscall.EPIPE
