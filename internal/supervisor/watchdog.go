//go:build linux && (amd64 || arm64)

package supervisor

import (
	"fmt"
	"time"
)

// A thread is taken to be in an endless loop after longestTurn of CPU time in which it has spent
// nothing of its allowance, and in any case after longestBusyTurn. Tests shorten them.
var longestTurn, longestBusyTurn = 10 * time.Second, 30 * time.Second

// longestStall is the real time for which a thread may sleep in the kernel, other than in a wait.
const longestStall = time.Minute

// watchdog follows one turn on real time.
type watchdog struct {
	began, checked time.Time
	readingsLeft   int64         // when it last checked
	cpu            time.Duration // the thread's, when it was first seen to spend nothing; otherwise 0
	stall          stall
}

func newWatchdog(th *thread) watchdog {
	now := time.Now()
	return watchdog{began: now, checked: now, readingsLeft: th.tree.clock.data.readingsLeft}
}

// check is called while the running thread neither stops nor waits. state is its kernelState.
func (w *watchdog) check(th *thread, state byte) {
	if state != 'R' && state != 't' {
		w.stall.note(th)
		return
	}
	t, now := th.tree, time.Now()
	if w.stall = (stall{}); now.Sub(w.checked) < probeInterval {
		return
	}
	t.askIfStopped()
	cpu, readingsLeft := th.cpuTime(), t.clock.data.readingsLeft
	inTurn := cpu - th.work.cpu
	if t.options.Computing != nil && inTurn > probeInterval/2 {
		t.options.Computing()
	}
	switch {
	case inTurn > longestBusyTurn:
		t.fail(UnsupportedError{fmt.Sprintf("%s has computed for %v without waiting for anything, and if it works until a time has come, that time never will", th.process.name(), longestBusyTurn)})
	case readingsLeft != w.readingsLeft:
		w.cpu = 0
	case w.cpu > 0 && cpu-w.cpu > longestTurn:
		t.fail(UnsupportedError{fmt.Sprintf("%s has computed for %v without waiting for anything or reading the clock, as in an endless loop", th.process.name(), longestTurn)})
	case w.cpu == 0:
		w.cpu = cpu
		fallthrough
	default:
		th.probe()
	}
	w.checked, w.readingsLeft = now, readingsLeft
}

// stall adds up the time for which a thread stays busy in the kernel, as when it waits for a disk.
// It counts naps, and so leaves out any time for which this process was itself stopped.
type stall struct {
	looks int
	slept time.Duration
}

func (s *stall) note(th *thread) {
	const looksBeforeNapping = 20
	if s.looks++; s.looks < looksBeforeNapping {
		return
	}
	length := min(shortestWait+s.slept/16, 10*time.Millisecond)
	nap(length)
	th.tree.askIfStopped()
	if s.slept += length; s.slept > longestStall {
		c, _ := th.blockedCall()
		th.tree.fail(UnsupportedError{fmt.Sprintf("%s has been stuck for %v in system call %d, which cannot wait on virtual time", th.process.name(), longestStall, c.number)})
	}
}
