// Package steptest helps to test links on virtual time, from the test's own goroutine.
package steptest

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/stepped"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// Run is a loop, with a log of the calls that its links make.
type Run struct {
	Loop *stepped.Loop
	// Sent is whether the last Step or Pass did something that a host could notice.
	Sent bool

	t       testing.TB
	now     time.Duration
	polling bool
	calls   []string
}

// New returns a run at time 0, which ends with the test. It skips the test where there is no Loop.
func New(t testing.TB) *Run {
	loop, err := stepped.New()
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { _ = loop.Close() })
	return &Run{Loop: loop, t: t}
}

// Poll polls once, and returns the loop's TakeSent.
func (r *Run) Poll() (sent bool) {
	r.polling = true
	r.Loop.Poll()
	r.polling = false
	return r.Loop.TakeSent()
}

// Step does all that is due at the present time.
func (r *Run) Step() { r.Pass(0) }

// Pass moves the clock on by span, and stops for each timer on the way.
func (r *Run) Pass(span time.Duration) {
	r.Sent = false
	for end := r.now + span; ; r.Loop.SetTime(r.now) {
		switch {
		case r.Poll():
			r.Sent = true
		case r.now == end:
			return
		default:
			r.now = min(r.Loop.NextDue(), end)
		}
	}
}

// Expect takes a Step, and checks all calls since the last Expect. A call reads like
// "50ms up", "50ms got text", "1s flushed" or "1s down <nil>", after its robot's name.
func (r *Run) Expect(want ...string) {
	r.t.Helper()
	r.Step()
	if !slices.Equal(r.calls, want) {
		r.t.Fatalf("the calls were %.200q, want %.200q", r.calls, want)
	}
	r.calls = nil
}

// Await is like Expect, for a peer on the real clock. It first steps until there are enough calls.
func (r *Run) Await(want ...string) {
	r.t.Helper()
	transporttest.Await(r.t, "the calls", func() bool {
		r.Step()
		return len(r.calls) >= len(want)
	})
	r.Expect(want...)
}

// Robot logs its calls in a Run, and sends transporttest.Hello from inside Up.
type Robot struct {
	transport.Link
	// Echoes makes it send back what it receives, and leave that out of the log.
	Echoes bool

	run  *Run
	name string
}

// Start starts link with a new Robot, and closes it when the test ends.
func (r *Run) Start(name string, link transport.Link) *Robot {
	robot := &Robot{Link: link, run: r, name: name}
	link.Start(robot)
	r.t.Cleanup(func() {
		if err := link.Close(); err != nil {
			r.t.Errorf("Close: %v", err)
		}
	})
	return robot
}

// Say sends one frame and flushes.
func (r *Robot) Say(frame string) { transporttest.Echo(r.Link, []byte(frame)) }

// Up implements transport.Robot.
func (r *Robot) Up(string) {
	r.log("up")
	r.Say(transporttest.Hello)
}

// Received implements transport.Robot.
func (r *Robot) Received(data []byte) {
	if r.Echoes {
		transporttest.Echo(r.Link, data)
	} else {
		r.log("got " + string(data))
	}
}

// Flushed implements transport.Robot.
func (r *Robot) Flushed() { r.log("flushed") }

// Down implements transport.Robot.
func (r *Robot) Down(cause error) { r.log(fmt.Sprint("down ", cause)) }

func (r *Robot) log(call string) {
	if !r.run.polling {
		r.run.t.Errorf("the call %q came outside Poll", call)
	}
	r.run.calls = append(r.run.calls, fmt.Sprint(r.name, r.run.now, " ", call))
}
