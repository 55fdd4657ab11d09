package ptyport

import "golang.org/x/sys/unix"

// Hint is a line for the start-up summary, or empty if there is nothing to say.
const Hint = "macOS refuses rates above 230400 baud on a pty: open the port at 115200 (with Rust's serialport, at 0), which does not slow it."

const (
	getSettings = unix.TIOCGETA
	setSettings = unix.TIOCSETA

	// emptyCapacity is how many bytes surely fit, however they are split.
	emptyCapacity = 1000

	errOutOfTerminals = unix.ENXIO
	terminalLimit     = "kern.tty.ptmx_max"
	systemFileLimit   = "kern.maxfiles"

	slavePrefix = "/dev/ttys" // and a number
)

func setBaud(settings *unix.Termios) {
	settings.Ispeed, settings.Ospeed = unix.B115200, unix.B115200
}

// prepareForHost restores raw mode, which macOS drops at each first open. A
// host that has set it for itself is left alone, because a change through the
// master discards what the host has written.
func (t *terminal) prepareForHost() {
	settings, err := unix.IoctlGetTermios(t.fd, getSettings)
	if err == nil && settings.Lflag&(unix.ICANON|unix.ECHO) != 0 {
		_ = unix.IoctlSetTermios(t.fd, setSettings, &t.settings) // fails if the host has closed the port
	}
}

// reset has nothing to do: on macOS the last close empties the queues and
// clears the exclusive flag.
func (*terminal) reset() resetResult { return resetResult{} }

// hasRoom reports whether a write may succeed. Only trying tells, as poll does
// not support devices on macOS.
func (*terminal) hasRoom() bool { return true }
