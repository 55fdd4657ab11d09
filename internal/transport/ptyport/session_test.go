//go:build linux

package ptyport

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestHelloComesFirstToAHostThatDoesNotFlush(t *testing.T) {
	r := startRobot(t, func(tm *timing) { tm.settle = defaultTiming.settle })
	r.send([]byte("nobody is listening"))
	h := openSerial(t, r.port.Path())
	h.expect(t, hello)
	h.roundTrip(t)
	check(t, h.Close())
	r.expectCalls(t, "Up Down")
	if n := r.port.Dropped(); n != 0 {
		t.Errorf("%d frames counted as dropped, but there was no session", n)
	}
}

func TestAFlushStartsTheSession(t *testing.T) {
	r := startRobot(t)
	attachRaw(t, r).roundTrip(t)
	r.expectCalls(t, "Up")
}

func TestAWriteStartsTheSessionAndEveryByteValuePasses(t *testing.T) {
	r := startRobot(t)
	h := openRaw(t, r.port.Path())
	all := numbered(0, 4+256)
	h.write(t, all)
	h.expect(t, hello, all)
	h.roundTrip(t)
	r.expectReceived(t, string(all)+"ping")
	r.expectCalls(t, "Up")
}

func TestAHostMayOpenBeforeStart(t *testing.T) {
	port, err := newTestHub(t, settleSoon).NewPort("robot", "")
	check(t, err)
	h := openRaw(t, port.Path())
	port.Start(&fakeRobot{port: port})
	h.expect(t, hello)
}

func TestShortLivedWritersAreHeard(t *testing.T) {
	r := startRobot(t)
	for i := 1; i <= 20; i++ {
		h := openRaw(t, r.port.Path())
		h.write(t, []byte("stop\n"))
		check(t, h.Close())
		r.expectCalls(t, strings.TrimSpace(strings.Repeat("Up Down ", i)))
		r.expectReceived(t, strings.Repeat("stop\n", i))
	}
}

func TestFramesSentAfterALateFlushFollowHello(t *testing.T) {
	r := startRobot(t)
	h := attachRaw(t, r)
	sense := []byte("SENSE!\n")
	r.locked(func() {
		h.flush(t)
		r.port.Send(sense)
		r.port.Flush()
	})
	h.expect(t, hello)
}

func TestATickThatOvertakesFlushedIsDiscarded(t *testing.T) {
	r := startRobot(t)
	h := attachRaw(t, r)
	r.locked(func() { r.before["Flushed"] = func() { r.send([]byte("SENSE")) } })
	h.flush(t)
	h.expect(t, hello)
	h.roundTrip(t)
	r.expectCalls(t, "Up Flushed Flushed")
}

func TestAFlushLosesNoReply(t *testing.T) {
	r := startRobot(t)
	h := attachRaw(t, r)
	r.whileBusy(t, h.host, func() {
		h.flush(t)
		h.write(t, []byte("request"))
	})
	h.expect(t, []byte("busy"), hello, []byte("request"))
	r.expectCalls(t, "Up Flushed")
}

func TestNoStaleFramesReachTheNextHost(t *testing.T) {
	r := startRobot(t)
	first := attachRaw(t, r)
	r.send(numberedRun(300, 101)...)
	first.expect(t, numbered(0, 101))
	check(t, first.Close())
	r.expectCalls(t, "Up Down")
	r.send([]byte("between sessions"))

	second := openRaw(t, r.port.Path())
	second.write(t, []byte("ping"))
	second.expect(t, hello, []byte("ping"))
	r.expectCalls(t, "Up Down Up")
}

func TestARapidReopenIsANewSession(t *testing.T) {
	r := startRobot(t)
	h := attachRaw(t, r)
	calls := "Up"
	for range 5 {
		r.whileBusy(t, h.host, func() {
			r.send([]byte("stale"))
			check(t, h.Close())
			h = openRaw(t, r.port.Path())
			h.write(t, []byte("ping"))
		})
		calls += " Down Up"
		r.expectCalls(t, calls)
		h.expect(t, hello, []byte("ping"))
	}
}

func TestARapidExclusiveReopenKeepsALongWriteWhole(t *testing.T) {
	if rerunUnprivileged(t) {
		return
	}
	r := startRobot(t)
	h := attachRaw(t, r).host
	burst := bytes.Join(numberedRun(60, largestFrame), nil)
	written := make(chan error, 1)
	r.whileBusy(t, h, func() {
		r.send([]byte("stale"))
		check(t, h.Close())
		h = openSerial(t, r.port.Path())
		go func() {
			_, err := h.Write(burst)
			written <- err
		}()
		waitFor(t, "the write to begin", func() bool {
			pending, _ := unix.IoctlGetInt(r.port.term.(*terminal).fd, unix.TIOCINQ)
			return pending > 0
		})
	})
	r.expectCalls(t, "Up Down Up")
	h.expect(t, hello, burst)
	check(t, <-written)
}

