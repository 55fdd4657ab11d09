//go:build linux || darwin

package ptyport

import (
	"errors"
	"fmt"
	"sync"

	"github.com/isaac-tools/isaac-sim/internal/transport"
)

// Port is one robot's serial port: a listening transport.Link.
//
// Its driver makes every call to the robot, and makes and frees the
// pseudo-terminals. The methods only queue frames and leave it requests.
type Port struct {
	hub     *Hub
	symlink symlink
	driver  driver
	closing sync.Once

	mu        sync.Mutex
	term      device // nil while unplugged; only the driver changes it
	out       outbox
	plugged   bool // the latest request was Open, not Hangup
	unplugDue bool // a Hangup came for this terminal, whatever came after
	closed    bool
}

// driver runs a port on one of the two clocks.
type driver interface {
	openTerminal() (device, error)
	start(robot transport.Robot)
	// signal says that there is a new request. The caller holds the port's mu.
	signal()
	// stop returns once the driver has ended. The port is marked as closed.
	stop()
}

var _ transport.Link = (*Port)(nil)

// Path returns the absolute path of the symlink that hosts open.
func (p *Port) Path() string { return p.symlink.path }

// Start implements transport.Link.
func (p *Port) Start(robot transport.Robot) { p.driver.start(robot) }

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

// Close implements transport.Link. On the real clock, a session that it ends gets
// its Down. Calls after the first do nothing.
func (p *Port) Close() (err error) {
	p.closing.Do(func() {
		p.mu.Lock()
		p.closed = true
		p.mu.Unlock()
		p.driver.stop()
		err = errors.Join(p.unplug(), p.symlink.release())
		p.hub.forget(p)
	})
	return err
}

// signalRequest wakes the driver. The caller holds p.mu.
func (p *Port) signalRequest() {
	if p.term != nil {
		p.term.wake()
	}
	p.driver.signal()
}

func (p *Port) requests() (unplug, closed bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.unplugDue, p.closed
}

// newServer returns a server for the present terminal.
func (p *Port) newServer(robot transport.Robot) *server {
	return &server{port: p, term: p.term, robot: robot, timing: p.hub.timing, now: p.hub.now}
}

// replug makes a terminal if one is wanted and the port is not closed. It reports
// whether that failed. The robot is told of a failure unless the last try failed too.
func (p *Port) replug(robot transport.Robot, failedBefore bool) (failed bool) {
	p.mu.Lock()
	wanted := p.plugged && !p.closed
	p.unplugDue = false
	p.mu.Unlock()
	if !wanted {
		return false
	}
	err := p.plug()
	if err != nil && !failedBefore {
		robot.Down(fmt.Errorf("cannot plug the serial port back in: %w", explainFileLimit(err)))
	}
	return err != nil
}

// plug publishes the symlink last, so that no host finds a half-made terminal.
func (p *Port) plug() error {
	term, err := p.driver.openTerminal()
	if err != nil {
		return err
	}
	if err := p.symlink.publish(term.path()); err != nil {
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
