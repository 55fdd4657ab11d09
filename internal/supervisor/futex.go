//go:build linux && (amd64 || arm64)

package supervisor

import (
	"slices"

	"golang.org/x/sys/unix"
)

// The supervisor keeps private futexes itself. A wait then costs one stop, a thread that
// waits need never be looked at, and waiters wake in a fixed order. Shared futexes and those
// with priority inheritance stay with the kernel, which never matches them with these.

// These are the operations and flags of futex(2).
const (
	futexWaitOp        = 0
	futexWake          = 1
	futexRequeue       = 3
	futexCmpRequeue    = 4
	futexWakeOp        = 5
	futexLockPI        = 6
	futexWaitBitset    = 9
	futexWakeBitset    = 10
	futexWaitRequeuePI = 11
	futexLockPI2       = 13

	futexPrivate  = 128
	futexRealtime = 256

	allBits = ^uint32(0)
)

// futexWait is the private futex that a thread waits on. The address is 0 if there is none.
type futexWait struct {
	address uint64
	bits    uint32
}

func (th *thread) futex() {
	args := &th.call.args
	operation, isPrivate := uint32(args[1])&^(futexPrivate|futexRealtime), args[1]&futexPrivate != 0
	t := timeout{arg: 3, form: monotonicTime, expiry: unix.ETIMEDOUT}
	if operation == futexWaitOp {
		t.form = timespec
	} else if operation == futexLockPI || args[1]&futexRealtime != 0 {
		t.form = wallTime
	}
	count := int(int32(args[2]))
	switch {
	case isPrivate && operation == futexWaitOp:
		th.waitOnFutex(t, allBits)
	case isPrivate && operation == futexWaitBitset:
		th.waitOnFutex(t, uint32(args[5]))
	case isPrivate && operation == futexWake:
		th.answer(th.wakeFutex(args[0], max(count, 1), allBits))
	case isPrivate && operation == futexWakeBitset:
		th.answer(th.wakeFutex(args[0], max(count, 1), uint32(args[5])))
	case isPrivate && (operation == futexRequeue || operation == futexCmpRequeue):
		th.answer(th.requeueFutex(operation == futexCmpRequeue))
	case isPrivate && operation == futexWakeOp:
		th.answer(th.changeAndWakeFutex())
	case operation == futexWaitOp, operation == futexWaitBitset, operation == futexLockPI, operation == futexLockPI2, operation == futexWaitRequeuePI:
		th.waitInKernel(t)
	default:
		th.tree.stirred = true // it may wake a quiet thread
		th.resume()
	}
}

func (th *thread) waitOnFutex(t timeout, bits uint32) {
	address := th.call.args[0]
	word, readable := load[uint32](th.process, address)
	until, valid := th.deadlineOf(t)
	switch {
	case !readable || !valid || bits == 0:
		th.resume() // the kernel refuses it
	case word != uint32(th.call.args[2]):
		th.answer(failure(unix.EAGAIN))
	default:
		th.tree.futexWaiters = append(th.tree.futexWaiters, th)
		th.park(wait{timeout: t, until: until, futex: futexWait{address, bits}, restarts: until == Never})
	}
}

// leaveFutex takes the thread off the list of waiters, if it is there.
func (th *thread) leaveFutex() {
	if t := th.tree; th.wait.futex.address != 0 {
		t.futexWaiters = slices.DeleteFunc(t.futexWaiters, func(waiter *thread) bool { return waiter == th })
	}
}

// firstWaiter returns the thread of this process that has waited longest on a futex, or nil.
func (th *thread) firstWaiter(address uint64, bits uint32) *thread {
	for _, waiter := range th.tree.futexWaiters {
		if futex := waiter.wait.futex; waiter.process == th.process && futex.address == address && futex.bits&bits != 0 {
			return waiter
		}
	}
	return nil
}

// wakeFutex wakes up to count waiters, and returns how many there were.
func (th *thread) wakeFutex(address uint64, count int, bits uint32) (woken int64) {
	for ; woken < int64(count); woken++ {
		waiter := th.firstWaiter(address, bits)
		if waiter == nil {
			break
		}
		waiter.endWait(0)
	}
	return woken
}

func (th *thread) requeueFutex(compares bool) int64 {
	args := &th.call.args
	if word, _ := load[uint32](th.process, args[0]); compares && word != uint32(args[5]) {
		return failure(unix.EAGAIN)
	}
	total := th.wakeFutex(args[0], int(int32(args[2])), allBits)
	for range int32(args[3]) {
		waiter := th.firstWaiter(args[0], allBits)
		if waiter == nil || args[4] == args[0] {
			break
		}
		waiter.wait.futex.address = args[4]
		total++
	}
	return total
}

// changeAndWakeFutex is FUTEX_WAKE_OP. It changes a second futex, and wakes the
// waiters on that as well if its old value passes a test.
func (th *thread) changeAndWakeFutex() int64 {
	args := &th.call.args
	old, readable := load[int32](th.process, args[4])
	code := int32(args[5])
	change, test, operand, comparand := code>>28&7, code>>24&15, code<<8>>20, code<<20>>20
	if code < 0 {
		operand = 1 << (operand & 31)
	}
	changed := []int32{operand, old + operand, old | operand, old &^ operand, old ^ operand}
	passes := []bool{old == comparand, old != comparand, old < comparand, old <= comparand, old > comparand, old >= comparand}
	switch {
	case int(change) >= len(changed) || int(test) >= len(passes):
		return failure(unix.ENOSYS)
	case !readable || !store(th.process, args[4], changed[change]):
		return failure(unix.EFAULT)
	}
	woken := th.wakeFutex(args[0], max(int(int32(args[2])), 1), allBits)
	if passes[test] {
		woken += th.wakeFutex(args[4], max(int(int32(args[3])), 1), allBits)
	}
	return woken
}