func TestOtherOpenersDoNotEndTheSession(t *testing.T) {
	r := startRobot(t)
	h := attachRaw(t, r)
	for range 20 {
		a, b := openRaw(t, r.port.Path()), openRaw(t, r.port.Path())
		check(t, a.Close())
		check(t, openRaw(t, r.port.Path()).Close())
		check(t, b.Close())
		h.roundTrip(t)
	}
	r.expectCalls(t, "Up")
	check(t, h.Close())
	r.expectCalls(t, "Up Down")
}

func TestAHostsSettingsDoNotOutliveIt(t *testing.T) {
	r := startRobot(t)
	first := attachRaw(t, r)
	fresh, err := unix.IoctlGetTermios(first.fd, unix.TCGETS)
	check(t, err)
	spoilt := *fresh
	spoilt.Cc[unix.VMIN] = 0
	spoilt.Lflag |= unix.ICANON | unix.ECHO
	check(t, unix.IoctlSetTermios(first.fd, unix.TCSETS, &spoilt))
	check(t, unix.IoctlSetInt(first.fd, unix.TCXONC, unix.TCOOFF))
	check(t, unix.IoctlSetInt(first.fd, unix.TIOCEXCL, 0))
	check(t, first.Close())
	r.expectCalls(t, "Up Down")
	waitFor(t, "the link", func() bool { return exists(r.port.Path()) })

	second := attachRaw(t, r)
	second.roundTrip(t)
	got, err := unix.IoctlGetTermios(second.fd, unix.TCGETS)
	check(t, err)
	if *got != *fresh || got.Cc[unix.VMIN] != 1 {
		t.Errorf("the next host finds %+v, want %+v", got, fresh)
	}
	if exclusive, _ := unix.IoctlGetInt(second.fd, unix.TIOCGEXCL); exclusive != 0 {
		t.Error("the port is still exclusive")
	}
}

func TestStoppedOutputDoesNotOutliveAHost(t *testing.T) {
	r := startRobot(t)
	first := attachRaw(t, r)
	check(t, unix.IoctlSetInt(first.fd, unix.TCXONC, unix.TCOOFF))
	check(t, first.Close())
	r.expectCalls(t, "Up Down")
	attachRaw(t, r).roundTrip(t)
}

func TestThePortOpensAfterAnExclusiveHostIsKilled(t *testing.T) {
	if rerunUnprivileged(t) {
		return
	}
	// The first host dies before its session starts, the second in it.
	for _, adjust := range []func(*timing){func(*timing) {}, settleSoon} {
		r := startRobot(t, adjust)
		_, kill := startChild(t, "host", r.port.Path())
		if _, err := os.OpenFile(r.port.Path(), os.O_RDWR|unix.O_NOCTTY, 0); err == nil {
			t.Fatal("the first host does not hold the port exclusively")
		}
		if r.port.hub.timing.settle != never {
			r.expectCalls(t, "Up")
		}
		kill()
		h := openSerial(t, r.port.Path())
		h.write(t, []byte("ping"))
		h.expect(t, hello, []byte("ping"))
	}
}

func TestLostEventsDoNotSplitOrOutlastASession(t *testing.T) {
	r := startRobot(t)
	h := attachRaw(t, r)
	w := r.port.hub.watcher
	w.mu.Lock()
	w.record(-1, unix.IN_Q_OVERFLOW)
	w.mu.Unlock()
	h.roundTrip(t)
	check(t, h.Close())
	r.expectCalls(t, "Up Down")

	h = attachRaw(t, r)
	r.whileBusy(t, h.host, func() {
		check(t, h.Close())
		openRaw(t, r.port.Path()).flush(t)
	})
	r.expectCalls(t, "Up Down Up Down Up")
}

func TestOpensAreCountedEvenWhenReadTogether(t *testing.T) {
	r := startRobot(t)
	h := attachRaw(t, r)
	func() {
		w := r.port.hub.watcher
		w.mu.Lock() // lets the events pile up
		defer w.mu.Unlock()
		// Only the opens could merge: the close of a reader is a different event.
		first, err := os.OpenFile(r.port.Path(), os.O_RDONLY|unix.O_NOCTTY, 0)
		check(t, err)
		openRaw(t, r.port.Path())
		check(t, first.Close())
		check(t, h.Close())
		h = openRaw(t, r.port.Path())
	}()
	h.roundTrip(t)
	r.expectCalls(t, "Up")
}
