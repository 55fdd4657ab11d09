//go:build unix

package decode

import "syscall"

const errReaderGone = syscall.EPIPE
