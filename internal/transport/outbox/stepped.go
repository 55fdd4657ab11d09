package outbox

import (
	"github.com/isaac-tools/isaac-sim/internal/transport/stepped"
)

// NewStepped is like New, on virtual time. The socket's task calls Receive, in
// place of Read, each time that it runs. Interrupt wakes it, and Close does not wait.
func NewStepped(socket *stepped.Socket, limit int) *Conn {
	return &Conn{socket: socket, limit: limit}
}

// NewSteppedGathering is like NewGathering, on virtual time. It writes only in the loop's TakeSent.
func NewSteppedGathering(socket *stepped.Socket, limit int) *Conn {
	c := NewStepped(socket, limit)
	c.gathered = socket.Loop().NewTask(c.writeStepped)
	return c
}

// Receive goes on writing any backlog, and returns what the socket's Receive does.
// After Interrupt it returns only ErrInterrupted.
func (c *Conn) Receive() ([]byte, error) {
	if c.interrupted.Load() {
		return nil, ErrInterrupted
	}
	c.Flush()
	return c.socket.Receive()
}

func (c *Conn) flushStepped() {
	if c.gathered != nil {
		c.gathered.RunLast()
	} else {
		c.writeStepped()
	}
}

func (c *Conn) writeStepped() {
	if len(c.queue) == 0 {
		return
	}
	switch written, err := c.socket.Write(c.queue); {
	case err != nil:
		c.queue, c.shut = nil, true
	case written == len(c.queue):
		c.queue = c.recycle(c.queue)
	default:
		c.queue = c.queue[written:]
	}
}

// closeStepped does what it can of Close at once, and leaves the rest to a task.
func (c *Conn) closeStepped() {
	loop := c.socket.Loop()
	giveUp, halfClosed := loop.Now().Add(closeTimeout), false
	var task *stepped.Task
	step := func() {
		c.writeStepped()
		_, err := c.socket.Receive()
		if !halfClosed && len(c.queue) == 0 && c.socket.IsWritten() {
			c.socket.CloseWrite()
			halfClosed = true
			giveUp = stepped.Earliest(giveUp, loop.Now().Add(peerCloseTimeout))
		}
		task.WakeAt(giveUp)
		if err != nil && halfClosed || !loop.Now().Before(giveUp) {
			task.Stop()
			c.Abort()
		}
	}
	task = loop.NewTask(step)
	c.socket.Notify(task)
	c.shut = true
	step()
}
