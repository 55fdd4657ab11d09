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
	return c
}

func (c *core) release() {
	_ = unix.SchedSetaffinity(0, &c.allowed)
	treesOn.Lock()
	defer treesOn.Unlock()
	treesOn.count[c.number]--
}

// yield lets the tree's threads have the core.
func (c *core) yield() {
	_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0)
}

// idleAfter sleeps for a moment if a wait has already been long, as for a disk.
func (c *core) idleAfter(waited time.Duration) {
	if waited > time.Millisecond {
		nap(min(waited/16, time.Millisecond))
	}
}

// nap sleeps without giving up the thread, which time.Sleep would hand to another and back.
func nap(length time.Duration) {
	_ = unix.Nanosleep(new(unix.NsecToTimespec(int64(length))), nil) // a signal may cut it short
}
