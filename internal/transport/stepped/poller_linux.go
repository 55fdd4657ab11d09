package stepped

import (
	"fmt"
	"maps"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// poller finds the sockets that need attention, in one system call. The runtime's
// own poller would wake another thread for each of them.
type poller struct {
	fd     int
	tasks  map[int]*Task     // by descriptor
	events []unix.EpollEvent // has room for every descriptor

	watchers []*Task
	watched  []unix.PollFd // for each of watchers
}

func newPoller() (*poller, error) {
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("cannot watch the links: %w", err)
	}
	return &poller{fd: fd, tasks: map[int]*Task{}}, nil
}

// add wakes task in each Poll that finds fd readable.
func (p *poller) add(fd int, task *Task) error {
	if err := unix.EpollCtl(p.fd, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(fd)}); err != nil {
		return fmt.Errorf("cannot watch a socket: %w", err)
	}
	if p.tasks[fd] = task; len(p.tasks) > len(p.events) {
		p.events = make([]unix.EpollEvent, 2*len(p.tasks))
	}
	return nil
}

// redirect changes the task of a descriptor, unless that has been removed.
func (p *poller) redirect(fd int, task *Task) {
	if p.tasks[fd] != nil {
		p.tasks[fd] = task
	}
}

// watchRoom says whether room to write wakes the task too.
func (p *poller) watchRoom(fd int, wanted bool) {
	event := unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(fd)}
	if wanted {
		event.Events |= unix.EPOLLOUT
	}
	_ = unix.EpollCtl(p.fd, unix.EPOLL_CTL_MOD, fd, &event) // fails only once removed
}

// remove reports whether fd was there to remove.
func (p *poller) remove(fd int) bool {
	if p.tasks[fd] == nil {
		return false
	}
	delete(p.tasks, fd)
	_ = unix.EpollCtl(p.fd, unix.EPOLL_CTL_DEL, fd, nil)
	return true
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
		closeSocket(fd)
	}
	p.tasks = nil
	return unix.Close(p.fd)
}

// watch brings the list of watched descriptors up to date for a task.
func (p *poller) watch(task *Task) {
	if i := slices.Index(p.watchers, task); i >= 0 {
		p.watchers, p.watched = slices.Delete(p.watchers, i, i+1), slices.Delete(p.watched, i, i+1)
	}
	entry := unix.PollFd{Fd: int32(task.watched.fd), Events: unix.POLLIN}
	if task.watched.forRoom {
		entry.Events |= unix.POLLOUT
	}
	if entry.Fd >= 0 {
		p.watchers, p.watched = append(p.watchers, task), append(p.watched, entry)
	}
}

func (p *poller) wakeWatchers() {
	for errno := unix.EINTR; errno == unix.EINTR && len(p.watched) > 0; {
		var noWait unix.Timespec
		_, _, errno = unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&p.watched[0])), uintptr(len(p.watched)), uintptr(unsafe.Pointer(&noWait)), 0, 0, 0)
	}
	for i, entry := range p.watched {
		if entry.Revents != 0 {
			p.watchers[i].Wake()
		}
	}
}

// unread counts the bytes that wait in the sockets and the watched terminals.
func (p *poller) unread() (total int) {
	fds := slices.Collect(maps.Keys(p.tasks))
	for _, task := range p.watchers {
		if term.IsTerminal(task.watched.fd) {
			fds = append(fds, task.watched.fd)
		}
	}
	for _, fd := range fds {
		count, _ := unix.IoctlGetUint32(fd, unix.TIOCINQ) // a listener has none
		total += int(count)
	}
	return total
}
