package ptyport

import (
	"sync"
	"time"
)

// pollInterval and the settling time together keep HELLO within 100 ms of an open.
const pollInterval = 25 * time.Millisecond

// watcher wakes every port in turn to look for a host, as macOS does not
// report the opens of a device.
type watcher struct {
	stop    chan struct{}
	running sync.WaitGroup

	mu      sync.Mutex
	watches map[*watch]struct{}
}

type watch struct {
	watcher *watcher
	wake    func()
}

func newWatcher() (*watcher, error) {
	w := &watcher{stop: make(chan struct{}), watches: map[*watch]struct{}{}}
	w.running.Go(w.run)
	return w, nil
}

func (w *watcher) run() {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case <-w.stop:
			return
		case <-ticker.C:
		}
		w.mu.Lock()
		for slave := range w.watches {
			slave.wake()
		}
		w.mu.Unlock()
	}
}

func (w *watcher) close() error {
	close(w.stop)
	w.running.Wait()
	return nil
}

// add calls wake, which must not wait, at every poll.
func (w *watcher) add(_ string, wake func()) (*watch, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	slave := &watch{watcher: w, wake: wake}
	w.watches[slave] = struct{}{}
	return slave, nil
}

func (s *watch) remove() {
	s.watcher.mu.Lock()
	defer s.watcher.mu.Unlock()
	delete(s.watcher.watches, s)
}

// collect reports no visits, so a close and an open between two reads of the
// master look like one session.
func (*watch) collect() visits { return visits{} }
