package tcpport

import (
	"bufio"
	"context"
	"errors"
	"net"
	"os"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/transport/netaddr"
	"github.com/isaac-tools/isaac-sim/internal/transport/outbox"
)

const (
	queueBytes = 1 << 20
	// claimPause is the pause between a new connection's attempts to claim a busy port.
	claimPause = 5 * time.Millisecond
)

var errReplaced = errors.New("the host went silent, and a new connection took the port")

// session is one connection, from its arrival.
type session struct {
	conn   *outbox.Conn
	socket net.Conn // nil on virtual time, as is input
	input  *bufio.Reader

	// Guarded by the port's mu.
	heard    time.Time
	replaced bool
}

func (p *Port) serve(ctx context.Context, socket net.Conn) {
	conn := outbox.New(socket, queueBytes)
	defer conn.Close()
	defer context.AfterFunc(ctx, conn.Interrupt)()

	s := &session{socket: socket, conn: conn, input: bufio.NewReader(conn)}
	if !p.admit(s) {
		return
	}
	p.sessionLock.Lock()
	defer p.sessionLock.Unlock()
	if !p.activate(s) {
		return
	}
	p.robot.Up(socket.RemoteAddr().String())
	err := p.relay(s)
	p.robot.Down(p.release(s, err))
}

// admit waits until s owns the port, and reports false if it never will.
func (p *Port) admit(s *session) bool {
	giveUp := time.Now().Add(p.timing.claimWait)
	for p.pluggedIn() && s.staysConnected(p.timing.settle) {
		if p.claim(s) {
			return true
		}
		if time.Now().After(giveUp) {
			break
		}
		time.Sleep(claimPause)
	}
	return false
}

// staysConnected reports whether the peer sends something, or else is still connected
// after wait.
func (s *session) staysConnected(wait time.Duration) bool {
	_ = s.socket.SetReadDeadline(time.Now().Add(wait)) // a closed socket fails the Peek too
	_, err := s.input.Peek(1)
	_ = s.socket.SetReadDeadline(time.Time{})
	return err == nil || errors.Is(err, os.ErrDeadlineExceeded)
}

func (p *Port) pluggedIn() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return !p.unplugged
}

// claim makes s the owner, unless the port is unplugged or has a live host.
func (p *Port) claim(s *session) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.unplugged {
		return false
	}
	if p.owner != nil {
		if p.now().Sub(p.owner.heard) < p.timing.silence {
			return false
		}
		p.owner.replaced = true
		p.evict()
	}
	p.owner, s.heard = s, p.now()
	return true
}

// activate directs Send to s, unless s was evicted while it waited for sessionLock.
func (p *Port) activate(s *session) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.owner != s {
		return false
	}
	p.active.Store(s)
	return true
}

// relay hands the host's bytes to the robot until a read fails.
func (p *Port) relay(s *session) error {
	for {
		if _, err := s.input.Peek(1); err != nil {
			return err
		}
		data, _ := s.input.Peek(s.input.Buffered())
		p.deliver(s, data)
		_, _ = s.input.Discard(len(data))
	}
}

func (p *Port) deliver(s *session, data []byte) {
	p.mu.Lock()
	s.heard = p.now()
	p.mu.Unlock()
	p.robot.Received(data)
}

// release frees the port after s failed to read, and returns the cause for Down.
func (p *Port) release(s *session, readErr error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.owner == s {
		p.evict()
	}
	switch {
	case s.replaced:
		return errReplaced
	case errors.Is(readErr, outbox.ErrInterrupted), netaddr.PeerClosed(readErr):
		return nil
	}
	return readErr
}

// evict takes the port from its owner, if any. The caller holds mu.
func (p *Port) evict() {
	if p.owner != nil {
		p.owner.conn.Interrupt()
		p.owner = nil
		p.active.Store(nil)
	}
}
