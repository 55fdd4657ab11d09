//go:build linux || darwin

package ptyport

import (
	"errors"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/transport"
)

// maxFlushReports bounds how often one flush is reported to the robot.
const maxFlushReports = 4

type phase int

const (
	vacant   phase = iota // no host, and no trace of the last one
	settling              // opened, but the host may be about to flush
	attached              // between Up and Down
)

// server turns what happens on one terminal into sessions. It belongs to the
// port's driver.
type server struct {
	port   *Port
	term   device
	robot  transport.Robot
	timing timing
	now    func() time.Time

	phase     phase
	settledAt time.Time // when settling ends
	// guardedUntil is set from Up until the host first writes. In that time
	// HELLO is unacknowledged and no frame is a reply, so frames can be held
	// back, or discarded with a flush, to keep HELLO in front.
	guardedUntil time.Time
	locked       bool // no host can open this terminal again
	// lingerUntil is set once the terminal is only kept for the host to read from.
	lingerUntil time.Time
	err         error // why the terminal failed
}

// step does all that can be done now, and returns when there is next something to do
// without new input, or zero. It is done when the terminal must be closed: on Hangup,
// on Close, or to replace it. The caller then calls finish.
func (s *server) step() (due time.Time, done bool) {
	if s.lingerUntil.IsZero() {
		if due, done = s.serve(); !done || s.phase != attached {
			return due, done
		}
		if s.err = s.port.symlink.withdraw(); s.err != nil {
			return time.Time{}, true
		}
		s.lingerUntil = s.now().Add(s.timing.linger)
	}
	return s.linger()
}

// finish closes the terminal, and ends any session. err is the driver's own failure, or nil.
func (s *server) finish(err error) {
	err = errors.Join(err, s.err, s.port.unplug())
	if s.phase == attached || err != nil {
		s.robot.Down(err)
	}
}

// serve handles everything that is pending on the terminal.
func (s *server) serve() (due time.Time, done bool) {
	for woken := false; ; {
		if s.term.takeWake() {
			woken = true
			if unplug, closed := s.port.requests(); unplug || closed {
				return time.Time{}, true
			}
		}
		in := s.read()
		s.handle(in, s.term.collect())
		switch {
		case s.locked:
			return time.Time{}, true
		case s.term.isWoken():
		case in.kind == nothing, in.kind == noHost && s.phase == vacant:
			return s.due(), false
		case in.kind == data && in.drained && !woken:
			// No need to read again just to be told that there is nothing:
			// new bytes raise a new event, and a close would have woken us.
			return s.due(), false
		}
	}
}

// read reads the master, after noting how much may be written if the host has not
// flushed. The host can still flush between the read and the write, so that amount
// leaves out later frames, and any backlog that only a flush could make room for.
func (s *server) read() input {
	out := &s.port.out
	s.port.mu.Lock()
	out.queuedAtRead = out.queue.Len()
	if out.blocked() && !s.term.hasRoom() {
		out.queuedAtRead = 0
	}
	s.port.mu.Unlock()
	return s.term.read()
}

func (s *server) due() time.Time {
	if s.phase == settling {
		return s.settledAt
	}
	s.port.mu.Lock()
	defer s.port.mu.Unlock()
	return s.port.out.retryAt()
}

// handle acts on one read. seen was collected after that read, so it includes
// the open of whichever host the input came from.
func (s *server) handle(in input, seen visits) {
	if in.kind == noHost {
		if s.phase != vacant || seen.opens > 0 {
			s.receive(s.detach())
		}
		return
	}
	var early []byte
	if s.phase == attached && seen.openedAlone {
		early = s.detach()
	}
	if s.phase == vacant || s.phase == settling && seen.openedAlone {
		s.becomeSettling()
	}
	switch {
	case in.kind == data:
		s.receive(in.data)
	case in.kind == flushed && s.phase == attached:
		s.reportFlush()
	case in.kind == flushed, s.phase == settling && !s.now().Before(s.settledAt):
		s.attach()
	case in.kind == nothing && s.phase == attached:
		s.writeQueue()
	}
	s.receive(early)
}

func (s *server) becomeSettling() {
	s.phase, s.settledAt = settling, s.now().Add(s.timing.settle)
}

// attach starts a session, unless a Hangup has come meanwhile.
func (s *server) attach() {
	p := s.port
	p.mu.Lock()
	refused := p.unplugDue
	if !refused {
		p.out.start(s.term)
	}
	p.mu.Unlock()
	if refused {
		return
	}
	s.term.prepareForHost()
	s.phase, s.guardedUntil = attached, s.now().Add(s.timing.guard)
	s.robot.Up(s.term.path())
}

// detach clears up after a host and ends its session, if it had one. It
// returns any bytes that it had to read from the next host to do so.
func (s *server) detach() []byte {
	s.port.mu.Lock()
	s.port.out.stop()
	s.port.mu.Unlock()
	result := s.term.reset()
	if s.locked = result.locked; s.locked {
		return nil // Down follows once the locked terminal is closed
	}
	if s.phase == attached {
		s.robot.Down(nil)
	}
	s.phase = vacant
	if result.visited {
		s.becomeSettling()
	}
	return result.early
}

func (s *server) receive(bytes []byte) {
	if len(bytes) == 0 {
		return
	}
	if s.phase != attached {
		s.attach()
	}
	if s.phase == attached {
		s.guardedUntil = time.Time{}
		s.writeQueue()
		s.robot.Received(bytes)
	}
}

func (s *server) guarded() bool {
	return !s.guardedUntil.IsZero() && s.now().Before(s.guardedUntil)
}

// writeQueue follows a read that showed no flush. It renews the outbox's
// credit, and returns how many bytes it wrote.
func (s *server) writeQueue() int {
	credit := emptyCapacity
	if s.guarded() {
		credit = 0
	}
	s.port.mu.Lock()
	defer s.port.mu.Unlock()
	s.port.out.credit = credit
	return s.port.out.write(s.port.out.queuedAtRead)
}

// discardQueue follows a flush, which took the start of any half-written frame.
func (s *server) discardQueue(evenIfWhole bool) {
	s.port.mu.Lock()
	defer s.port.mu.Unlock()
	if evenIfWhole || s.port.out.blocked() {
		s.port.out.discard()
	}
}

// reportFlush tells the robot of a flush. A tick can take the robot's lock
// first and queue its frames ahead of HELLO, which shows as a second batch.
// While guarded nothing has been written yet, so both are discarded, as if the
// flush had come a moment later, and the robot is told again.
func (s *server) reportFlush() {
	guarded := s.guarded()
	for range maxFlushReports {
		s.discardQueue(guarded)
		s.robot.Flushed()
		s.port.mu.Lock()
		raced := s.port.out.batches > 1 && s.port.out.accepting
		s.port.mu.Unlock()
		if !guarded || !raced {
			return
		}
	}
}

// linger gives the host time to read the frames sent before a Hangup, since
// closing the master discards them. Close cuts it short.
func (s *server) linger() (due time.Time, done bool) {
	for {
		s.term.takeWake()
		in := s.read()
		if in.kind == flushed {
			s.discardQueue(false)
		} else if s.writeQueue() > 0 {
			s.lingerUntil = s.now().Add(s.timing.linger)
		}
		if _, closed := s.port.requests(); closed || in.kind == noHost || !s.now().Before(s.lingerUntil) {
			return time.Time{}, true
		}
		if in.kind != nothing {
			continue
		}
		if retry := s.due(); !retry.IsZero() {
			return retry, false
		}
		return s.lingerUntil, false
	}
}
