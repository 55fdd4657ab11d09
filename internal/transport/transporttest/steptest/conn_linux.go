package steptest

import (
	"errors"
	"io"
	"net"
	"syscall"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// Conn is a host's end of a TCP connection. Its reads never wait, so they show
// what the kernel has delivered already.
type Conn struct {
	*net.TCPConn
	t testing.TB
}

// Dial connects to addr until the test ends.
func Dial(t testing.TB, addr string) Conn { return Adopt(t, transporttest.Dial(t, addr)) }

// Adopt wraps a TCP connection, and closes it when the test ends.
func Adopt(t testing.TB, conn net.Conn) Conn {
	t.Cleanup(func() { _ = conn.Close() })
	c := Conn{conn.(*net.TCPConn), t}
	c.control(func(fd int) { _ = syscall.SetsockoptString(fd, syscall.IPPROTO_TCP, syscall.TCP_CONGESTION, "reno") })
	return c
}

func (c Conn) control(act func(fd int)) {
	_ = transporttest.Must(c.SyscallConn())(c.t).Control(func(fd uintptr) { act(int(fd)) })
}

// Say writes text.
func (c Conn) Say(text string) { transporttest.Must(io.WriteString(c, text))(c.t) }

// Take returns all that has arrived, and whether the connection has ended.
func (c Conn) Take() (text string, ended bool) {
	var all []byte
	c.control(func(fd int) {
		for buffer := make([]byte, 16<<10); ; {
			n, err := syscall.Read(fd, buffer)
			if n <= 0 {
				ended = !errors.Is(err, syscall.EAGAIN)
				return
			}
			all = append(all, buffer[:n]...)
		}
	})
	return string(all), ended
}

// Expect checks that exactly want has arrived, and that the connection goes on.
func (c Conn) Expect(want string) {
	c.t.Helper()
	if got, ended := c.Take(); got != want || ended {
		c.t.Fatalf("the host has %.200q (ended: %v), want %.200q", got, ended, want)
	}
}

// ExpectEnd checks that exactly want has arrived, and then the connection's end.
func (c Conn) ExpectEnd(want string) {
	c.t.Helper()
	if got, ended := c.Take(); got != want || !ended {
		c.t.Fatalf("the host has %.200q (ended: %v), want %.200q and the end", got, ended, want)
	}
}
