//go:build linux || darwin

package ptyport

import (
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// device is a pseudo-terminal as a port uses it: a terminal on the real clock, and
// one that wraps it on virtual time. The methods of terminal give the contracts.
type device interface {
	path() string
	read() input
	write(bytes []byte) int
	hasRoom() bool
	collect() visits
	prepareForHost()
	reset() resetResult
	wake()
	takeWake() bool
	isWoken() bool
	close() error
}

// terminal is one pseudo-terminal, seen from its master. Only wake may be
// called from more than one goroutine.
type terminal struct {
	master    *os.File
	fd        int // master's, which is non-blocking
	slavePath string
	settings  unix.Termios // raw, as every host should find them
	watch     *watch
	woken     atomic.Bool // set by wake; the step that loop calls clears it
	packet    []byte
}

type inputKind int

const (
	nothing inputKind = iota // a host is there, and silent
	noHost
	data
	flushed // the host discarded its unread input
	status  // any other change that packet mode reports
)

// input is the outcome of one read of the master.
type input struct {
	kind    inputKind
	data    []byte
	drained bool // data is all that there was
}

// visits describes the opens of the slave since the last collect or recount.
type visits struct {
	opens       int
	openedAlone bool // one of the opens found nobody else holding the slave
}

// resetResult is the outcome of resetting a terminal after a host has left.
type resetResult struct {
	locked  bool   // the host left the exclusive flag, and it cannot be cleared
	visited bool   // somebody else has opened the slave meanwhile
	early   []byte // what they wrote, if it had to be read
}

// packetSize is a status byte and the most that the kernel has ready at once.
const packetSize = 4096

// masterName is what errors call a master.
const masterName = "/dev/ptmx"

func openTerminal(watcher *watcher) (*terminal, error) {
	t := &terminal{packet: make([]byte, packetSize)}
	if err := t.openMaster(t.joinPoller); err != nil {
		return nil, explainTerminalLimit(err)
	}
	t.woken.Store(true) // requests may be waiting already
	var err error
	if t.watch, err = watcher.add(t.slavePath, t.wake); err != nil {
		return nil, errors.Join(err, t.master.Close())
	}
	return t, nil
}

// openMaster makes the pseudo-terminal, and ends by calling adopt, which must set
// t.master and make it non-blocking. The slave is closed when adopt has returned.
func (t *terminal) openMaster(adopt func(slave int) error) error {
	// A child between fork and exec would hold the slave open, like a host.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	master, slave, err := pty.Open()
	if err != nil {
		return err
	}
	defer master.Close()
	defer slave.Close()
	t.slavePath = slave.Name()

	settings, err := unix.IoctlGetTermios(int(slave.Fd()), getSettings)
	if err != nil {
		return err
	}
	t.settings = rawSettings(*settings)
	if err := unix.IoctlSetTermios(int(slave.Fd()), setSettings, &t.settings); err != nil {
		return err
	}
	if t.fd, err = unix.FcntlInt(master.Fd(), unix.F_DUPFD_CLOEXEC, 0); err != nil {
		return err
	}
	if err = errors.Join(unix.IoctlSetPointerInt(t.fd, unix.TIOCPKT, 1), adopt(int(slave.Fd()))); err != nil {
		return errors.Join(err, t.master.Close())
	}
	return nil
}

// joinPoller hands the master to the runtime's poller. pty.Open returns a blocking
// file, on which deadlines do nothing; only a non-blocking copy joins.
func (t *terminal) joinPoller(int) error {
	err := unix.SetNonblock(t.fd, true)
	t.master = os.NewFile(uintptr(t.fd), masterName)
	return errors.Join(err, t.master.SetReadDeadline(time.Time{}))
}

// rawSettings returns base changed to 8N1 at the board's baud, passing every
// byte untouched, with reads that wait for one byte.
func rawSettings(base unix.Termios) unix.Termios {
	base.Iflag, base.Oflag, base.Lflag = 0, 0, 0
	base.Cflag = unix.CS8 | unix.CREAD | unix.CLOCAL
	base.Cc[unix.VMIN], base.Cc[unix.VTIME] = 1, 0
	setBaud(&base)
	return base
}

func (t *terminal) close() error {
	t.watch.remove()
	return t.master.Close()
}

func (t *terminal) path() string { return t.slavePath }

// collect returns the visits since the last collect or reset.
func (t *terminal) collect() visits { return t.watch.collect() }

// takeWake reports whether wake has been called since the last takeWake.
func (t *terminal) takeWake() bool { return t.woken.Swap(false) }

// isWoken reports what takeWake would.
func (t *terminal) isWoken() bool { return t.woken.Load() }

// write never waits, and returns how many bytes were taken. That is none if the
// terminal is full, or if the host has closed the port, which the next read shows.
func (t *terminal) write(bytes []byte) int {
	n, _ := unix.Write(t.fd, bytes)
	return max(n, 0)
}

// wake makes loop call its step soon.
func (t *terminal) wake() {
	t.woken.Store(true)
	_ = t.master.SetReadDeadline(time.Unix(1, 0)) // fails only once closed
}

// loop calls step until it reports that it is done. Between calls it sleeps until
// the master is readable, wake is called, or step's due time comes, if that is not
// zero. The poller is edge-triggered, so step must leave nothing unread.
func (t *terminal) loop(step func() (due time.Time, done bool)) error {
	conn, err := t.master.SyscallConn()
	if err != nil {
		return err
	}
	var armed time.Time
	var done bool
	arm := func(due time.Time) {
		armed = due
		_ = t.master.SetReadDeadline(due) // joinPoller has checked that this works
	}
	attempt := func(uintptr) bool {
		var due time.Time
		if due, done = step(); !due.Equal(armed) {
			arm(due)
		}
		// Arming may have undone the deadline that wake set.
		return done || t.woken.Load()
	}
	for !done {
		arm(time.Time{})
		if err := conn.Read(attempt); err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			return fmt.Errorf("waiting on %s: %w", t.slavePath, err)
		}
	}
	return nil
}

// read never waits. Its data is valid until the next call.
func (t *terminal) read() input { return t.readInto(t.packet) }

func (t *terminal) readInto(packet []byte) input {
	n, err := unix.Read(t.fd, packet)
	return parsePacket(packet, n, err)
}

// parsePacket interprets the results of a read of the master into packet.
func parsePacket(packet []byte, n int, err error) input {
	switch {
	case errors.Is(err, unix.EAGAIN):
		return input{kind: nothing}
	case errors.Is(err, unix.EINTR):
		return input{kind: status}
	case n <= 0: // EIO on Linux, end of file on macOS
		return input{kind: noHost}
	case packet[0] == unix.TIOCPKT_DATA:
		return input{kind: data, data: packet[1:n], drained: n < len(packet)}
	case packet[0]&unix.TIOCPKT_FLUSHREAD != 0:
		return input{kind: flushed}
	default:
		return input{kind: status}
	}
}
