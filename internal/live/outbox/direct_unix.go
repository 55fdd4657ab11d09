//go:build unix

package outbox

import (
	"net"
	"syscall"
)

// directWriter makes single non-blocking writes on a socket.
type directWriter struct {
	socket syscall.RawConn
	// The callback and its arguments live here so that a write allocates nothing.
	attempt func(fd uintptr)
	data    []byte
	written int
}

// newDirectWriter returns nil unless conn is a plain TCP socket.
func newDirectWriter(conn net.Conn) *directWriter {
	tcp, ok := conn.(*net.TCPConn)
	if !ok {
		return nil
	}
	socket, err := tcp.SyscallConn()
	if err != nil {
		return nil
	}
	w := &directWriter{socket: socket}
	w.attempt = func(fd uintptr) { w.written = writeNow(fd, w.data) }
	return w
}

// write returns how many bytes the kernel took. Any error counts as none: the
// blocking write that follows either meets it again or waits it out.
func (w *directWriter) write(data []byte) int {
	w.data, w.written = data, 0
	_ = w.socket.Control(w.attempt)
	w.data = nil
	return max(w.written, 0)
}
