// Package transporttest helps to test a transport.Link: a robot that records its
// calls and checks the contract, and ways to wait without racing a sleep.
package transporttest

import (
	"bytes"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/transport"
)

// Hello is the frame that a Robot sends from inside Up.
const Hello = "hello"

// Robot is a transport.Robot that fails the test if its link breaks the contract.
type Robot struct {
	t      testing.TB
	link   transport.Link
	inCall atomic.Bool

	mu       sync.Mutex // the robot's lock of the contract
	reply    func(link transport.Link, data []byte)
	up       bool
	ups      int
	downs    []error
	received []byte
}

// Start starts link with a new Robot, and closes it when the test ends.
func Start(t testing.TB, link transport.Link) *Robot {
	r := &Robot{t: t, link: link}
	link.Start(r)
	t.Cleanup(func() {
		if err := link.Close(); err != nil {
			t.Errorf("Close: %v", err)
		}
	})
	return r
}

// OnReceived sets what the robot does, inside Received, with the host's bytes.
func (r *Robot) OnReceived(reply func(link transport.Link, data []byte)) {
	r.Do(func(transport.Link) { r.reply = reply })
}

// Echo is a reply for OnReceived that sends the bytes back as one frame.
func Echo(link transport.Link, data []byte) {
	link.Send(data)
	link.Flush()
}

// Do calls act with the robot's lock held.
func (r *Robot) Do(act func(link transport.Link)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	act(r.link)
}

// Open calls the link's Open.
func (r *Robot) Open(robotID string) { r.Do(func(link transport.Link) { link.Open(robotID) }) }

// Hangup calls the link's Hangup.
func (r *Robot) Hangup() { r.Do(transport.Link.Hangup) }

// Send sends frames and flushes once.
func (r *Robot) Send(frames ...[]byte) {
	r.Do(func(link transport.Link) {
		for _, frame := range frames {
			link.Send(frame)
		}
		link.Flush()
	})
}

// Up records a session, and sends Hello.
func (r *Robot) Up(peer string) {
	r.call(func() {
		if r.up || peer == "" {
			r.t.Errorf("Up(%q) with up = %v", peer, r.up)
		}
		r.up = true
		r.ups++
		Echo(r.link, []byte(Hello))
	})
}

// Received records the bytes, and replies as OnReceived asked.
func (r *Robot) Received(data []byte) {
	r.call(func() {
		if !r.up {
			r.t.Errorf("Received(%q) outside a session", data)
		}
		r.received = append(r.received, data...)
		if r.reply != nil {
			r.reply(r.link, data)
		}
	})
}

// Flushed fails the test: a network link cannot know of a host's flush.
func (r *Robot) Flushed() { r.t.Error("Flushed was called") }

// Down records the cause.
func (r *Robot) Down(cause error) {
	r.call(func() {
		r.up = false
		r.downs = append(r.downs, cause)
	})
}

func (r *Robot) call(record func()) {
	if r.inCall.Swap(true) {
		r.t.Error("two calls to the robot at once")
	}
	defer r.inCall.Store(false)
	r.Do(func(transport.Link) { record() })
}

// Counts returns how often Up and Down have been called.
func (r *Robot) Counts() (ups, downs int) {
	r.Do(func(transport.Link) { ups, downs = r.ups, len(r.downs) })
	return ups, downs
}

// AwaitUp waits for the nth Up, counting from 1.
func (r *Robot) AwaitUp(n int) {
	r.t.Helper()
	r.await("Up", func() bool { return r.ups >= n })
}

// AwaitDown waits for the nth Down, counting from 1, and returns its cause.
func (r *Robot) AwaitDown(n int) (cause error) {
	r.t.Helper()
	r.await("Down", func() bool { return len(r.downs) >= n })
	r.Do(func(transport.Link) { cause = r.downs[n-1] })
	return cause
}

// AwaitReceived waits for as many bytes as want has, checks that they are want,
// and forgets them.
func (r *Robot) AwaitReceived(want []byte) {
	r.t.Helper()
	r.await("the host's bytes", func() bool { return len(r.received) >= len(want) })
	var got []byte
	r.Do(func(transport.Link) { got, r.received = r.received[:len(want)], r.received[len(want):] })
	if !bytes.Equal(got, want) {
		r.t.Fatalf("received %.64q, want %.64q", got, want)
	}
}

func (r *Robot) await(what string, done func() bool) {
	r.t.Helper()
	Await(r.t, what, func() (ok bool) {
		r.Do(func(transport.Link) { ok = done() })
		return ok
	})
}

// Patience bounds every wait. Only a failing test uses it up.
const Patience = 30 * time.Second

// Await polls until done reports true.
func Await(t testing.TB, what string, done func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(Patience); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
