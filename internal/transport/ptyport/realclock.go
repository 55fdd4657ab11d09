//go:build linux || darwin

package ptyport

import (
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/transport"
)

// realDriver runs a port on the real clock, in a goroutine of its own.
type realDriver struct {
	port      *Port
	term      *terminal     // the latest that it opened
	requested chan struct{} // wakes the goroutine while there is no terminal
	running   sync.WaitGroup
}

func newRealDriver(port *Port) driver {
	return &realDriver{port: port, requested: make(chan struct{}, 1)}
}

func (d *realDriver) openTerminal() (device, error) {
	var err error
	d.term, err = openTerminal(d.port.hub.watcher)
	return d.term, err
}

// start serves one terminal after another until Close.
func (d *realDriver) start(robot transport.Robot) {
	d.running.Go(func() {
		for plugged := true; plugged; plugged = d.awaitTerminal(robot) {
			s := d.port.newServer(robot)
			s.finish(d.term.loop(s.step))
		}
	})
}

// awaitTerminal waits until a terminal is wanted and makes one. It returns false if
// the port is closed first.
func (d *realDriver) awaitTerminal(robot transport.Robot) bool {
	for failed := false; ; {
		if failed = d.port.replug(robot, failed); d.port.term != nil {
			return true
		}
		if _, closed := d.port.requests(); closed {
			return false
		}
		var retry <-chan time.Time
		if failed {
			retry = time.After(d.port.hub.timing.replug)
		}
		select {
		case <-d.requested:
		case <-retry:
		}
	}
}

func (d *realDriver) signal() {
	select {
	case d.requested <- struct{}{}:
	default:
	}
}

func (d *realDriver) stop() {
	d.port.mu.Lock()
	d.port.signalRequest()
	d.port.mu.Unlock()
	d.running.Wait()
}
