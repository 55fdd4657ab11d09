//go:build linux && (amd64 || arm64)

package supervisor

import (
	"encoding/binary"
	"math/rand/v2"

	"golang.org/x/sys/unix"
)

// random gives the programs their random bytes. Each process has a stream of its own,
// so that one which draws more does not change another's numbers.
type random struct {
	seed    uint64
	streams uint64 // so far
	// device stands in for /dev/urandom, and is kept full. It is nil until that is first opened.
	device       *pipe
	deviceStream *stream
	unwritten    []byte
}

type stream rand.ChaCha8

func (r *random) newStream() *stream {
	var key [32]byte
	r.streams++
	binary.LittleEndian.PutUint64(key[:], r.seed)
	binary.LittleEndian.PutUint64(key[8:], r.streams)
	return (*stream)(rand.NewChaCha8(key))
}

func (s *stream) next(count int) []byte {
	data := make([]byte, count)
	_, _ = (*rand.ChaCha8)(s).Read(data) // it cannot fail
	return data
}

func (th *thread) getrandom() {
	const mostBytes = 32<<20 - 1 // as for the kernel's
	data := th.process.random.next(int(min(th.call.args[1], mostBytes)))
	if th.process.write(th.call.args[0], data) {
		th.answer(int64(len(data)))
	} else {
		th.answer(failure(unix.EFAULT))
	}
}

func (r *random) openDevice() bool {
	if r.device == nil {
		device, err := newPipe()
		if err != nil {
			return false
		}
		const capacity = 1 << 20                                                  // the most that a user may ask for
		_, _ = unix.FcntlInt(uintptr(device.writer), unix.F_SETPIPE_SZ, capacity) // a smaller one only gives short reads sooner
		r.device, r.deviceStream = &device, r.newStream()
	}
	r.refill()
	return true
}

// refill fills the device, and reports whether there was room.
func (r *random) refill() (wrote bool) {
	for r.device != nil {
		if r.unwritten == nil {
			const atomicBytes = 4096 // a pipe takes these whole or not at all
			r.unwritten = r.deviceStream.next(atomicBytes)
		}
		if _, err := unix.Write(r.device.writer, r.unwritten); err != nil {
			break
		}
		r.unwritten, wrote = nil, true
	}
	return wrote
}

func (r *random) close() {
	if r.device != nil {
		r.device.close()
	}
}
