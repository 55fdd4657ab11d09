package stepped

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// poller finds the sockets that need attention, in one system call. The runtime's
// own poller would wake another thread for each of them.
type poller struct {
	fd     int
	tasks  map[int]*Task     // by descriptor
	events []unix.EpollEvent // has room for every descriptor
}

func newPoller() (*poller, error) {
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("cannot watch the links: %w", err)
	}
	return &poller{fd: fd, tasks: map[int]*Task{}}, nil
}

func (p *poller) wakeReady() {
	if len(p.tasks) == 0 {
		return
	}
	count, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT,
		uintptr(p.fd), uintptr(unsafe.Pointer(&p.events[0])), uintptr(len(p.events)), 0, 0, 0)
	if errno != 0 {
		return // with no timeout, it fails only once closed
	}
	for _, event := range p.events[:count] {
		p.tasks[int(event.Fd)].Wake()
	}
}

// close also closes the sockets that are left, which are waiting for their peers to close.
func (p *poller) close() error {
	if p.tasks == nil {
		return nil
	}
	for fd := range p.tasks {
		_ = unix.Close(fd)
	}
	p.tasks = nil
	return unix.Close(p.fd)
}
