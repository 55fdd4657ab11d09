package ptyport

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest/steptest"
)

func startStepped(t testing.TB) (*steptest.Run, *Port, *steptest.Robot) {
	run := steptest.New(t)
	hub := transporttest.Must(NewSteppedHub(run.Loop))(t)
	t.Cleanup(func() { _ = hub.Close() })
	port := transporttest.Must(hub.NewPort("robot", ""))(t)
	return run, port, run.Start("", port)
}

// plainHost is a descriptor of the slave, which the test must close.
type plainHost int

func openPlain(t testing.TB, port *Port) plainHost {
	t.Helper()
	return plainHost(transporttest.Must(unix.Open(port.Path(), unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0))(t))
}

func (h plainHost) close()          { _ = unix.Close(int(h)) }
func (h plainHost) say(text string) { _, _ = unix.Write(int(h), []byte(text)) }

// expect counts the input first, since a read would itself wait for the kernel's worker.
func (h plainHost) expect(t testing.TB, want string) {
	t.Helper()
	got := make([]byte, unreadNow(int(h)))
	_, _ = unix.Read(int(h), got)
	if string(got) != want {
		t.Fatalf("the host has %q, want %q", got, want)
	}
}

func TestSteppedSessionsFollowTheVirtualClock(t *testing.T) {
	run, port, robot := startStepped(t)
	run.Pass(time.Second)
	host := openPlain(t, port)
	run.Pass(time.Second)
	run.Expect("1.05s up")
	host.expect(t, "hello")
	check(t, unix.IoctlSetInt(int(host), unix.TCFLSH, unix.TCIFLUSH))
	run.Expect("2s flushed")

	robot.Say("unread")
	run.Step()
	host.say("last")
	host.close()
	run.Expect("2s got last", "2s down <nil>")

	host = openPlain(t, port)
	host.say("a")
	run.Expect("2s up", "2s got a")
	host.expect(t, "hello")

	openPlain(t, port).close()
	run.Expect()
	host.close()
	host = openPlain(t, port)
	defer host.close()
	run.Pass(time.Second)
	run.Expect("2s down <nil>", "2.05s up")
}

func TestSteppedBytesHaveArrivedWhenCallsReturn(t *testing.T) {
	run, port, robot := startStepped(t)
	host := openPlain(t, port)
	defer host.close()
	host.say("a")
	run.Expect("0s up", "0s got a")
	host.expect(t, "hello")
	for i := range 1000 {
		text := strings.Repeat("x", 1+i)
		host.say(text)
		host.say("y")
		run.Expect("0s got " + text + "y")
		robot.Say(text)
		robot.Say("z") // this finds input unread
		if !run.Loop.TakeSent() {
			t.Fatal("the writes were not reported")
		}
		host.expect(t, text+"z")
	}
	if run.Step(); run.Sent {
		t.Error("an idle port reported a write")
	}
}

func TestSteppedBlockedReadTakesOnlyTheWriteThatWokeIt(t *testing.T) {
	run, port, robot := startStepped(t)
	host := openPlain(t, port)
	defer host.close()
	host.say("a")
	run.Expect("0s up", "0s got a")
	host.expect(t, "hello")
	check(t, unix.SetNonblock(int(host), false))
	for size := range 50 {
		taken := make(chan int)
		go func() {
			n, _ := unix.Read(int(host), make([]byte, 1+size%2*99))
			taken <- n
		}()
		transporttest.Await(t, "the read", port.term.(*steppedTerminal).isBeingRead)
		robot.Say("12")
		robot.Say("34")
		n := <-taken
		if n < 1 || n > 2 {
			t.Fatalf("the read took %d bytes", n)
		}
		host.expect(t, "1234"[n:])
	}
}

// BenchmarkSteppedSetUp makes and frees what one short run needs.
func BenchmarkSteppedSetUp(b *testing.B) {
	run := steptest.New(b)
	for b.Loop() {
		hub := transporttest.Must(NewSteppedHub(run.Loop))(b)
		transporttest.Must(hub.NewPort("robot", ""))(b)
		_ = hub.Close()
	}
}

func TestSteppedHangupLingersAndOpenPlugsBackIn(t *testing.T) {
	run, port, robot := startStepped(t)
	host := openPlain(t, port)
	defer host.close()
	host.say("a")
	run.Expect("0s up", "0s got a")
	robot.Say("bye")
	robot.Hangup()
	run.Pass(99 * time.Millisecond)
	host.expect(t, "hellobye")
	if _, err := os.Lstat(port.Path()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the link is still there: %v", err)
	}
	run.Pass(time.Second)
	if n, err := unix.Read(int(host), make([]byte, 1)); n > 0 || errors.Is(err, unix.EAGAIN) || !run.Sent {
		t.Errorf("the host was not hung up: %d, %v", n, err)
	}
	run.Expect("100ms down <nil>")

	check(t, os.WriteFile(port.Path(), nil, 0o600))
	robot.Open("")
	run.Pass(2500 * time.Millisecond)
	run.Expect("1.099s down cannot plug the serial port back in: cannot make the link " + port.Path() + ": file exists")
	check(t, os.Remove(port.Path()))
	run.Pass(500 * time.Millisecond)
	defer openPlain(t, port).close()
	run.Pass(time.Second)
	run.Expect("4.149s up")
}

func TestSteppedStallDropsWholeFrames(t *testing.T) {
	run, port, robot := startStepped(t)
	host := openPlain(t, port)
	defer host.close()
	host.say("a")
	run.Expect("0s up", "0s got a")
	host.expect(t, "hello")
	frames := transporttest.Frames(200)
	for _, frame := range frames {
		robot.Say(string(frame))
	}
	run.Pass(900 * time.Millisecond)
	robot.Say("kept")
	run.Pass(300 * time.Millisecond)
	robot.Say("dropped")
	var got []byte
	for buffer := make([]byte, packetSize); ; run.Step() {
		n, _ := unix.Read(int(host), buffer)
		if n <= 0 {
			break
		}
		got = append(got, buffer[:n]...)
	}
	if want := append(bytes.Join(frames, nil), "kept"...); !bytes.Equal(got, want) || port.Dropped() != 1 {
		t.Errorf("read %d bytes of %d, with %d dropped", len(got), len(want), port.Dropped())
	}
}

func TestSteppedPortClearsTheExclusiveFlag(t *testing.T) {
	if rerunUnprivileged(t) {
		return
	}
	run, port, _ := startStepped(t)
	for _, countIsLost := range []bool{false, true, false} {
		host := openPlain(t, port)
		check(t, unix.IoctlSetInt(int(host), unix.TIOCEXCL, 0))
		host.say("a")
		run.Expect("0s up", "0s got a")
		if countIsLost {
			port.hub.watcher.record(-1, unix.IN_Q_OVERFLOW)
		}
		run.Expect()
		host.expect(t, "hello")
		host.close()
		run.Expect("0s down <nil>")
	}
}

func BenchmarkSteppedEcho(b *testing.B) {
	run, port, robot := startStepped(b)
	robot.Echoes = true
	host := openPlain(b, port)
	defer host.close()
	buffer := make([]byte, packetSize)
	b.ReportAllocs()
	for b.Loop() {
		_, _ = unix.Write(int(host), buffer[:40])
		run.Poll()
		_, _ = unix.Read(int(host), buffer)
	}
}
