package tcpport

import (
	"bytes"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/transport/outbox"
	"github.com/isaac-tools/isaac-sim/internal/transport/stepped"
)

// ListenStepped is like Listen, for a port that loop drives on virtual time.
func ListenStepped(loop *stepped.Loop, addr string) (*Port, error) {
	listener, err := loop.Listen(addr)
	if err != nil {
		return nil, err
	}
	p := &Port{addr: listener.Addr(), timing: defaultTiming, now: loop.Now}
	p.driver = &steppedDriver{port: p, loop: loop, listener: listener}
	return p, nil
}

// steppedDriver serves a port's connections on virtual time, with a task for each.
type steppedDriver struct {
	port     *Port
	loop     *stepped.Loop
	listener *stepped.Listener
	sessions []*steppedSession
	up       *steppedSession // the one between Up and Down, if any
}

// steppedSession is one connection, from its arrival.
type steppedSession struct {
	session
	driver *steppedDriver
	task   *stepped.Task
	peer   string

	// These serve until it owns the port.
	early    []byte    // what it has sent
	earlyErr error     // what came after that
	pausedTo time.Time // it makes no claim before this
	giveUp   time.Time
}

func (d *steppedDriver) start() { d.listener.Serve(d.accept) }

func (d *steppedDriver) close() error {
	d.loop.Closing(func() {
		d.listener.Close()
		d.port.Hangup()
		for len(d.sessions) > 0 {
			d.sessions[0].close()
		}
	})
	return nil
}

func (d *steppedDriver) accept(socket *stepped.Socket) {
	now := d.loop.Now()
	s := &steppedSession{driver: d, peer: socket.Peer().String(), pausedTo: now, giveUp: now.Add(d.port.timing.claimWait)}
	s.conn, s.task = outbox.NewStepped(socket, queueBytes), d.loop.NewTask(s.step)
	socket.Notify(s.task)
	s.task.Wake()
	d.sessions = append(d.sessions, s)
}

func (s *steppedSession) step() {
	d := s.driver
	if d.up == s {
		s.relay(s.conn.Receive())
		return
	}
	if !s.admit() {
		return
	}
	if d.up != nil { // it has been evicted
		d.up.relay(nil, outbox.ErrInterrupted)
	}
	if !d.port.activate(&s.session) {
		s.close()
		return
	}
	d.up = s
	s.task.WakeAt(time.Time{})
	d.port.robot.Up(s.peer)
	s.relay(s.early, s.earlyErr)
	s.early = nil
}

// admit reports whether s now owns the port, by the rules of Port.admit. It closes s if it never will.
func (s *steppedSession) admit() bool {
	p, now := s.driver.port, s.driver.loop.Now()
	if len(s.early) == 0 {
		s.early, s.earlyErr = s.conn.Receive()
		s.early = bytes.Clone(s.early)
	}
	switch {
	case !p.pluggedIn(), len(s.early) == 0 && s.earlyErr != nil:
		s.close()
		return false
	case now.Before(s.claimAt()):
	case p.claim(&s.session):
		return true
	case now.After(s.giveUp):
		s.close()
		return false
	default:
		s.pausedTo = now.Add(claimPause)
	}
	s.task.WakeAt(s.claimAt())
	return false
}

func (s *steppedSession) claimAt() time.Time {
	if len(s.early) > 0 {
		return s.pausedTo
	}
	return s.pausedTo.Add(s.driver.port.timing.settle)
}

// relay hands the results of one read to the robot.
func (s *steppedSession) relay(data []byte, err error) {
	p := s.driver.port
	if len(data) > 0 {
		p.deliver(&s.session, data)
	}
	if err != nil {
		s.driver.up = nil
		p.robot.Down(p.release(&s.session, err))
		s.close()
	}
}

func (s *steppedSession) close() {
	s.task.Stop()
	s.conn.Close()
	s.driver.sessions = slices.DeleteFunc(s.driver.sessions, func(other *steppedSession) bool { return other == s })
}
