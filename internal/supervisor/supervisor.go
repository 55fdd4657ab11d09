// Package supervisor runs unmodified programs on a virtual clock.
//
// A [Tree] traces its programs, and all that they start, with seccomp and ptrace.
// It answers their clock readings, keeps their timers, and runs their threads one
// at a time, so that a run repeats. Computation takes no virtual time. The caller
// moves the clock, and only while every thread is blocked:
//
//	for tree.Settle() == nil {
//		// Exchange bytes with the programs. If any were sent, settle again.
//		tree.Advance(min(tree.NextDue(), whenTheCallerIsDue))
//	}
//
// It works on Linux, on amd64 and arm64, and needs no privileges. It is not a
// sandbox: a program can do all that it could do by itself.
package supervisor

import (
	"errors"
	"io"
	"math"
	"time"
)

// Never is what NextDue returns when no timer is set.
const Never = time.Duration(math.MaxInt64)

// DefaultDate is what the programs' wall clock shows at time 0. It lies in the
// past, so that no program takes a user's files for old ones and clears them away.
var DefaultDate = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

// Options configures New.
type Options struct {
	// Seed determines the programs' random numbers.
	Seed uint64
	// Date replaces DefaultDate, unless it is zero.
	Date time.Time
	// Stopped, if set, is asked now and then while programs run. If it reports
	// true, Settle returns ErrStopped.
	Stopped func() bool
	// Computing, if set, is called every 20 ms or so while a thread computes without a pause.
	Computing func()
}

// Command is a program to start. Its stdin is empty.
type Command struct {
	// Words are its name, which is looked up in PATH, and its arguments.
	Words []string
	// Env is its whole environment.
	Env []string
	// Output gets its stdout and stderr, during Settle.
	Output io.Writer
	// Metered makes its CPU time, and that of all that it starts, count in bursts.
	Metered bool
}

// Burst is the CPU time that metered programs used while the clock stood still.
type Burst struct {
	CPU time.Duration
	// Blocking is the part of CPU that would have held up their output. It leaves
	// out the threads that worked beside one which sends on a timer; see Tree.Heard.
	Blocking time.Duration
}

// ErrStopped is what Settle returns once Options.Stopped has reported true.
var ErrStopped = errors.New("the supervisor was stopped")

// UnsupportedError says why programs cannot be supervised on this machine, or why
// one of them cannot. Its text is a clause, such as "this machine forbids ptrace".
type UnsupportedError struct{ Cause string }

func (e UnsupportedError) Error() string { return e.Cause }
