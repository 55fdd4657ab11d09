package outbox

import (
	"crypto/tls"
	"errors"
	"io"
	"time"
)

const (
	// closeTimeout bounds Close, however the peer behaves.
	closeTimeout = time.Second
	// peerCloseTimeout is how long Close waits for the peer to close its side.
	peerCloseTimeout = 200 * time.Millisecond
)

// ErrInterrupted is what Read returns after Interrupt.
var ErrInterrupted = errors.New("the connection was ended from this side")

// Read reads from the connection until Interrupt is called. The reader may set
// deadlines on the wrapped connection between calls.
func (c *Conn) Read(p []byte) (int, error) {
	if c.interrupted.Load() {
		return 0, ErrInterrupted
	}
	n, err := c.reader.Read(p)
	if err != nil && c.interrupted.Load() {
		err = ErrInterrupted
	}
	return n, err
}

// Interrupt makes the current and every later Read fail, which tells the reader
// to finish and call Close. It does not wait.
func (c *Conn) Interrupt() {
	switch {
	case c.interrupted.Swap(true):
	case c.socket != nil:
		c.socket.Wake()
	default:
		_ = c.conn.SetReadDeadline(time.Unix(1, 0)) // fails only when closed, which also ends a Read
	}
}

// Close delivers what is queued and closes the connection. It gives up on a
// stalled peer after a second.
func (c *Conn) Close() {
	c.interrupted.Store(true) // a late Interrupt must not cut short the wait for the peer's close
	if c.socket != nil {
		c.closeStepped()
		return
	}
	defer time.AfterFunc(closeTimeout, c.Abort).Stop()
	defer c.Abort()

	c.mu.Lock()
	c.shut = true
	c.flush()
	for c.draining {
		c.drained.Wait()
	}
	c.queue, c.spare = nil, nil
	c.mu.Unlock()

	// Closing with input unread would reset the connection, and could destroy
	// the last frames on their way.
	if half, ok := c.conn.(interface{ CloseWrite() error }); ok && half.CloseWrite() == nil {
		_ = c.conn.SetReadDeadline(time.Now().Add(peerCloseTimeout))
		_, _ = io.Copy(io.Discard, c.conn)
	}
}

// Abort closes the socket at once, so that Close has nothing to wait for.
func (c *Conn) Abort() {
	if c.socket != nil {
		c.queue, c.shut = nil, true
		c.socket.Close()
		return
	}
	socket := c.conn
	if secure, ok := socket.(*tls.Conn); ok {
		socket = secure.NetConn() // closing the TLS layer writes, so it can block
	}
	_ = socket.Close()
}
