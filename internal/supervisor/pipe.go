//go:build linux && (amd64 || arm64)

package supervisor

import (
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// pipe is a pipe whose ends never block.
type pipe struct{ reader, writer int }

func newPipe() (pipe, error) {
	var ends [2]int
	err := unix.Pipe2(ends[:], unix.O_NONBLOCK|unix.O_CLOEXEC)
	return pipe{ends[0], ends[1]}, err
}

// read returns the bytes that it put in buffer. ended is set once the pipe is empty and has no writers.
func (p pipe) read(buffer []byte) (data []byte, ended bool) {
	n, _, errno := unix.RawSyscall(unix.SYS_READ, uintptr(p.reader), uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)))
	if errno != 0 {
		return nil, false
	}
	return buffer[:n], n == 0
}

// close closes the ends that are not -1.
func (p pipe) close() {
	_, _ = unix.Close(p.reader), unix.Close(p.writer)
}

// pipeDevice returns the device number that all pipes without a name have.
var pipeDevice = sync.OnceValue(func() uint64 {
	var stat unix.Stat_t
	if p, err := newPipe(); err == nil {
		_ = unix.Fstat(p.reader, &stat)
		p.close()
	}
	return stat.Dev
})
