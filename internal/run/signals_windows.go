package run

import "syscall"

// These are never sent, since Windows has no supervised programs.
const (
	pauseSignal  = syscall.Signal(-1)
	resumeSignal = syscall.Signal(-1)
)
