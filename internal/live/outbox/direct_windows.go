package outbox

import "net"

// directWriter is never made on Windows, whose overlapped sockets have no
// non-blocking write: the drain goroutine writes everything.
type directWriter struct{}

func newDirectWriter(net.Conn) *directWriter { return nil }

func (*directWriter) write([]byte) int { return 0 }
