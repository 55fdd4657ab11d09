package tcpport

import (
	"bytes"
	"errors"
	"io"
	"net"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/netaddr"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// never stands for a wait that a test must not depend on running out.
const never = time.Hour

var hello = []byte(transporttest.Hello)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func start(t *testing.T, waits timing) (*Port, *transporttest.Robot) {
	t.Parallel()
	port := transporttest.Must(Listen(":0"))(t)
	port.timing = waits
	return port, transporttest.Start(t, port)
}

// speak connects a host that talks first.
func speak(t *testing.T, port *Port, words string) net.Conn {
	host := transporttest.Dial(t, port.Addr())
	transporttest.Must(host.Write([]byte(words)))(t)
	return host
}

func expectClosed(t *testing.T, host net.Conn) {
	t.Helper()
	if n, err := host.Read(make([]byte, 1)); !netaddr.PeerClosed(err) {
		t.Fatalf("read %d bytes and %v, want a closed connection", n, err)
	}
}

func TestSilentHostReadsHelloFirstAndBytesPassRaw(t *testing.T) {
	t.Parallel()
	port := transporttest.Must(Listen("0"))(t)
	robot := transporttest.Start(t, port)
	robot.Send([]byte("stale"))
	host := transporttest.Dial(t, port.Addr())
	transporttest.Expect(t, host, hello)

	burst := transporttest.Frames(1000)
	robot.Send(burst...)
	transporttest.Expect(t, host, bytes.Join(burst, nil))
	transporttest.Must(host.Write(bytes.Join(burst, nil)))(t)
	robot.AwaitReceived(bytes.Join(burst, nil))
}

func TestHostsFollowEachOtherAtOnce(t *testing.T) {
	port, robot := start(t, timing{settle: never, silence: never, claimWait: never})
	for session := 1; session <= 20; session++ {
		host := speak(t, port, "ack")
		transporttest.Expect(t, host, hello[:1]) // closing with input unread resets the connection
		robot.AwaitReceived([]byte("ack"))
		_ = host.Close()
	}
	for session := 1; session <= 20; session++ {
		if cause := robot.AwaitDown(session); cause != nil {
			t.Errorf("session %d ended with %v", session, cause)
		}
	}
}

func TestProbeLeavesEvenASilentHostAlone(t *testing.T) {
	port, robot := start(t, timing{settle: never, claimWait: never})
	host := speak(t, port, "ack")
	transporttest.Expect(t, host, hello)

	probe := transporttest.Dial(t, port.Addr())
	_ = probe.(*net.TCPConn).CloseWrite()
	expectClosed(t, probe)
	robot.Send([]byte("still yours"))
	transporttest.Expect(t, host, []byte("still yours"))
}

func TestLiveHostKeepsThePort(t *testing.T) {
	port, robot := start(t, timing{settle: never, silence: never, claimWait: 10 * time.Millisecond})
	host := speak(t, port, "one")
	robot.AwaitUp(1)
	expectClosed(t, speak(t, port, "intruder"))
	transporttest.Must(host.Write([]byte("two")))(t)
	robot.AwaitReceived([]byte("onetwo"))
}

func TestSilentHostIsReplaced(t *testing.T) {
	port, robot := start(t, timing{settle: time.Millisecond, silence: 20 * time.Millisecond, claimWait: never})
	dead := transporttest.Dial(t, port.Addr())
	transporttest.Expect(t, dead, hello)
	transporttest.Expect(t, transporttest.Dial(t, port.Addr()), hello)
	expectClosed(t, dead)
	if cause := robot.AwaitDown(1); !errors.Is(cause, errReplaced) {
		t.Errorf("the first session ended with %v", cause)
	}
}

func TestHangupDeliversEarlierFramesAndRefusesHostsUntilOpen(t *testing.T) {
	port, robot := start(t, timing{settle: never, silence: never, claimWait: never})
	robot.OnReceived(func(link transport.Link, _ []byte) {
		link.Send([]byte("bye"))
		link.Hangup()
		link.Send([]byte("late"))
	})
	if got, err := io.ReadAll(speak(t, port, "x")); string(got) != "hellobye" || err != nil {
		t.Fatalf("read %q, %v", got, err)
	}
	if cause := robot.AwaitDown(1); cause != nil {
		t.Errorf("the session ended with %v", cause)
	}
	expectClosed(t, speak(t, port, "x"))
	robot.Open("")
	transporttest.Expect(t, speak(t, port, "x"), hello)
}

func TestStalledHostCostsCountedFrames(t *testing.T) {
	port, robot := start(t, timing{settle: never})
	speak(t, port, "x")
	robot.AwaitUp(1)
	burst := transporttest.Frames(1000)
	transporttest.Await(t, "drops", func() bool {
		robot.Send(burst...)
		return port.Dropped() > 0
	})
}

func TestCloseEndsTheSessionAndWaitingConnections(t *testing.T) {
	port, robot := start(t, timing{settle: never, silence: never, claimWait: never})
	waiting := transporttest.Dial(t, port.Addr())
	speak(t, port, "x")
	robot.AwaitUp(1)
	if err := port.Close(); err != nil {
		t.Fatal(err)
	}
	if ups, downs := robot.Counts(); ups != 1 || downs != 1 {
		t.Errorf("%d Ups and %d Downs", ups, downs)
	}
	expectClosed(t, waiting)
}

func TestCloseBeforeStartClosesTheListener(t *testing.T) {
	port := transporttest.Must(Listen("0"))(t)
	if err := port.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := port.driver.(*realDriver).listener.Accept(); !errors.Is(err, net.ErrClosed) {
		t.Errorf("Accept: %v", err)
	}
}
