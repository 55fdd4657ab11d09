package sim

import (
	"bytes"
	"io"
	"time"
)

// Pipe is a serial port to a robot on virtual time, for a host that reads and
// writes bytes. Only Read and Run move the clock. Like a Robot, it is not safe
// for concurrent use.
type Pipe struct {
	*Bench
	// Timeout is the most virtual time that a Read waits.
	Timeout time.Duration

	port pipePort
}

// pipeBuffer is how many bytes wait for a Read before writes to the host are lost.
const pipeBuffer = 1 << 20

// NewPipe builds a robot, and opens its first link.
func NewPipe(config Config) (*Pipe, error) {
	robot, err := New(config)
	if err != nil {
		return nil, err
	}
	p := &Pipe{Timeout: time.Second}
	p.Bench = NewBench(robot, &p.port)
	p.Exchange()
	return p, nil
}

// Read runs the robot until it has sent something. It fails with
// [io.ErrNoProgress] after Timeout, and with [io.ErrClosedPipe] if the link is
// still down by then.
func (p *Pipe) Read(into []byte) (int, error) {
	p.Exchange()
	for deadline := p.Robot.now + p.Timeout; p.port.unread.Len() == 0 && p.Robot.now < deadline; {
		p.Advance(min(p.NextDue(), deadline))
	}
	switch {
	case p.port.unread.Len() > 0:
		return p.port.unread.Read(into)
	case p.Robot.IsUp(0):
		return 0, io.ErrNoProgress
	}
	return 0, io.ErrClosedPipe
}

// Write gives the robot bytes at once. It fails with [io.ErrClosedPipe] while
// the link is down.
func (p *Pipe) Write(data []byte) (int, error) {
	p.Exchange()
	if !p.Robot.IsUp(0) {
		return 0, io.ErrClosedPipe
	}
	p.Robot.Input(p.Robot.now, 0, data)
	p.Exchange()
	return len(data), nil
}

// pipePort is a Peer that only keeps what it is sent.
type pipePort struct{ unread bytes.Buffer }

func (*pipePort) LinkUp(time.Duration)     {}
func (p *pipePort) LinkDown(time.Duration) { p.unread.Reset() }
func (*pipePort) Advance(time.Duration)    {}
func (*pipePort) NextDue() time.Duration   { return Never }
func (*pipePort) TakeOutput() []byte       { return nil }

func (p *pipePort) Input(_ time.Duration, data []byte) {
	if p.unread.Len()+len(data) <= pipeBuffer {
		p.unread.Write(data)
	}
}
