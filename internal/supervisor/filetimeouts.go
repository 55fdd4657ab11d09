//go:build linux && (amd64 || arm64)

package supervisor

import (
	"time"

	"golang.org/x/sys/unix"
)

// Sockets and terminals can have timeouts of their own, which apply inside a read or a write.

// terminalSetters are the requests of ioctl that set a terminal's VMIN and VTIME.
var terminalSetters = []uint32{unix.TCSETS, unix.TCSETSW, unix.TCSETSF, unix.TCSETS2, unix.TCSETSW2, unix.TCSETSF2}

// setTerminal notes a terminal's VMIN and VTIME. The kernel gets them too, since programs read them back.
func (th *thread) setTerminal() {
	// Every version of struct termios begins like this.
	settings, _ := load[struct {
		flags      [4]uint32
		discipline byte
		characters [19]byte
	}](th.process, th.call.args[2])
	const localFlags, tick = 3, 100 * time.Millisecond
	id, _ := th.file(th.call.args[0])
	delete(th.tree.readTimeouts, id)
	delete(th.tree.readMinimums, id)
	if minimum := settings.characters[unix.VMIN]; settings.flags[localFlags]&unix.ICANON == 0 && minimum != 1 {
		th.tree.readMinimums[id] = uint64(minimum)
		th.tree.readTimeouts[id] = time.Duration(settings.characters[unix.VTIME]) * tick
	}
	th.resume()
}

// isTimedTerminalRead reports whether a wait is a read that VTIME limits.
func (th *thread) isTimedTerminalRead(w *wait) bool {
	if w.trapped || w.until == Never || w.timeout.expiry != 0 || w.awaitsFirstByte {
		return false
	}
	id, _ := th.file(th.call.args[0]) // a terminal that has been hung up is no longer there
	return id != fileID{} && th.injectAfterCall(unix.SYS_IOCTL, th.call.args[0], unix.TCGETS, scratchAddress) == 0
}

// socketTimeouts returns where the option of a setsockopt or a getsockopt is kept, or nil.
func (th *thread) socketTimeouts() map[fileID]time.Duration {
	switch level, option := int32(th.call.args[1]), int32(th.call.args[2]); {
	case level != unix.SOL_SOCKET:
	case option == unix.SO_RCVTIMEO:
		return th.tree.readTimeouts
	case option == unix.SO_SNDTIMEO:
		return th.tree.sendTimeouts
	}
	return nil
}

// setsockopt keeps from the kernel the options that would start a timer on real time.
func (th *thread) setsockopt() {
	args := &th.call.args
	if int32(args[1]) == unix.IPPROTO_TCP && (int32(args[2]) == unix.TCP_NODELAY || int32(args[2]) == unix.TCP_CORK) {
		th.answer(0)
		return
	}
	if timeouts := th.socketTimeouts(); timeouts != nil {
		id, kind := th.file(args[0])
		if length, valid := loadDuration(th.process, args[3], time.Microsecond); valid && kind == unix.S_IFSOCK {
			timeouts[id] = length
			th.answer(0)
			return
		}
	}
	th.resume()
}

func (th *thread) getsockopt() {
	id, _ := th.file(th.call.args[0])
	length, address := th.socketTimeouts()[id], th.call.args[3]
	th.then(func(result int64) {
		if result == 0 && length > 0 {
			storeDuration(th.process, address, length, time.Microsecond)
		}
	})
}
