package ptyport

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/isaac-tools/isaac-sim/internal/transport/stepped"
)

const (
	// readyLimit is the most input, in bytes, that the kernel has ready for a host.
	readyLimit = packetSize - 1
	// blockingBytes from a host may have filled the terminal, so that reading them wakes it.
	blockingBytes = 1 << 10
	// kernelPatience bounds a wait, in real time, for something that the kernel is sure to do.
	kernelPatience = time.Second
	// kernelPause lets the kernel's worker, or a woken read, run.
	kernelPause = 20 * time.Microsecond
)

// steppedTerminal is a terminal whose reads and writes are complete when they return,
// though a kernel worker carries the bytes each way. A read or a poll that finds no
// input waits for that worker, so the terminal keeps a slave descriptor to poll. That
// hides a host's close from the master, and the watch's count of holders tells instead.
//
// No host runs during its methods, and the hub drains the watcher before each step.
type steppedTerminal struct {
	*terminal
	loop     *stepped.Loop
	task     *stepped.Task
	slave    int
	received []byte
}

func openSteppedTerminal(watcher *watcher, loop *stepped.Loop, task *stepped.Task) (device, error) {
	t := &steppedTerminal{terminal: &terminal{packet: make([]byte, packetSize)}, loop: loop, task: task}
	if err := t.openMaster(t.keepSlave); err != nil {
		return nil, explainTerminalLimit(err)
	}
	t.woken.Store(true) // requests may be waiting already
	var err error
	if t.watch, err = watcher.add(t.slavePath, t.wake); err != nil {
		return nil, errors.Join(err, t.master.Close(), unix.Close(t.slave))
	}
	return t, nil
}

func (t *steppedTerminal) keepSlave(slave int) (err error) {
	t.master = os.NewFile(uintptr(t.fd), masterName) // while it blocks, it stays out of the runtime's poller
	if err = errors.Join(unix.SetNonblock(t.fd, true), unix.SetNonblock(slave, true)); err == nil {
		t.slave, err = unix.FcntlInt(uintptr(slave), unix.F_DUPFD_CLOEXEC, 0)
	}
	return err
}

func (t *steppedTerminal) wake() {
	t.woken.Store(true)
	t.task.Wake()
}

// close waits for the hang-up, which another run's child can delay between fork and exec.
func (t *steppedTerminal) close() error {
	err := t.terminal.close()
	fds := []unix.PollFd{{Fd: int32(t.slave)}}
	for {
		if _, err := unix.Poll(fds, int(kernelPatience.Milliseconds())); !errors.Is(err, unix.EINTR) {
			break
		}
	}
	t.loop.NoteSent()
	return errors.Join(err, unix.Close(t.slave))
}

func (t *steppedTerminal) collect() visits {
	seen := t.watch.seen
	t.watch.seen = visits{}
	return seen
}

// read returns all that the host has written as one input, so that it does not
// matter in which pieces the worker brings it.
func (t *steppedTerminal) read() input {
	t.received = t.received[:0]
	for {
		n, err := transferNow(unix.SYS_READ, t.fd, t.packet)
		in := parsePacket(t.packet, n, err)
		switch {
		case in.kind == data:
			t.received = append(t.received, in.data...)
			continue
		case len(t.received) >= blockingBytes:
			t.loop.NoteSent()
		case len(t.received) > 0:
		case in.kind == nothing && !t.hasHost():
			return input{kind: noHost}
		default:
			return in
		}
		// After the last bytes of a host that has left, the server must read again.
		return input{kind: data, data: t.received, drained: t.hasHost()}
	}
}

func (t *steppedTerminal) hasHost() bool {
	if t.watch.holders > unknownHolders/2 {
		t.askKernelForHosts()
	}
	return t.watch.holders > 0
}

// askKernelForHosts stands in for a count that was lost. It lets go of the slave for
// a moment, in which the master shows whether anybody else holds it.
func (t *steppedTerminal) askKernelForHosts() {
	exclusive, _ := unix.IoctlGetInt(t.slave, unix.TIOCGEXCL)
	_ = unix.IoctlSetInt(t.slave, unix.TIOCNXCL, 0)
	_ = unix.Close(t.slave)
	empty := t.hungUp()
	// If this fails, writes are no longer waited for, and the master shows a close.
	t.slave, _ = unix.Open(t.slavePath, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if exclusive != 0 {
		_ = unix.IoctlSetInt(t.slave, unix.TIOCEXCL, 0)
	}
	// That close and that open were not a host's.
	seen, wake := t.watch.seen, t.watch.wake
	t.watch.wake = func() {}
	t.watch.recount(func() bool { return empty })
	t.watch.seen, t.watch.wake = seen, wake
}

// reset needs no way around the exclusive flag, as the slave is open already.
func (t *steppedTerminal) reset() resetResult {
	t.collect()
	_ = unix.IoctlSetInt(t.slave, unix.TCFLSH, unix.TCIFLUSH)
	visited := t.hasHost()
	if !visited {
		t.restore(t.slave)
	}
	t.skipFlushReport()
	return resetResult{visited: visited}
}

// write returns once the host can read the bytes, and has been woken.
func (t *steppedTerminal) write(bytes []byte) int {
	before := t.settledUnread()
	n, _ := transferNow(unix.SYS_WRITE, t.fd, bytes)
	if n > 0 {
		t.awaitDelivery(before, min(before+n, readyLimit))
		t.loop.NoteSent()
	}
	return n
}

// awaitDelivery waits until the host's unread bytes have grown from before to want.
// Counting them also waits for a worker that is about to wake the host.
func (t *steppedTerminal) awaitDelivery(before, want int) {
	// The worker usually runs at once, on another core. To sleep meanwhile and be
	// woken again takes an eighth of the speed of `bench virtual` on host.py.
	const quickLooks = 24
	for range quickLooks {
		if unreadNow(t.slave) >= want {
			return
		}
	}
	var giveUp time.Time
	for last := -1; readableNow(t.slave); {
		unread := unreadNow(t.slave)
		switch {
		case unread >= want:
			return
		case giveUp.IsZero():
			giveUp = time.Now().Add(kernelPatience)
		case unread == last && (before == 0 || !t.passesEveryByte()), time.Now().After(giveUp):
			return // the rest went to a blocked read, or the host's settings removed it
		}
		last = unread
		pauseForKernel()
	}
}

// settledUnread counts the host's unread bytes, once a blocked read that an earlier
// write has woken has taken its share.
func (t *steppedTerminal) settledUnread() int {
	if unreadNow(t.slave) == 0 {
		return 0
	}
	for giveUp := time.Now().Add(kernelPatience); t.isBeingRead() && unreadNow(t.slave) > 0 && time.Now().Before(giveUp); {
		pauseForKernel()
	}
	return unreadNow(t.slave)
}

// isBeingRead reports whether a host is inside a read. Another that may not wait is
// then refused, even if it asks for no bytes.
func (t *steppedTerminal) isBeingRead() bool {
	_, err := transferNow(unix.SYS_READ, t.slave, t.packet[:0])
	return errors.Is(err, unix.EAGAIN)
}

func pauseForKernel() {
	pause := unix.NsecToTimespec(kernelPause.Nanoseconds())
	_ = unix.Nanosleep(&pause, nil)
}

// passesEveryByte reports whether the host's settings leave the count of its input alone.
func (t *steppedTerminal) passesEveryByte() bool {
	settings, err := unix.IoctlGetTermios(t.slave, getSettings)
	return err == nil && settings.Lflag&(unix.ICANON|unix.ISIG) == 0 && settings.Iflag&(unix.IXON|unix.IGNCR|unix.PARMRK) == 0
}
