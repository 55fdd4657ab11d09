//go:build linux || darwin

package terminal

import "golang.org/x/sys/unix"

// InBackground reports whether another job, such as the shell, has the terminal.
func InBackground(descriptor int) bool {
	group, err := unix.IoctlGetInt(descriptor, unix.TIOCGPGRP)
	return err == nil && group != 0 && group != unix.Getpgrp()
}
