//go:build unix

package outbox

import (
	"errors"
	"io"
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
	w.attempt = func(fd uintptr) { w.written, _ = writeNow(fd, w.data) }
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

// directReader reads a socket as its net.Conn would, deadlines included.
type directReader struct {
	socket  syscall.RawConn
	attempt func(fd uintptr) (done bool)
	into    []byte
	count   int
	err     error
}

// readerOf returns conn itself, unless it is a plain TCP socket.
func readerOf(conn net.Conn) io.Reader {
	w := newDirectWriter(conn)
	if w == nil {
		return conn
	}
	r := &directReader{socket: w.socket}
	r.attempt = func(fd uintptr) bool {
		r.count, r.err = readNow(fd, r.into)
		return !errors.Is(r.err, syscall.EAGAIN)
	}
	return r
}

func (r *directReader) Read(into []byte) (int, error) {
	r.into = into
	switch err := r.socket.Read(r.attempt); {
	case err != nil:
		return 0, err
	case r.err != nil:
		return 0, r.err
	case r.count == 0 && len(into) > 0:
		return 0, io.EOF
	}
	return r.count, nil
}
