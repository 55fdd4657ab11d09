//go:build linux && (amd64 || arm64)

package supervisor

import (
	"maps"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// condition tests the low 32 bits of one argument. With no values it always holds.
type condition struct {
	arg     int
	values  []uint32
	negated bool
}

func argIn(arg int, values ...uint32) condition { return condition{arg, values, false} }
func argNot(arg int, value uint32) condition    { return condition{arg, []uint32{value}, true} }

// These are offsets into the kernel's struct seccomp_data.
const (
	numberOffset = 0
	argsOffset   = 16
)

// firstFilter is the one that every program gets.
var firstFilter = sync.OnceValue(func() []byte { return compileFilter(traps) })

// compileFilter returns the seccomp program that traps some calls, and lets all others pass.
func compileFilter(traps map[int]trap) (code []byte) {
	emit := func(opcode uint16, operand uint32, skipIfTrue, skipIfFalse int) {
		code = append(code, bytesOf(&unix.SockFilter{Code: opcode, K: operand, Jt: uint8(skipIfTrue), Jf: uint8(skipIfFalse)})...)
	}
	const (
		loadWord = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
		ifEqual  = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
		finish   = unix.BPF_RET | unix.BPF_K
	)
	emit(loadWord, numberOffset, 0, 0)
	for _, number := range slices.Sorted(maps.Keys(traps)) {
		when := traps[number].when
		if when.values == nil {
			emit(ifEqual, uint32(number), 0, 1)
			emit(finish, unix.SECCOMP_RET_TRACE, 0, 0)
			continue
		}
		emit(ifEqual, uint32(number), 0, len(when.values)+3)
		emit(loadWord, uint32(argsOffset+8*when.arg), 0, 0)
		for i, value := range when.values {
			emit(ifEqual, value, len(when.values)-i, 0)
		}
		var ifNone, ifOne uint32 = unix.SECCOMP_RET_ALLOW, unix.SECCOMP_RET_TRACE
		if when.negated {
			ifNone, ifOne = ifOne, ifNone
		}
		emit(finish, ifNone, 0, 0)
		emit(finish, ifOne, 0, 0)
	}
	emit(finish, unix.SECCOMP_RET_ALLOW, 0, 0)
	return code
}

// addFilter gives the thread one more filter, which all that it starts inherit.
func (th *thread) addFilter(instruction uint64, code []byte) (result int64) {
	const headerBytes = 16
	header := [2]uint64{uint64(len(code) / unix.SizeofSockFilter), scratchAddress + headerBytes} // a struct sock_fprog
	address := th.scratch(append(bytesOf(&header), code...))
	// Without the flag, older kernels take a filter as a request to run more slowly and safely.
	return th.inject(instruction, unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, address)
}

// addFirstFilter is for a program that Start has loaded.
func (th *thread) addFirstFilter(instruction uint64) error {
	th.inject(instruction, unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1)
	if result := th.addFilter(instruction, firstFilter()); result != 0 {
		return UnsupportedError{"this machine does not allow seccomp filters (" + unix.Errno(-result).Error() + ")"}
	}
	return nil
}
