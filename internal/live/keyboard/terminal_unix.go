//go:build linux || darwin

package keyboard

import (
	"os"
	"os/signal"

	"golang.org/x/sys/unix"
)

// readByKey turns off line editing and echo, and leaves signals and output as
// they are. It returns nil for a background job, which that would stop.
func readByKey(input *os.File) (restore func()) {
	terminal := int(input.Fd())
	before, err := unix.IoctlGetTermios(terminal, getSettings)
	apply := func(settings *unix.Termios) bool {
		group, err := unix.IoctlGetInt(terminal, unix.TIOCGPGRP)
		return err == nil && group == unix.Getpgrp() && unix.IoctlSetTermios(terminal, setSettings, settings) == nil
	}
	if err != nil {
		return nil
	}
	byKey := *before
	byKey.Lflag &^= unix.ICANON | unix.ECHO
	byKey.Cc[unix.VMIN], byKey.Cc[unix.VTIME] = 1, 0
	if !apply(&byKey) {
		return nil
	}
	// After Ctrl-Z, bg must not stop us for reading, and fg needs the settings again.
	signal.Ignore(unix.SIGTTIN)
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, unix.SIGCONT)
	go func() {
		for range continued {
			apply(&byKey)
		}
	}()
	return func() {
		signal.Stop(continued)
		close(continued)
		apply(before)
	}
}
