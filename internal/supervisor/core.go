//go:build linux && (amd64 || arm64)

package supervisor

import (
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// core is the processor core that a tree and its supervisor share. Only one of their threads
// runs at a time, and a switch within a core costs far less than waking another.
type core struct {
	number  int
	allowed unix.CPUSet // to this thread, before it was pinned

	suspicion  int // that another program keeps the core busy
	sleepsLeft int
}

// treesOn counts the trees of this process on each core.
var treesOn = struct {
	sync.Mutex
	count map[int]int
}{count: map[int]int{}}

// claimCore pins this thread, and so the programs that it starts, to the core with the
// fewest trees. It prefers the present one, which the kernel chose for being free.
func claimCore() core {
	var present uint32
	_, _, _ = unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&present)), 0, 0)
	c := core{number: int(present)}
	_ = unix.SchedGetaffinity(0, &c.allowed) // a tree that is not pinned is only slower
	treesOn.Lock()
	defer treesOn.Unlock()
	for number := range int(unsafe.Sizeof(c.allowed)) * 8 {
		if c.allowed.IsSet(number) && treesOn.count[number] < treesOn.count[c.number] {
			c.number = number
		}
	}
	treesOn.count[c.number]++
	var only unix.CPUSet
	only.Set(c.number)
	_ = unix.SchedSetaffinity(0, &only)
	_ = unix.Prctl(unix.PR_SET_TIMERSLACK, 1, 0, 0, 0)
	return c
}

func (c *core) release() {
	_ = unix.SchedSetaffinity(0, &c.allowed)
	_ = unix.Prctl(unix.PR_SET_TIMERSLACK, 0, 0, 0, 0)
	treesOn.Lock()
	defer treesOn.Unlock()
	treesOn.count[c.number]--
}

// yield lets a thread have the core. The kernel answers a yield by giving any busy
// neighbour a whole time slice. While that keeps happening, it sleeps instead, until a thread
// stops. No event shows that one has blocked, so the sleep ends after patience at the latest.
func (c *core) yield(to *thread, patience time.Duration) {
	const (
		slowYield = 400 * time.Microsecond
		// Each slow yield adds this to the suspicion, and each quick one takes 1 away.
		suspicionOfSlowYield = 20
		certainty            = 100
		sleepsBeforeRetry    = 4000
	)
	if c.sleepsLeft > 0 {
		c.sleepsLeft--
		awaitChildSignal(patience)
		return
	}
	began := time.Now()
	_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0)
	if took := time.Since(began); took < slowYield || took-to.cpuSinceLastRead() < slowYield {
		c.suspicion = max(0, c.suspicion-1)
	} else if c.suspicion += suspicionOfSlowYield; c.suspicion >= certainty {
		c.suspicion, c.sleepsLeft = certainty-suspicionOfSlowYield/2, sleepsBeforeRetry
	}
}

// These are values of patience: for a thread that is likely to block, and for any other.
const (
	shortPatience = 15 * time.Microsecond
	longPatience  = 150 * time.Microsecond
)

// morePatience follows a yield that was in vain.
func morePatience(patience time.Duration) time.Duration { return min(2*patience, 2*time.Millisecond) }

// awaitChildSignal sleeps until a traced thread stops, or for limit. The kernel drops SIGCHLD unless it is blocked.
func awaitChildSignal(limit time.Duration) {
	set, timeout := uint64(1)<<(unix.SIGCHLD-1), unix.NsecToTimespec(int64(limit))
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGPROCMASK, unix.SIG_BLOCK, uintptr(unsafe.Pointer(&set)), 0, signalSetBytes, 0, 0)
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGTIMEDWAIT, uintptr(unsafe.Pointer(&set)), 0, uintptr(unsafe.Pointer(&timeout)), signalSetBytes, 0, 0)
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGPROCMASK, unix.SIG_UNBLOCK, uintptr(unsafe.Pointer(&set)), 0, signalSetBytes, 0, 0)
}

// nap sleeps without giving up the thread, which time.Sleep would hand to another and back.
func nap(length time.Duration) {
	_ = unix.Nanosleep(new(unix.NsecToTimespec(int64(length))), nil) // a signal may cut it short
}
