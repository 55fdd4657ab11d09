//go:build linux

package ptyport

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (h host) expectUnplugged(t *testing.T) {
	t.Helper()
	if n, err := h.Read(make([]byte, 1)); n > 0 || errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatalf("read %d bytes, %v; want the device gone", n, err)
	}
}

func (r *fakeRobot) hangup() { r.locked(r.port.Hangup) }
func (r *fakeRobot) open()   { r.locked(func() { r.port.Open("") }) }

func (r *fakeRobot) waitForLink(t *testing.T, want bool) {
	t.Helper()
	waitFor(t, "the link to come or go", func() bool { return exists(r.port.Path()) == want })
}

func TestHangupUnplugsAndOpenPlugsBackIn(t *testing.T) {
	r := startRobot(t, lingerNot)
	h := attachRaw(t, r)
	r.hangup()
	h.expectUnplugged(t)
	r.expectCalls(t, "Up Down")
	if exists(r.port.Path()) {
		t.Fatal("the link is there while unplugged")
	}
	r.open()
	r.waitForLink(t, true)
	attachRaw(t, r).roundTrip(t)
	r.expectCalls(t, "Up Down Up")
}

func TestHangupComesAfterTheFramesBeforeIt(t *testing.T) {
	r := startRobot(t)
	h := attachRaw(t, r)
	last := numberedRun(100, largestFrame)
	r.locked(func() {
		for _, frame := range last {
			r.port.Send(frame)
		}
		r.port.Hangup()
		r.port.Send([]byte("too late"))
		r.port.Flush()
	})
	r.waitForLink(t, false)
	h.write(t, []byte("too late"))
	h.expect(t, last...)
	check(t, r.port.Close())
	h.expectUnplugged(t)
	r.expectCalls(t, "Up Down")
	r.expectReceived(t, "")
}

func TestAHostThatLeavesEndsTheLinger(t *testing.T) {
	r := startRobot(t)
	h := attachRaw(t, r)
	r.hangup()
	r.waitForLink(t, false)
	check(t, h.Close())
	r.expectCalls(t, "Up Down")
}

func TestHangupAndOpenAtOnceStillUnplug(t *testing.T) {
	r := startRobot(t, func(tm *timing) { tm.linger = shortestRetry })
	for i := 1; i <= 10; i++ {
		h := attachRaw(t, r)
		r.locked(func() {
			r.port.Hangup()
			r.port.Open("")
		})
		h.expectUnplugged(t)
		r.expectCalls(t, strings.TrimSpace(strings.Repeat("Up Down ", i)))
		r.waitForLink(t, true)
	}
}

func TestHangupWithNoHostCallsNothing(t *testing.T) {
	r := startRobot(t)
	r.hangup()
	r.waitForLink(t, false)
	r.hangup()
	r.open()
	r.waitForLink(t, true)
	attachRaw(t, r)
	r.expectCalls(t, "Up")
}

func TestOpenReportsAFileInTheWayOnceAndKeepsTrying(t *testing.T) {
	r := startRobot(t)
	path := r.port.Path()
	r.hangup()
	r.waitForLink(t, false)
	check(t, os.WriteFile(path, []byte("notes"), 0o600))
	r.open()
	failure := "Down(cannot plug the serial port back in: cannot make the link " + path + ": file exists)"
	r.expectCalls(t, failure)
	check(t, os.Remove(path))
	r.waitForLink(t, true)
	attachRaw(t, r)
	r.expectCalls(t, failure+" Up")
}

func openDescriptors(t *testing.T) int {
	t.Helper()
	entries, err := os.ReadDir("/proc/self/fd")
	check(t, err)
	return len(entries)
}

func TestCloseEndsTheSessionAndFreesEveryDescriptor(t *testing.T) {
	before := openDescriptors(t)
	r := startRobot(t)
	h := attachRaw(t, r)
	check(t, r.port.hub.Close())
	r.expectCalls(t, "Up Down")
	h.expectUnplugged(t)
	check(t, h.Close())
	if after := openDescriptors(t); after != before {
		t.Errorf("%d descriptors are open, and %d were before", after, before)
	}
	if _, err := r.port.hub.NewPort("late", ""); err == nil {
		t.Error("a closed hub made a port")
	}
}

func TestChildrenInheritNoDescriptors(t *testing.T) {
	r := startRobot(t)
	_, err := r.port.hub.NewPort("private", "")
	check(t, err)
	listing, err := exec.Command("ls", "-l", "/proc/self/fd").Output()
	check(t, err)
	for _, ours := range []string{"ptmx", "inotify", "isaac-sim-lock", privatePrefix} {
		if strings.Contains(string(listing), ours) {
			t.Errorf("a child holds %s:\n%s", ours, listing)
		}
	}
}

func TestRunningOutOfDescriptorsNamesTheLimit(t *testing.T) {
	hub := newTestHub(t)
	var limit unix.Rlimit
	check(t, unix.Getrlimit(unix.RLIMIT_NOFILE, &limit))
	low := unix.Rlimit{Cur: uint64(openDescriptors(t) + 10), Max: limit.Max}
	check(t, unix.Setrlimit(unix.RLIMIT_NOFILE, &low))
	defer func() { check(t, unix.Setrlimit(unix.RLIMIT_NOFILE, &limit)) }()
	var err error
	for name := "r"; err == nil; name += "r" {
		_, err = hub.NewPort(name, "")
	}
	expectError(t, err, "too many open files", "ulimit -n")
}

func TestRunningOutOfTerminalsNamesTheLimit(t *testing.T) {
	// Using them all up would harm everything else on the machine.
	err := &os.PathError{Op: "open", Path: "/dev/ptmx", Err: unix.ENOSPC}
	expectError(t, explainTerminalLimit(err), "no pseudo-terminals left", "kernel.pty.max")
}

func expectError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error is %v, want one with %q", err, part)
		}
	}
}
