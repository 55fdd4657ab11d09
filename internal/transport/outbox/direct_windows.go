package outbox

import (
	"io"
	"net"
)

// directWriter is never made on Windows, whose overlapped sockets have no
// non-blocking write: the drain goroutine writes everything.
type directWriter struct{}

func directAccess(conn net.Conn) (io.Reader, *directWriter) { return conn, nil }

func (*directWriter) write([]byte) int { return 0 }
