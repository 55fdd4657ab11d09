//go:build linux && (amd64 || arm64)

package supervisor

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// Tree is a set of programs that share one virtual clock. New ties the calling goroutine to
// its thread until Close, and only that goroutine may use the Tree and its Programs.
type Tree struct {
	options Options
	core    core
	clock   *clock
	random  random
	network network
	meter   meter

	programs []*Program
	threads  []*thread // oldest first
	// early holds the first stop of each thread that got there before its parent announced it.
	early map[int]unix.WaitStatus
	// postponed holds the stops that came while one thread's was awaited.
	postponed []stop
	runner    *thread // whose turn it is; nil between turns
	turns     int     // so far
	// stirred is set once a signal or an exit may have woken threads that are otherwise not looked at.
	stirred   bool
	stirredAt time.Time // when stir was last called for signals from outside

	makesTerminals bool // a program has opened a pseudo-terminal of its own
	// neverBorrows lets tests see what happens where descriptors cannot be copied.
	neverBorrows bool
	pollList     []unix.PollFd // kept for its memory
	futexWaiters []*thread     // longest waiting first
	timers       []*timer
	timerFiles   map[fileID]*timerFile
	readTimeouts map[fileID]time.Duration
	readMinimums map[fileID]uint64 // of terminals, in bytes
	sendTimeouts map[fileID]time.Duration

	nextDue time.Duration
	err     error // the first, which is final
}

// Check returns an UnsupportedError if this machine cannot supervise programs.
func Check() error { return check() }

// check loads this very program, and ends it before its first instruction.
var check = sync.OnceValue(func() error {
	tree, err := New(Options{})
	if err != nil {
		return err
	}
	defer tree.Close()
	if _, err := tree.Start(Command{Words: []string{"/proc/self/exe"}}); err != nil {
		return err
	}
	if _, ok := tree.threads[0].blockedCall(); !ok {
		return UnsupportedError{"this system's /proc does not show what a thread is waiting in"}
	}
	return nil
})

// New returns a tree with no programs, at time 0.
func New(options Options) (*Tree, error) {
	clock, err := newClock(cmp.Or(options.Date, DefaultDate))
	if err != nil {
		return nil, err
	}
	runtime.LockOSThread() // the kernel takes ptrace requests only from the thread that attached
	silenceChildSignals()
	return &Tree{
		options: options, core: claimCore(), clock: clock, random: random{seed: options.Seed}, nextDue: Never, stirredAt: time.Now(),
		network: network{datagrams: map[fileID]bool{}, outside: map[fileID]outsideFile{}, fifoEnds: map[fileID]uint8{}},
		early:   map[int]unix.WaitStatus{}, timerFiles: map[fileID]*timerFile{},
		readMinimums: map[fileID]uint64{}, readTimeouts: map[fileID]time.Duration{}, sendTimeouts: map[fileID]time.Duration{},
	}, nil
}

// Now returns the virtual time.
func (t *Tree) Now() time.Duration { return t.clock.now }

// NextDue returns when the programs next have something to do by themselves.
func (t *Tree) NextDue() time.Duration { return t.nextDue }

// Advance moves the clock to a time no later than NextDue, and returns it. While IsPaced, it
// sleeps for as long as it moves the clock, which is then at most a millisecond.
func (t *Tree) Advance(to time.Duration) time.Duration {
	if to = min(to, t.nextDue); to > t.Now() {
		t.clock.set(t.Now() + t.network.pace(to-t.Now()))
		t.meter.causes = 0
	}
	return t.Now()
}

// fail makes Settle return an error, unless there is one already.
func (t *Tree) fail(err error) { t.err = cmp.Or(t.err, err) }

// Close kills every program, and waits until they have ended. Later calls do nothing.
func (t *Tree) Close() {
	if t.clock.data == nil {
		return
	}
	t.kill(func(*process) bool { return true })
	for tid := range t.early { // their parents died as they made them
		_ = unix.Kill(tid, unix.SIGKILL)
		_ = ptrace(unix.PTRACE_CONT, tid, 0)
	}
	for tid, _ := nextStop(-1, 0); tid != 0; tid, _ = nextStop(-1, 0) {
		_ = unix.Kill(tid, unix.SIGKILL)
		_ = ptrace(unix.PTRACE_CONT, tid, 0)
	}
	for _, program := range t.programs {
		program.closeOutput()
	}
	for _, file := range t.timerFiles {
		file.pipe.close()
	}
	t.random.close()
	t.clock.close()
	t.core.release()
	runtime.UnlockOSThread()
}

// kill ends the processes that match, and waits until they have ended.
func (t *Tree) kill(matches func(*process) bool) {
	doomed := func(th *thread) bool { return matches(th.process) }
	for slices.ContainsFunc(t.threads, doomed) {
		for _, th := range t.threads {
			if doomed(th) && !th.process.killed {
				th.process.killed = true
				_ = unix.Kill(th.process.pid, unix.SIGKILL) // it cannot have been reaped yet
			}
		}
		if !t.collect(0) {
			break
		}
	}
	t.nextDue = t.Now()
}
