package supervisor

import "golang.org/x/sys/unix"

const callInstructionSize = 4

var callInstruction = []byte{0x01, 0x00, 0x00, 0xd4} // svc #0

// numberRegister holds the number of a system call.
const numberRegister = 8

type registers unix.PtraceRegs

func (r *registers) arg(index int) *uint64 { return &r.Regs[index] }
func (r *registers) result() *uint64       { return &r.Regs[0] }
func (r *registers) pc() uint64            { return r.Pc }
func (r *registers) stack() uint64         { return r.Sp }

// call is valid at the start of a call.
func (r *registers) call() call {
	return call{int(int32(r.Regs[numberRegister])), [6]uint64(r.Regs[:6]), r.Pc}
}

// restore puts back a call's number and arguments.
func (r *registers) restore(c *call) {
	r.Regs[numberRegister] = uint64(c.number)
	copy(r.Regs[:], c.args[:])
}

// rewindTo makes a call the next thing that the thread does.
func (r *registers) rewindTo(c *call) {
	r.restore(c)
	r.Pc = c.pc - callInstructionSize
}

// setCallNumber changes the call at whose start the thread is; -1 skips it.
func (th *thread) setCallNumber(number int) {
	const systemCallSet = 0x404 // NT_ARM_SYSTEM_CALL
	transferRegisters(unix.PTRACE_SETREGSET, th.tid, systemCallSet, new(int32(number)))
}

// The kernel offers no way to trap a reading of the counter CNTVCT_EL0, which so shows real time.

func (*thread) trapCounter(uint64)  {}
func (*thread) answerCounter() bool { return false }

// This processor has none of the older calls.

var (
	olderStirredCalls []int
	olderPollCalls    map[int]pollCall
	// pathArgs gives, for each call that opens a file, which argument is the path.
	pathArgs = map[int]int{unix.SYS_OPENAT: 1}
)

func olderTraps() map[int]trap { return nil }
