//go:build linux || darwin

package ptyport

import (
	"bytes"
	"sync/atomic"
	"time"
)

const (
	// queueLimit bounds a burst, in bytes: about a thousand of the largest frames.
	queueLimit = 1 << 20
	// keptCapacity is the most memory, in bytes, that an empty queue holds on to.
	keptCapacity = 32 << 10

	// Writes to a full terminal are retried on a timer. Waiting for it to be
	// writable would take a second goroutine, and spins once the host has closed the port.
	shortestRetry = time.Millisecond
	longestRetry  = 50 * time.Millisecond
)

// outbox holds the bytes on their way to the host. Frames enter whole or not
// at all, and leave in order, so a short write tears nothing. Port.mu guards
// all but dropped.
//
// We learn that the host has discarded its input only by reading the master. A
// write before that read could put half a frame, or a frame that should follow
// HELLO, first in the host's empty buffer. So each read allows flush to write a
// limited number of bytes, its credit. The port's driver writes the rest after
// its next read.
type outbox struct {
	stall   time.Duration
	now     func() time.Time
	dropped atomic.Uint64

	term         device
	accepting    bool
	queue        bytes.Buffer
	credit       int       // bytes
	queuedAtRead int       // bytes that were queued before the latest read began
	blockedAt    time.Time // when a full terminal last took bytes; zero if it is not full
	unflushed    bool      // frames were added since the last flush
	batches      int       // flushes that had new frames, since the last discard
}

func (o *outbox) start(term device) {
	o.term, o.accepting = term, true
}

func (o *outbox) stop() {
	o.accepting = false
	o.discard()
}

func (o *outbox) discard() {
	o.queue = bytes.Buffer{}
	o.blockedAt = time.Time{}
	o.credit, o.queuedAtRead, o.batches, o.unflushed = 0, 0, 0, false
}

func (o *outbox) blocked() bool { return !o.blockedAt.IsZero() }

func (o *outbox) add(frame []byte) {
	if !o.accepting {
		return
	}
	if o.queue.Len()+len(frame) > queueLimit || o.blocked() && o.now().Sub(o.blockedAt) >= o.stall {
		o.dropped.Add(1)
		return
	}
	o.queue.Write(frame)
	o.unflushed = true
}

// flush writes the queue if there is credit for it. It reports whether the
// port's driver must be woken to write the rest.
func (o *outbox) flush() (wake bool) {
	if !o.unflushed {
		return false
	}
	o.unflushed = false
	o.batches++
	if o.blocked() {
		return false // a retry is already due
	}
	if o.queue.Len() <= o.credit {
		o.write(o.queue.Len())
	}
	return o.queue.Len() > 0
}

// write offers size bytes, up to the end of a frame, to the terminal once. It
// returns how many were taken.
func (o *outbox) write(size int) int {
	if size == 0 {
		return 0
	}
	n := o.term.write(o.queue.Bytes()[:size])
	o.queue.Next(n)
	o.credit, o.queuedAtRead = o.credit-n, max(o.queuedAtRead-n, 0)
	switch {
	case o.queue.Len() == 0:
		o.blockedAt = time.Time{}
		if o.queue.Cap() > keptCapacity {
			o.queue = bytes.Buffer{}
		}
	case o.blocked() && n > 0, !o.blocked() && n < size:
		o.blockedAt = o.now()
	}
	return n
}

// retryAt returns when to write again, or zero if there is no need. The longer
// the host has read nothing, the longer the wait.
func (o *outbox) retryAt() time.Time {
	if !o.blocked() {
		return time.Time{}
	}
	now := o.now()
	return now.Add(min(max(now.Sub(o.blockedAt)/2, shortestRetry), longestRetry))
}
