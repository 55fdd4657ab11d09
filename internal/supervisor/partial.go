//go:build linux && (amd64 || arm64)

package supervisor

import "golang.org/x/sys/unix"

// partialTransfer is a blocking write or read that was interrupted half way, to be caught.
type partialTransfer struct {
	call call
	done int64 // bytes; 0 if there is no such call
}

// vector is a struct iovec.
type vector struct{ base, length uint64 }

// messageHeader is a struct msghdr.
type messageHeader struct {
	name, nameLength     uint64
	vectors, vectorCount uint64
	_                    [3]uint64 // the control data and the flags
}

// repeat has the thread make again, or finish, the call that our interrupt has cut short.
// The kernel does that by itself for most.
func (th *thread) repeat(c *call) {
	th.loadRegisters()
	result, rest := int64(*th.registers.result()), *c
	switch {
	case th.registers.pc() != c.pc:
		return
	case result > 0 && th.shorten(&rest, uint64(result)):
		th.partial = partialTransfer{*c, result}
	case result != failure(unix.EINTR):
		return
	}
	th.registers.rewindTo(&rest)
	th.changed = true
}

// shorten changes a call to one for what it would still have waited to move. It reports false if that is nothing.
func (th *thread) shorten(c *call, done uint64) bool {
	wanted := c.args[2]
	switch {
	case c.number == unix.SYS_WRITE, c.number == unix.SYS_SENDTO, c.number == unix.SYS_RECVFROM && c.args[3]&unix.MSG_WAITALL != 0:
	case c.number == unix.SYS_READ:
		id, _ := th.file(c.args[0])
		wanted = min(wanted, th.tree.readMinimums[id])
	case c.number == unix.SYS_WRITEV:
		c.args[1], c.args[2] = th.remainingVectors(c.args[1], c.args[2], done)
		return c.args[2] > 0
	case c.number == unix.SYS_SENDMSG, c.number == unix.SYS_RECVMSG && c.args[2]&unix.MSG_WAITALL != 0:
		whole, _ := load[messageHeader](th.process, c.args[1])
		var rest messageHeader
		rest.vectors, rest.vectorCount = th.remainingVectors(whole.vectors, whole.vectorCount, done)
		c.args[1] = remainderAddress
		return rest.vectorCount > 0 && store(th.process, remainderAddress, rest)
	default:
		return false
	}
	c.args[1], c.args[2] = c.args[1]+done, wanted-done
	return done < wanted
}

// remainingVectors copies a list of buffers, less their first bytes, and returns where and how long the copy is.
func (th *thread) remainingVectors(address, count, done uint64) (uint64, uint64) {
	const mostVectors, copyAddress = 1024, remainderAddress + 64
	list := make([]vector, min(count, mostVectors))
	th.process.read(address, sliceBytes(list))
	for len(list) > 0 && list[0].length <= done {
		list, done = list[1:], done-list[0].length
	}
	if len(list) > 0 {
		list[0] = vector{list[0].base + done, list[0].length - done}
	}
	th.process.write(copyAddress, sliceBytes(list))
	return copyAddress, uint64(len(list))
}

// finishPartial makes the two halves of a transfer look like one call.
func (th *thread) finishPartial() {
	if partial := th.partial; partial.done > 0 && partial.call.pc == th.call.pc {
		th.setResult(partial.done + max(0, int64(*th.registers.result())))
		th.restoreCall(&partial.call)
		th.partial = partialTransfer{}
	}
}
