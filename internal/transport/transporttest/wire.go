package transporttest

import (
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"testing"
	"time"
)

// FrameSize is that of the protocol's largest frame.
const FrameSize = 1032

// Frame returns FrameSize bytes that start with number, big-endian, and go on
// through every byte value.
func Frame(number int) []byte {
	frame := binary.BigEndian.AppendUint32(make([]byte, 0, FrameSize), uint32(number))
	for len(frame) < FrameSize {
		frame = append(frame, byte(number+len(frame)))
	}
	return frame
}

// Frames returns the first count frames.
func Frames(count int) [][]byte {
	frames := make([][]byte, count)
	for i := range frames {
		frames[i] = Frame(i)
	}
	return frames
}

// Must returns a function that fails a test on err, and otherwise returns value:
// Must(open())(t).
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// Dial connects to addr until the test ends. No use of the connection waits for
// longer than Patience.
func Dial(t testing.TB, addr string) net.Conn {
	t.Helper()
	conn := Must(net.Dial("tcp", addr))(t)
	t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(Patience))
	return conn
}

// Expect reads as many bytes as want has, and checks that they are want.
func Expect(t testing.TB, source io.Reader, want []byte) {
	t.Helper()
	got := make([]byte, len(want))
	if n, err := io.ReadFull(source, got); err != nil || !bytes.Equal(got, want) {
		t.Fatalf("read %.64q (%d bytes, error %v), want %.64q (%d bytes)", got[:n], n, err, want, len(want))
	}
}
