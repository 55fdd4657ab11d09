//go:build linux && (amd64 || arm64)

package supervisor

import (
	"bytes"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// meterResolution is how much real time a thread's turns may add up to before its CPU time is read.
	meterResolution = time.Millisecond
	// senderInterval is the longest that a thread which sends on a timer goes between two sends.
	senderInterval = 450 * time.Millisecond

	longAgo = -time.Hour
)

// meter holds the burst so far.
type meter struct{ burst Burst }

// work is a thread's use of the processor.
type work struct {
	schedstat  int           // /proc/PID/task/TID/schedstat; 0 until it is first read
	cpu        time.Duration // when it was last read
	unmeasured time.Duration // the real time of its turns since then

	// These are on virtual time.
	ranAt      time.Duration
	timedOutAt time.Duration
	sentAt     time.Duration // when its own timeout last led to output
	neededAt   time.Duration // when it last ran before output
}

func newWork(now time.Duration) work {
	return work{ranAt: now, timedOutAt: longAgo, sentAt: longAgo, neededAt: longAgo}
}

func (w *work) close() {
	if w.schedstat > 0 {
		_ = unix.Close(w.schedstat)
	}
	w.schedstat = 0
}

// Heard says that the output which matters to the caller has come at the present time.
func (t *Tree) Heard() {
	for _, th := range t.threads {
		if w := &th.work; w.ranAt == t.Now() {
			if w.neededAt = t.Now(); w.timedOutAt == t.Now() {
				w.sentAt = t.Now()
			}
		}
	}
}

// TakeBurst returns the CPU time used since the last call, to within a millisecond or so.
func (t *Tree) TakeBurst() (burst Burst) {
	burst, t.meter.burst = t.meter.burst, Burst{}
	return burst
}

// addWork notes a turn that took some real time.
func (th *thread) addWork(took time.Duration) {
	th.work.ranAt = th.tree.Now()
	if th.work.unmeasured += took; th.work.unmeasured >= meterResolution && th.state != dying {
		th.measureWork()
	}
}

// measureWork adds to the burst what the thread has used since it was last measured.
func (th *thread) measureWork() {
	if !th.process.program.metered {
		return
	}
	cpu, burst := th.cpuTime(), &th.tree.meter.burst
	used := max(0, cpu-th.work.cpu)
	th.work.cpu, th.work.unmeasured = max(cpu, th.work.cpu), 0
	if burst.CPU += used; !th.worksAside() {
		burst.Blocking += used
	}
}

// worksAside reports whether output would go on while this thread computes. That is so if another
// thread has lately sent some at its own timeout, without this one, and is due to do so again.
func (th *thread) worksAside() bool {
	for _, other := range th.tree.threads {
		sentAt := other.work.sentAt
		isDue := other.deadline <= sentAt+senderInterval || other.state == ready && other.work.timedOutAt == th.tree.Now()
		if other != th && isDue && th.tree.Now() <= sentAt+senderInterval && th.work.neededAt < sentAt {
			return true
		}
	}
	return false
}

// cpuTime returns all the CPU time that the thread has used, or 0 if it has ended.
func (th *thread) cpuTime() time.Duration {
	if th.work.schedstat <= 0 {
		th.work.schedstat, _ = unix.Open(th.procPath("schedstat"), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	}
	var buffer [24]byte
	first, _, _ := bytes.Cut(buffer[:readAt(th.work.schedstat, buffer[:], 0)], []byte(" "))
	nanoseconds, _ := strconv.ParseInt(string(first), 10, 64)
	return time.Duration(nanoseconds)
}
