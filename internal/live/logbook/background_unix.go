//go:build linux || darwin

package logbook

import "golang.org/x/sys/unix"

// inBackground reports whether another job, such as the shell, has the terminal.
func inBackground(terminal int) bool {
	group, err := unix.IoctlGetInt(terminal, unix.TIOCGPGRP)
	return err == nil && group != 0 && group != unix.Getpgrp()
}
