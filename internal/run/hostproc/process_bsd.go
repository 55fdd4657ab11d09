//go:build unix && !linux

package hostproc

import (
	"os"
	"syscall"
)

func ownProgram() (string, error) { return os.Executable() }

func ownGroup(syscall.Signal) *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// killMarked does nothing here: without /proc, only the process group is known.
func killMarked(string) {}
