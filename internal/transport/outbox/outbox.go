// Package outbox writes frames to a network connection without ever waiting
// for the peer. Its queue is bounded, and only whole frames are dropped.
package outbox

import (
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/transport/stepped"
)

const (
	// earlyFlushBytes is how much Send queues before it flushes unasked, so
	// that a long burst fills the kernel's buffer before it fills ours.
	earlyFlushBytes = 16 << 10
	// A sixteenth of the limit is the headroom for control packets, and also
	// the largest buffer that is kept once a backlog has cleared.
	headroomDivisor = 16
	// busyBytes in one write show that it is worth pausing to gather the next. A
	// lone robot's replies are smaller, and do not wait.
	busyBytes = 512
)

// Conn is a connection with a queue in front of its write side. One goroutine
// reads it and in the end closes it; the other methods are safe from any.
type Conn struct {
	conn        net.Conn
	reader      io.Reader
	limit       int           // bytes
	gather      time.Duration // pause after each busy write of the drain goroutine
	direct      *directWriter // nil if only the drain goroutine writes
	interrupted atomic.Bool

	socket   *stepped.Socket // on virtual time, in place of conn
	gathered *stepped.Task   // writes for NewSteppedGathering

	mu       sync.Mutex
	queue    []byte
	spare    []byte // takes the queue's place while that is being written
	writing  int    // bytes that the drain goroutine is writing
	draining bool
	drained  sync.Cond
	shut     bool // closing or broken: nothing more is queued
}

// New wraps conn with a queue of at most limit bytes, allocated as needed. On
// Unix and plain TCP, Flush writes on the caller's goroutine.
func New(conn net.Conn, limit int) *Conn {
	c := &Conn{conn: conn, limit: limit}
	c.reader, c.direct = directAccess(conn)
	c.drained.L = &c.mu
	return c
}

// NewGathering is like New, for a connection that many senders share. It writes in
// the background, and under load pauses for gather between writes, so that each
// write carries many flushes.
func NewGathering(conn net.Conn, limit int, gather time.Duration) *Conn {
	c := New(conn, limit)
	c.direct, c.gather = nil, gather
	return c
}

// Send queues a copy of one frame, given in parts. It returns false if the
// queue is full and the frame was dropped, for the caller to count. A closed or
// broken connection discards frames; its reader learns why.
func (c *Conn) Send(parts ...[]byte) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	queued := c.enqueue(c.limit, parts...)
	if len(c.queue) >= earlyFlushBytes {
		c.flush()
	}
	return queued
}

// SendControl queues and flushes a packet that keeps a session going, such as
// a ping. It still has room when frames have filled the queue.
func (c *Conn) SendControl(packet []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.enqueue(c.limit+c.limit/headroomDivisor, packet)
	c.flush()
}

// Flush writes what is queued, or as much as the kernel takes at once; the rest
// follows in the background.
func (c *Conn) Flush() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.flush()
}

func (c *Conn) enqueue(limit int, parts ...[]byte) bool {
	if c.shut {
		return true
	}
	size := c.writing + len(c.queue)
	for _, part := range parts {
		size += len(part)
	}
	if size > limit {
		return false
	}
	for _, part := range parts {
		c.queue = append(c.queue, part...)
	}
	return true
}

func (c *Conn) flush() {
	if c.draining || len(c.queue) == 0 {
		return
	}
	if c.socket != nil {
		c.flushStepped()
		return
	}
	if c.direct != nil {
		written := c.direct.write(c.queue)
		if written == len(c.queue) {
			c.queue = c.recycle(c.queue)
			return
		}
		c.queue = c.queue[:copy(c.queue, c.queue[written:])]
	}
	c.draining = true
	go c.drain()
}

// drain makes blocking writes until the queue is empty.
func (c *Conn) drain() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.queue) > 0 {
		batch := c.queue
		c.queue, c.spare, c.writing = c.spare, nil, len(batch)
		c.mu.Unlock()
		_, err := c.conn.Write(batch)
		if len(batch) >= busyBytes {
			time.Sleep(c.gather)
		}
		c.mu.Lock()
		c.spare, c.writing = c.recycle(batch), 0
		if err != nil {
			c.queue, c.shut = nil, true
		}
	}
	c.draining = false
	c.drained.Broadcast()
}

// recycle empties a buffer for reuse, or releases one that a backlog has enlarged.
func (c *Conn) recycle(buffer []byte) []byte {
	if cap(buffer) > c.limit/headroomDivisor {
		return nil
	}
	return buffer[:0]
}
