package ptyport

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// unknownHolders stands for a count that was lost. It is too high to fall to
// zero, so it can merge two sessions but never split one.
const unknownHolders = 1 << 20

// watcher follows the opens and closes of every slave through one inotify
// instance, as a user may only have 128 by default.
type watcher struct {
	file    *os.File // nil on virtual time
	fd      int
	running sync.WaitGroup

	mu      sync.Mutex
	watches map[int]*watch // by watch descriptor
	events  [4096]byte
}

// watch follows one slave. The watcher's mutex guards it.
type watch struct {
	watcher *watcher
	id      int
	wake    func()
	holders int
	seen    visits
}

// openWatcher returns a watcher that records events only when it is drained.
func openWatcher() (*watcher, error) {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if errors.Is(err, unix.EMFILE) {
		return nil, fmt.Errorf("cannot watch for hosts: %w: raise the sysctl fs.inotify.max_user_instances, or ulimit -n", err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot watch for hosts: %w", explainFileLimit(err))
	}
	w := &watcher{fd: fd, watches: map[int]*watch{}}
	// inotify merges equal events that are next to each other, which
	// would spoil the counts. The folder's copy of each keeps them apart.
	if _, err = w.addPath(slavePrefix); err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	return w, nil
}

// newWatcher returns a watcher with a goroutine that drains it.
func newWatcher() (*watcher, error) {
	w, err := openWatcher()
	if err != nil {
		return nil, err
	}
	w.file = os.NewFile(uintptr(w.fd), "inotify")
	conn, err := w.file.SyscallConn()
	if err != nil {
		return nil, errors.Join(err, w.file.Close())
	}
	w.running.Go(func() {
		_ = conn.Read(func(uintptr) bool { // until the file is closed
			w.mu.Lock()
			defer w.mu.Unlock()
			w.drain()
			return false
		})
	})
	return w, nil
}

func (w *watcher) close() error {
	err := w.file.Close()
	w.running.Wait()
	return err
}

func (w *watcher) addPath(path string) (int, error) {
	id, err := unix.InotifyAddWatch(w.fd, path, unix.IN_OPEN|unix.IN_CLOSE)
	if errors.Is(err, unix.ENOSPC) {
		return 0, errors.New("no inotify watches are left: raise the sysctl fs.inotify.max_user_watches")
	}
	if err != nil {
		return 0, fmt.Errorf("cannot watch %s for hosts: %w", path, err)
	}
	return id, nil
}

// add calls wake, which must not wait, after each open and close of a slave.
func (w *watcher) add(slavePath string, wake func()) (*watch, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	id, err := w.addPath(slavePath)
	if err != nil {
		return nil, err
	}
	w.watches[id] = &watch{watcher: w, id: id, wake: wake}
	return w.watches[id], nil
}

// drain records every queued event. It is called with w.mu held.
func (w *watcher) drain() {
	for {
		n, _ := transferNow(unix.SYS_READ, w.fd, w.events[:])
		if n <= 0 {
			return
		}
		// An event is four 32-bit fields, then a name: id, mask, cookie, name length.
		for events := w.events[:n]; len(events) > 0; {
			id, mask := int32(binary.NativeEndian.Uint32(events)), binary.NativeEndian.Uint32(events[4:])
			w.record(int(id), mask)
			events = events[unix.SizeofInotifyEvent+binary.NativeEndian.Uint32(events[12:]):]
		}
	}
}

func (w *watcher) record(id int, mask uint32) {
	if mask&unix.IN_Q_OVERFLOW != 0 {
		for _, slave := range w.watches {
			slave.holders = unknownHolders
			slave.seen.opens++
			slave.wake()
		}
		return
	}
	slave := w.watches[id]
	if slave == nil {
		return
	}
	if mask&unix.IN_OPEN != 0 {
		slave.seen.opens++
		slave.seen.openedAlone = slave.seen.openedAlone || slave.holders == 0
		slave.holders++
	} else {
		slave.holders = max(slave.holders-1, 0)
	}
	slave.wake()
}

func (s *watch) remove() {
	s.watcher.mu.Lock()
	defer s.watcher.mu.Unlock()
	delete(s.watcher.watches, s.id)
	_, _ = unix.InotifyRmWatch(s.watcher.fd, uint32(s.id)) // the kernel may have removed it already
}

// collect returns the visits since the last collect or recount. It does not
// wait for the watcher's goroutine, so it misses no open that has returned.
func (s *watch) collect() visits {
	s.watcher.mu.Lock()
	defer s.watcher.mu.Unlock()
	s.watcher.drain()
	seen := s.seen
	s.seen = visits{}
	return seen
}

// recount forgets the visits so far. It returns the result of hungUp, which
// asks the kernel, and corrects the count of holders by it.
func (s *watch) recount(hungUp func() bool) bool {
	s.watcher.mu.Lock()
	defer s.watcher.mu.Unlock()
	s.watcher.drain()
	s.seen = visits{}
	empty := hungUp()
	if empty {
		s.holders = 0
	}
	return empty
}
