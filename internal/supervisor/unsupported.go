//go:build !linux || !(amd64 || arm64)

package supervisor

import (
	"net/netip"
	"runtime"
	"syscall"
	"time"
)

// Check returns an UnsupportedError if this machine cannot supervise programs.
func Check() error {
	return UnsupportedError{"it needs Linux on amd64 or arm64, and this is " + runtime.GOOS + " on " + runtime.GOARCH}
}

// Tree is a set of programs that share one virtual clock. New ties the calling goroutine to
// its thread until Close, and only that goroutine may use the Tree and its Programs.
type Tree struct{}

// Program is a started command, with all that it has started.
type Program struct{}

// New returns a tree with no programs, at time 0.
func New(Options) (*Tree, error) { return nil, Check() }

// Start loads a program. It first runs in the next Settle.
func (*Tree) Start(Command) (*Program, error) { return nil, Check() }

// Settle runs the programs until every thread is blocked and no timer is due. Call it
// after Start, after a signal, after sending them bytes, when the clock has reached NextDue, and
// after any Advance while IsPaced. An error is final: ErrStopped, or an UnsupportedError.
func (*Tree) Settle() error { return Check() }

// Now returns the virtual time.
func (*Tree) Now() time.Duration { return 0 }

// NextDue returns when the programs next have something to do by themselves.
func (*Tree) NextDue() time.Duration { return Never }

// Advance moves the clock to a time no later than NextDue, and returns it. While IsPaced, it
// sleeps for as long as it moves the clock, which is then at most a millisecond.
func (*Tree) Advance(time.Duration) time.Duration { return 0 }

// IsPaced reports whether, as of the last Settle, a program waits on a socket that leads out of the tree.
func (*Tree) IsPaced() bool { return false }

// Paced returns how much time has passed at the real pace, and the first address that was waited on.
func (*Tree) Paced() (time.Duration, string) { return 0, "" }

// AddPort says that the caller serves a TCP port of this machine in step with the
// clock, so that a connection to it does not lead out of the tree.
func (*Tree) AddPort(int) {}

// AddPeer says that the caller has itself reached a server.
func (*Tree) AddPeer(netip.AddrPort) {}

// Heard says that the output which matters to the caller has come at the present time.
func (*Tree) Heard() {}

// Held returns for how much virtual time some thread has been held, for never waiting.
func (*Tree) Held() time.Duration { return 0 }

// TakeBurst returns the CPU time used since the last call, to within a millisecond or so.
func (*Tree) TakeBurst() Burst { return Burst{} }

// Close kills every program, and waits until they have ended.
func (*Tree) Close() {}

// Exited reports whether the program's first process has ended, and how: nil for status 0.
func (*Program) Exited() (bool, error) { return true, nil }

// Remains reports whether any process of the program's process group is left.
func (*Program) Remains() bool { return false }

// Signal sends a signal to the program's process group.
func (*Program) Signal(syscall.Signal) error { return Check() }

// Kill ends the program and all that it has started, and waits until they have ended.
func (*Program) Kill() {}
