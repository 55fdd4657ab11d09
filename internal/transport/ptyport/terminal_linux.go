package ptyport

import (
	"errors"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Hint is a line for the start-up summary, or empty if there is nothing to say.
const Hint = ""

const (
	getSettings = unix.TCGETS
	setSettings = unix.TCSETS

	// emptyCapacity is how many bytes surely fit, however they are split.
	emptyCapacity = 8 << 10

	errOutOfTerminals = unix.ENOSPC
	terminalLimit     = "kernel.pty.max"
	systemFileLimit   = "fs.file-max"

	slavePrefix = "/dev/pts/" // and a number

	// masterFlushLimit bounds the wait for a host to finish one write.
	masterFlushLimit = time.Second
)

func setBaud(settings *unix.Termios) { settings.Cflag |= unix.B921600 }

// prepareForHost has nothing to do: on Linux the settings outlast each host.
func (*terminal) prepareForHost() {}

// reset discards what the last host left unread and, unless the next host is
// already there, undoes its settings, its exclusive flag and its TCOOFF.
func (t *terminal) reset() resetResult {
	empty := t.watch.recount(t.hungUp)
	result, err := t.resetThroughSlave(empty)
	if err != nil {
		result.visited = !empty || t.watch.collect().opens > 0
		if errors.Is(err, unix.EBUSY) && !result.visited {
			return resetResult{locked: true}
		}
		if !result.visited {
			_ = unix.IoctlSetTermios(t.fd, setSettings, &t.settings)
		}
		result.early = t.flushThroughMaster()
	}
	t.skipFlushReport()
	return result
}

// skipFlushReport follows a flush of ours, which packet mode reports like a host's.
// Reading one byte takes the report and no data.
func (t *terminal) skipFlushReport() { t.readInto(make([]byte, 1)) }

// resetThroughSlave opens the slave to reset it, and fails only if it cannot be
// opened. An ioctl on it fails only after a hang-up, which resets it too.
func (t *terminal) resetThroughSlave(empty bool) (resetResult, error) {
	syscall.ForkLock.RLock() // as in openMaster
	defer syscall.ForkLock.RUnlock()
	slave, err := unix.Open(t.slavePath, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return resetResult{}, err
	}
	_ = unix.IoctlSetInt(slave, unix.TCFLSH, unix.TCIFLUSH)
	alone := t.watch.collect().opens <= 1 && empty
	if alone {
		t.restore(slave) // root opens in spite of the exclusive flag
	}
	_ = unix.Close(slave)
	return resetResult{visited: !alone}, nil
}

// restore undoes a host's settings, its exclusive flag and its TCOOFF.
func (t *terminal) restore(slave int) {
	_ = unix.IoctlSetTermios(slave, setSettings, &t.settings)
	_ = unix.IoctlSetInt(slave, unix.TIOCNXCL, 0)
	_ = unix.IoctlSetInt(slave, unix.TCXONC, unix.TCOON)
}

// flushThroughMaster discards the host's unread input when the next host holds
// the slave exclusively. Its second request waits for any write that the host
// is in, and a long write waits for us, so this reads meanwhile and returns
// what it read.
func (t *terminal) flushThroughMaster() (early []byte) {
	// The request has its own descriptor in case it outlasts the terminal.
	fd, err := unix.FcntlInt(uintptr(t.fd), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer unix.Close(fd)
		_ = unix.IoctlSetInt(fd, unix.TCFLSH, unix.TCOFLUSH) // all but the first 4 KiB
		if settings, err := unix.IoctlGetTermios(fd, getSettings); err == nil {
			_ = unix.IoctlSetTermios(fd, unix.TCSETSF, settings)
		}
	}()
	packet := make([]byte, packetSize)
	for start := time.Now(); time.Since(start) < masterFlushLimit; {
		select {
		case <-done:
			return early
		case <-time.After(shortestRetry):
			early = append(early, t.readInto(packet).data...)
		}
	}
	return early
}

// hungUp reports whether nobody has the slave open.
func (t *terminal) hungUp() bool { return t.polls(unix.POLLHUP) }

// hasRoom reports whether a write may succeed.
func (t *terminal) hasRoom() bool { return t.polls(unix.POLLOUT) }

func (t *terminal) polls(event int16) bool {
	fds := []unix.PollFd{{Fd: int32(t.fd), Events: event}}
	for {
		if _, err := unix.Poll(fds, 0); !errors.Is(err, unix.EINTR) {
			return fds[0].Revents&event != 0
		}
	}
}
