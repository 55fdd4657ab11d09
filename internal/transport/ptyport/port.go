//go:build linux || darwin

package ptyport

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/transport"
)

// Port is one robot's serial port: a listening transport.Link.
//
// One goroutine makes every call to the robot, and makes and frees the
// pseudo-terminals. The methods only queue frames and leave it requests.
type Port struct {
	hub       *Hub
	symlink   symlink
	requested chan struct{} // wakes the goroutine while there is no terminal
	running   sync.WaitGroup
	closing   sync.Once

	mu        sync.Mutex
	term      *terminal // nil while unplugged; only the goroutine changes it
	out       outbox
	plugged   bool // the latest request was Open, not Hangup
	unplugDue bool // a Hangup came for this terminal, whatever came after
	closed    bool
}

var _ transport.Link = (*Port)(nil)

// Path returns the absolute path of the symlink that hosts open.
func (p *Port) Path() string { return p.symlink.path }

// Start implements transport.Link.
func (p *Port) Start(robot transport.Robot) {
	p.running.Go(func() { p.run(robot) })
}

// Send implements transport.Link.
func (p *Port) Send(frame []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.out.add(frame)
}

// Flush implements transport.Link.
func (p *Port) Flush() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.out.flush() {
		p.term.wake()
	}
}

// Dropped implements transport.Link.
func (p *Port) Dropped() uint64 { return p.out.dropped.Load() }

// Open implements transport.Link. The symlink reappears soon after it returns.
// If that fails, the robot gets one Down with the cause and the port keeps
// trying.
func (p *Port) Open(string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.plugged = true
	p.signalRequest()
}

// Hangup implements transport.Link. The host sees its device unplugged.
func (p *Port) Hangup() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.plugged, p.unplugDue = false, true
	p.out.accepting = false
	p.signalRequest()
}

// Close implements transport.Link. A session that it ends gets its Down.
// Calls after the first do nothing.
func (p *Port) Close() (err error) {
	p.closing.Do(func() {
		p.mu.Lock()
		p.closed = true
		p.signalRequest()
		p.mu.Unlock()
		p.running.Wait()
		err = errors.Join(p.unplug(), p.symlink.release())
		p.hub.forget(p)
	})
	return err
}

// signalRequest wakes the port's goroutine. The caller holds p.mu.
func (p *Port) signalRequest() {
	if p.term != nil {
		p.term.wake()
	}
	select {
	case p.requested <- struct{}{}:
	default:
	}
}

func (p *Port) requests() (unplug, closed bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.unplugDue, p.closed
}

// run serves one terminal after another until Close.
func (p *Port) run(robot transport.Robot) {
	for {
		s := server{port: p, term: p.term, robot: robot, timing: p.hub.timing}
		err := errors.Join(s.serve(), p.unplug())
		if s.phase == attached || err != nil {
			robot.Down(err)
		}
		if !p.replug(robot) {
			return
		}
	}
}

// replug waits until a terminal is wanted and makes one. It returns false if
// the port is closed first.
func (p *Port) replug(robot transport.Robot) bool {
	var retry <-chan time.Time
	for {
		p.mu.Lock()
		plugged, closed := p.plugged, p.closed
		p.unplugDue = false
		p.mu.Unlock()
		switch {
		case closed:
			return false
		case plugged:
			err := p.plug()
			if err == nil {
				return true
			}
			if retry == nil {
				robot.Down(fmt.Errorf("cannot plug the serial port back in: %w", explainFileLimit(err)))
			}
			retry = time.After(p.hub.timing.replug)
		default:
			retry = nil
		}
		select {
		case <-p.requested:
		case <-retry:
		}
	}
}

// plug publishes the symlink last, so that no host finds a half-made terminal.
func (p *Port) plug() error {
	term, err := openTerminal(p.hub.watcher)
	if err != nil {
		return err
	}
	if err := p.symlink.publish(term.slavePath); err != nil {
		return errors.Join(err, term.close())
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.term = term
	return nil
}

// unplug withdraws the symlink first: once the terminal is closed, its number
// goes to the next one that anybody opens.
func (p *Port) unplug() error {
	p.mu.Lock()
	term := p.term
	p.term = nil
	p.out.stop()
	p.mu.Unlock()
	if term == nil {
		return nil
	}
	return errors.Join(p.symlink.withdraw(), term.close())
}
