//go:build unix

package outbox

import (
	"errors"
	"io"
	"net"
	"syscall"
)

// directAccess returns a reader and a writer of conn's socket; or conn itself
// and nil, unless it is plain TCP.
func directAccess(conn net.Conn) (io.Reader, *directWriter) {
	if tcp, ok := conn.(*net.TCPConn); ok {
		if socket, err := tcp.SyscallConn(); err == nil {
			return newDirectReader(socket), newDirectWriter(socket)
		}
	}
	return conn, nil
}

// directWriter makes single non-blocking writes on a socket.
type directWriter struct {
	socket syscall.RawConn
	// The callback and its arguments live here so that a write allocates nothing.
	attempt func(fd uintptr)
	data    []byte
	written int
}

func newDirectWriter(socket syscall.RawConn) *directWriter {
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

func newDirectReader(socket syscall.RawConn) *directReader {
	r := &directReader{socket: socket}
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
