// Package stepped drives links on virtual time. Nothing happens on such a link
// except inside a call from the one goroutine that owns its Loop, so the same
// calls give the same results.
package stepped

import (
	"math"
	"time"
)

// Loop holds the links of one run, and their timers.
type Loop struct {
	// OnListen, if set, is told each TCP port that a link starts to listen on.
	OnListen func(port int)
}

// New returns a loop at time 0.
func New() (*Loop, error) { return &Loop{}, nil }

// SetTime moves the clock, which Send, Flush, Open and Hangup read too.
func (*Loop) SetTime(time.Duration) {}

// Poll makes every call to a robot that is due: for all that hosts have written, opened
// or closed so far, for timers, and for Open and Hangup. It never waits for a host.
func (*Loop) Poll() {}

// NextDue returns when Poll next has work that no host causes. That is the present
// after an Open or a Hangup, and math.MaxInt64 if there is none.
func (*Loop) NextDue() time.Duration { return math.MaxInt64 }

// TakeSent reports whether, since the last call, a link has done something that a
// host could notice. The kernel has then already woken any host that waits for it.
func (*Loop) TakeSent() bool { return false }

// Close frees the loop, after its links have been closed.
func (*Loop) Close() error { return nil }
