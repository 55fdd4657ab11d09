package outbox

import (
	"io"
	"net"
)

// directWriter is never made on Windows, whose overlapped sockets have no
// non-blocking write: the drain goroutine writes everything.
type directWriter struct{}

func newDirectWriter(net.Conn) *directWriter { return nil }

func (*directWriter) write([]byte) int { return 0 }

func readerOf(conn net.Conn) io.Reader { return conn }
