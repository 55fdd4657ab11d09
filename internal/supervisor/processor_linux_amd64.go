package supervisor

import (
	"time"

	"golang.org/x/sys/unix"
)

const callInstructionSize = 2

var callInstruction = []byte{0x0f, 0x05} // syscall

type registers unix.PtraceRegs

func (r *registers) arg(index int) *uint64 {
	return [...]*uint64{&r.Rdi, &r.Rsi, &r.Rdx, &r.R10, &r.R8, &r.R9}[index]
}

func (r *registers) result() *uint64 { return &r.Rax }
func (r *registers) pc() uint64      { return r.Rip }
func (r *registers) stack() uint64   { return r.Rsp }

// call is valid at the start of a call.
func (r *registers) call() call {
	return call{int(r.Orig_rax), [6]uint64{r.Rdi, r.Rsi, r.Rdx, r.R10, r.R8, r.R9}, r.Rip}
}

// restore puts back a call's number and arguments.
func (r *registers) restore(c *call) {
	r.Orig_rax = uint64(c.number)
	for i, value := range c.args {
		*r.arg(i) = value
	}
}

// rewindTo makes a call the next thing that the thread does.
func (r *registers) rewindTo(c *call) {
	r.restore(c)
	r.Rip, r.Rax, r.Orig_rax = c.pc-callInstructionSize, uint64(c.number), ^uint64(0)
}

// setCallNumber changes the call at whose start the thread is; -1 skips it.
func (th *thread) setCallNumber(number int) { th.registers.Orig_rax, th.changed = uint64(number), true }

// trapCounter makes reading the time stamp counter a fault, which answerCounter handles.
func (th *thread) trapCounter(instruction uint64) {
	th.inject(instruction, unix.SYS_PRCTL, unix.PR_SET_TSC, unix.PR_TSC_SIGSEGV)
}

// answerCounter reports whether the thread faulted at rdtsc or rdtscp, and gives it a 1 GHz count.
func (th *thread) answerCounter() bool {
	th.loadRegisters()
	r := &th.registers
	switch code, _ := load[[3]byte](th.process, r.Rip); {
	case code[0] == 0x0f && code[1] == 0x31:
		r.Rip += 2
	case code == [3]byte{0x0f, 0x01, 0xf9}:
		r.Rip, r.Rcx = r.Rip+3, 0
	default:
		return false
	}
	count := uint64(uptimeAtStart + th.tree.Now())
	r.Rax, r.Rdx, th.changed = uint64(uint32(count)), count>>32, true
	return true
}

// The rest is about older calls, which newer processors lack.

var (
	olderStirredCalls = []int{unix.SYS_PAUSE}
	olderPollCalls    = map[int]pollCall{unix.SYS_POLL: {form: pollArray}, unix.SYS_SELECT: {form: selectSets}, unix.SYS_EPOLL_WAIT: {form: epollInstance}}
	// pathArgs gives, for each call that opens a file, which argument is the path.
	pathArgs = map[int]int{unix.SYS_OPENAT: 1, unix.SYS_OPEN: 0}
)

func olderTraps() map[int]trap {
	return map[int]trap{
		unix.SYS_POLL:       timedWait(timeout{arg: 2, form: milliseconds}),
		unix.SYS_EPOLL_WAIT: timedWait(timeout{arg: 3, form: milliseconds}),
		unix.SYS_SELECT:     timedWait(timeout{arg: 4, form: timeval, countsDown: true}),
		unix.SYS_OPEN:       charged((*thread).open),
		unix.SYS_SIGNALFD:   {handle: (*thread).signalfd},
		unix.SYS_ALARM:      {handle: (*thread).alarm},
		unix.SYS_TIME:       charged((*thread).time),
	}
}

func (th *thread) alarm() {
	timer, now := th.alarmTimer(), th.tree.Now()
	left := timer.left(now)
	timer.due, timer.interval = Never, 0
	if seconds := uint32(th.call.args[0]); seconds > 0 {
		timer.due = now + time.Duration(seconds)*time.Second
	}
	th.answer(int64((left + time.Second - 1) / time.Second))
}

func (th *thread) time() {
	seconds := th.tree.clock.data.timeOfDay.Sec
	store(th.process, th.call.args[0], seconds)
	th.answer(seconds)
}
