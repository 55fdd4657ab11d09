package outbox

import (
	"bytes"
	"errors"
	"io"
	"net"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

const testLimit = 64 << 10

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func socketPair(t testing.TB) (ours, theirs net.Conn) {
	listener := transporttest.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer listener.Close()
	theirs = transporttest.Dial(t, listener.Addr().String())
	ours = transporttest.Must(listener.Accept())(t)
	t.Cleanup(func() { _ = ours.Close() })
	return ours, theirs
}

// forEachWriter runs test with direct writes, with the background writes of TLS
// and Windows, and with gathered ones.
func forEachWriter(t *testing.T, test func(t *testing.T, conn *Conn, peer net.Conn)) {
	for name, wrap := range map[string]func(net.Conn) *Conn{
		"direct":     func(socket net.Conn) *Conn { return New(socket, testLimit) },
		"background": func(socket net.Conn) *Conn { return New(struct{ *net.TCPConn }{socket.(*net.TCPConn)}, testLimit) },
		"gathering":  func(socket net.Conn) *Conn { return NewGathering(socket, testLimit, time.Microsecond) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			socket, peer := socketPair(t)
			test(t, wrap(socket), peer)
		})
	}
}

// fill sends until the kernel's buffers and the queue stay full, and returns the
// bytes that were accepted.
func fill(t *testing.T, conn *Conn) (accepted []byte) {
	for number, refusals := 0, 0; refusals < 20; number++ {
		if frame := transporttest.Frame(number); conn.Send(frame[:7], frame[7:]) {
			accepted, refusals = append(accepted, frame...), 0
		} else {
			refusals++
			time.Sleep(50 * time.Microsecond)
		}
		conn.Flush()
		if len(accepted) > 64<<20 {
			t.Fatal("the queue has no bound")
		}
	}
	return accepted
}

func TestStalledPeerLosesOnlyWholeFramesAndNoControlPacket(t *testing.T) {
	forEachWriter(t, func(t *testing.T, conn *Conn, peer net.Conn) {
		want := fill(t, conn)
		control := bytes.Repeat([]byte("ping"), transporttest.FrameSize/4)
		conn.SendControl(control)
		transporttest.Expect(t, peer, append(want, control...))

		transporttest.Await(t, "room in the queue", func() bool { return conn.Send(transporttest.Frame(1)) })
		conn.Flush()
		transporttest.Expect(t, peer, transporttest.Frame(1))
	})
}

func TestCloseDeliversUnflushedFramesDespiteUnreadInput(t *testing.T) {
	forEachWriter(t, func(t *testing.T, conn *Conn, peer net.Conn) {
		transporttest.Must(peer.Write([]byte("unread")))(t)
		conn.Send([]byte("last"))
		conn.Close()
		conn.Send([]byte("late"))
		conn.Flush()
		if got, err := io.ReadAll(peer); string(got) != "last" || err != nil {
			t.Errorf("read %q, %v", got, err)
		}
	})
}

func TestCloseGivesUpOnAStalledPeer(t *testing.T) {
	socket, peer := net.Pipe()
	defer peer.Close()
	conn := New(socket, testLimit)
	conn.Send([]byte("never read"))
	conn.Close()
	if _, err := peer.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("the peer read %v, want EOF", err)
	}
}

func TestBrokenConnectionDiscardsInsteadOfFilling(t *testing.T) {
	forEachWriter(t, func(t *testing.T, conn *Conn, peer net.Conn) {
		_ = peer.Close()
		transporttest.Await(t, "discarding", func() bool {
			conn.Send([]byte("a write that finds the break"))
			conn.Flush()
			return conn.Send(make([]byte, 2*testLimit))
		})
	})
}

func TestInterruptEndsReadsWhateverTheDeadline(t *testing.T) {
	socket, _ := socketPair(t)
	conn := New(socket, testLimit)
	go conn.Interrupt()
	for range 2 {
		if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, ErrInterrupted) {
			t.Fatalf("Read: %v", err)
		}
		_ = socket.SetReadDeadline(time.Time{})
	}
}

func TestDirectFlushAllocatesNothing(t *testing.T) {
	socket, _ := socketPair(t)
	conn := New(socket, testLimit)
	if conn.direct == nil {
		t.Skip("this system has no direct writes")
	}
	frame := make([]byte, 60)
	if allocations := testing.AllocsPerRun(100, func() { conn.Send(frame); conn.Flush() }); allocations > 0 {
		t.Errorf("%v allocations a flush", allocations)
	}
}
