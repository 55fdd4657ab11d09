// Package stepped drives links on virtual time. Nothing happens on such a link
// except inside a call from the one goroutine that owns its Loop, so the same
// calls give the same results.
//
// A stepped link calls its robot only during Poll. So, unlike a link on the real
// clock, it gives no Down for a session that Close ends.
package stepped

import (
	"math"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"
)

// epoch is what Now returns at time 0. It is not the zero time, which means "never".
var epoch = time.Unix(1<<30, 0)

// Loop holds the links of one run, and their timers.
type Loop struct {
	// OnListen, if set, is told each TCP port that a link starts to listen on.
	OnListen func(port int)
	// OnConnect, if set, is told each server that a link has connected to, and each
	// on another machine that it is waiting for.
	OnConnect func(server netip.AddrPort)

	now     time.Time
	sent    atomic.Bool
	closing sync.Mutex
	poller  *poller

	taskCount int
	woken     []*Task // run in the next round
	running   []*Task // the present round, kept for its memory
	timers    timers
	last      []*Task // run in the next TakeSent

	received     []byte // the buffer of every socket's Receive
	destinations map[string]*destination
}

// New returns a loop at time 0. It works only on Linux.
func New() (*Loop, error) {
	poller, err := newPoller()
	if err != nil {
		return nil, err
	}
	return &Loop{now: epoch, poller: poller, destinations: map[string]*destination{}}, nil
}

// SetTime moves the clock, which Send, Flush, Open and Hangup read too.
func (l *Loop) SetTime(now time.Duration) { l.now = epoch.Add(now) }

// Now returns the clock as a time.Time, whose date means nothing.
func (l *Loop) Now() time.Time { return l.now }

// Earliest returns the earlier of two times, where zero means never.
func Earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Poll makes every call to a robot that is due: for all that hosts have written, opened
// or closed so far, for timers, and for Open and Hangup. It never waits for a host.
func (l *Loop) Poll() {
	l.poller.wakeWatchers()
	l.poller.wakeReady()
	for l.wakeDue(); len(l.woken) > 0; l.wakeDue() {
		l.running, l.woken = l.woken, l.running[:0]
		runInOrder(l.running)
	}
}

func (l *Loop) wakeDue() {
	for len(l.timers) > 0 && !l.timers[0].due.After(l.now) {
		task := l.timers[0]
		task.WakeAt(time.Time{})
		task.Wake()
	}
}

// NextDue returns when Poll next has work that no host causes. That is the present
// after an Open or a Hangup, and math.MaxInt64 if there is none.
func (l *Loop) NextDue() time.Duration {
	switch {
	case len(l.woken) > 0:
		return l.now.Sub(epoch)
	case len(l.timers) > 0:
		return max(l.timers[0].due.Sub(epoch), l.now.Sub(epoch))
	}
	return math.MaxInt64
}

// TakeSent reports whether, since the last call, a link has done something that a
// host could notice. The kernel has then already woken any host that waits for it.
// It writes the output that links have gathered, so call it before each move of the clock.
func (l *Loop) TakeSent() bool {
	runInOrder(l.last)
	l.last = l.last[:0]
	return l.sent.Swap(false)
}

// Unread counts the bytes that hosts have written and no Poll has read yet. It may be called
// while they run. What one writes to a terminal takes a moment to be counted.
func (l *Loop) Unread() int { return l.poller.unread() }

// NoteSent records that a link has done something that a host could notice.
func (l *Loop) NoteSent() { l.sent.Store(true) }

// Closing runs the part of a link's Close that uses the loop. Links may be closed
// in parallel, and this lets one in at a time.
func (l *Loop) Closing(work func()) {
	l.closing.Lock()
	defer l.closing.Unlock()
	work()
}

// Close frees the loop, after its links have been closed.
func (l *Loop) Close() error { return l.poller.close() }
