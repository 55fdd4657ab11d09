//go:build linux

package ptyport

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.bug.st/serial"
	"golang.org/x/sys/unix"
)

const (
	// patience is only ever spent by a test that is failing.
	patience = 20 * time.Second
	never    = time.Hour

	largestFrame = 1032
)

var hello = []byte("HELLO\r\n")

// numbered returns a frame in which every byte depends on its number and place.
func numbered(number, size int) []byte {
	frame := binary.BigEndian.AppendUint32(nil, uint32(number))
	for i := len(frame); i < size; i++ {
		frame = append(frame, byte(number+i))
	}
	return frame
}

func numberedRun(count, size int) (frames [][]byte) {
	for i := range count {
		frames = append(frames, numbered(i, size))
	}
	return frames
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func waitFor(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// newTestHub returns a hub in which no wait runs out, unless adjusted to.
func newTestHub(t testing.TB, adjust ...func(*timing)) *Hub {
	t.Helper()
	hub, err := NewHub()
	check(t, err)
	hub.timing = timing{settle: never, guard: never, stall: never, linger: never, replug: time.Millisecond}
	for _, f := range adjust {
		f(&hub.timing)
	}
	t.Cleanup(func() { check(t, hub.Close()) })
	return hub
}

func settleSoon(t *timing) { t.settle = time.Millisecond }
func lingerNot(t *timing)  { t.linger = 0 }

// fakeRobot sends HELLO on Up and on Flushed, and echoes what it receives.
type fakeRobot struct {
	port *Port

	mu       sync.Mutex
	calls    []string // all but Received
	up       bool
	received []byte
	// before holds functions to run once, without the lock, at the next call
	// of the method that the key names.
	before map[string]func()
}

func startRobot(t testing.TB, adjust ...func(*timing)) *fakeRobot {
	t.Helper()
	link := filepath.Join(t.TempDir(), "tty")
	port, err := newTestHub(t, adjust...).NewPort("robot", link)
	check(t, err)
	r := &fakeRobot{port: port, before: map[string]func(){}}
	port.Start(r)
	return r
}

func (r *fakeRobot) enter(method string) {
	r.mu.Lock()
	hook := r.before[method]
	delete(r.before, method)
	r.mu.Unlock()
	if hook != nil {
		hook()
	}
	r.mu.Lock()
}

func (r *fakeRobot) Up(string) {
	r.enter("Up")
	defer r.mu.Unlock()
	r.calls, r.up = append(r.calls, "Up"), true
	r.port.Send(hello)
	r.port.Flush()
}

func (r *fakeRobot) Received(data []byte) {
	r.enter("Received")
	defer r.mu.Unlock()
	if !r.up {
		r.calls = append(r.calls, "Received while down")
	}
	r.received = append(r.received, data...)
	r.port.Send(data)
	r.port.Flush()
}

func (r *fakeRobot) Flushed() {
	r.enter("Flushed")
	defer r.mu.Unlock()
	r.calls = append(r.calls, "Flushed")
	r.port.Send(hello)
	r.port.Flush()
}

func (r *fakeRobot) Down(cause error) {
	r.enter("Down")
	defer r.mu.Unlock()
	call := "Down"
	if cause != nil {
		call = fmt.Sprintf("Down(%v)", cause)
	}
	r.calls, r.up = append(r.calls, call), false
}

func (r *fakeRobot) locked(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f()
}

// send is one tick's output.
func (r *fakeRobot) send(frames ...[]byte) {
	r.locked(func() {
		for _, frame := range frames {
			r.port.Send(frame)
		}
		r.port.Flush()
	})
}

// whileBusy runs f with the port's goroutine held inside Received, so that it
// finds all that f did at once.
func (r *fakeRobot) whileBusy(t *testing.T, h host, f func()) {
	t.Helper()
	entered, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	r.locked(func() { r.before["Received"] = func() { close(entered); <-release } })
	h.write(t, []byte("busy"))
	select {
	case <-entered:
	case <-time.After(patience):
		t.Fatal("Received was not called")
	}
	f()
}

// expectCalls waits until the calls so far are exactly want.
func (r *fakeRobot) expectCalls(t testing.TB, want string) {
	t.Helper()
	waitFor(t, "the calls "+want, func() bool {
		var got string
		r.locked(func() { got = strings.Join(r.calls, " ") })
		if !strings.HasPrefix(want, got) {
			t.Fatalf("calls are %q, want %q", got, want)
		}
		return got == want
	})
}

func (r *fakeRobot) expectReceived(t *testing.T, want string) {
	t.Helper()
	waitFor(t, "the robot to receive "+want, func() (done bool) {
		r.locked(func() { done = string(r.received) == want })
		return done
	})
}

// host is a program on the serial port.
type host struct{ io.ReadWriteCloser }

// rawHost changes no setting and flushes only when told to, like cat.
type rawHost struct {
	host
	fd int
}

func openRaw(t testing.TB, path string) rawHost {
	t.Helper()
	fd, err := unix.Open(path, unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	check(t, err)
	file := os.NewFile(uintptr(fd), path)
	t.Cleanup(func() { _ = file.Close() })
	check(t, file.SetDeadline(time.Now().Add(patience)))
	return rawHost{host{file}, fd}
}

// attachRaw opens the port, flushes as pyserial does, and reads HELLO.
func attachRaw(t testing.TB, r *fakeRobot) rawHost {
	t.Helper()
	h := openRaw(t, r.port.Path())
	h.flush(t)
	// A port that is being reset as the host opens it takes this flush for its own.
	// The settling time then starts the session, but most tests have turned that off.
	overdue := time.Now().Add(2 * time.Second)
	waitFor(t, "HELLO", func() bool {
		ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(h.fd), Events: unix.POLLIN}}, 10) // an interruption is one more round
		if ready <= 0 && time.Now().After(overdue) {
			h.flush(t)
			return true
		}
		return ready > 0
	})
	h.expect(t, hello)
	return h
}

func (h rawHost) flush(t testing.TB) {
	t.Helper()
	check(t, unix.IoctlSetInt(h.fd, unix.TCFLSH, unix.TCIFLUSH))
}

// openSerial waits until go.bug.st/serial can open the port. That library
// takes it exclusively, and does not flush.
func openSerial(t *testing.T, path string) host {
	t.Helper()
	var port serial.Port
	waitFor(t, "the port to open", func() bool {
		var err error
		port, err = serial.Open(path, &serial.Mode{BaudRate: 921600})
		return err == nil
	})
	t.Cleanup(func() { _ = port.Close() })
	check(t, port.SetReadTimeout(patience))
	return host{port}
}

func (h host) write(t testing.TB, data []byte) {
	t.Helper()
	n, err := h.Write(data)
	if n != len(data) {
		t.Fatalf("wrote %d of %d bytes: %v", n, len(data), err)
	}
}

func (h host) read(t testing.TB, size int) []byte {
	t.Helper()
	got := make([]byte, size)
	for have := 0; have < size; {
		n, err := h.Read(got[have:])
		if n <= 0 {
			t.Fatalf("read %d of %d bytes: %v", have, size, err)
		}
		have += n
	}
	return got
}

func (h host) expect(t testing.TB, frames ...[]byte) {
	t.Helper()
	for i, want := range frames {
		if got := h.read(t, len(want)); !bytes.Equal(got, want) {
			t.Fatalf("frame %d is %.40q, want %.40q", i, got, want)
		}
	}
}

func (h host) roundTrip(t testing.TB) {
	t.Helper()
	h.write(t, []byte("ping"))
	h.expect(t, []byte("ping"))
}
