package stepped

import (
	"bytes"
	"crypto/tls"
	"errors"
	"net"
	"os"
	"slices"
	"time"
)

// secureLayer is TLS over a Socket. The handshake can only block, so it runs in a
// Routine. After it, crypto/tls can go on after a read that times out.
type secureLayer struct {
	net.Conn // nil: crypto/tls needs only the methods below
	socket   *Socket
	conn     *tls.Conn

	handshake    *Routine // nil once it has ended
	handshakeErr error
	input        bytes.Buffer // encrypted
	inputErr     error        // what follows input
	output       []byte       // encrypted, and not yet taken by the kernel
	plain        []byte
}

// Handshake begins or continues a TLS handshake as a client. Call it each time that the
// socket's task is woken, until it is done. Receive and Write then carry plain text.
func (s *Socket) Handshake(config *tls.Config) (done bool, err error) {
	if s.secure == nil {
		layer := &secureLayer{socket: s}
		layer.conn = tls.Client(layer, config)
		layer.handshake = NewRoutine(func() { layer.handshakeErr = layer.conn.Handshake() })
		s.secure = layer
	}
	layer := s.secure
	layer.exchange()
	if layer.handshake != nil && layer.handshake.Resume() {
		layer.handshake = nil
	}
	return layer.handshake == nil, layer.handshakeErr
}

// abandon ends a handshake that is in progress.
func (l *secureLayer) abandon() {
	if l.handshake != nil {
		l.inputErr = net.ErrClosed
		l.handshake.Resume()
		l.handshake = nil
	}
}

// exchange moves encrypted bytes to and from the kernel.
func (l *secureLayer) exchange() {
	_ = l.flush() // the read fails too
	if l.inputErr == nil {
		var data []byte
		data, l.inputErr = l.socket.receive()
		l.input.Write(data)
	}
}

func (l *secureLayer) flush() error {
	if len(l.output) == 0 {
		return nil
	}
	n, err := l.socket.write(l.output)
	l.output = slices.Delete(l.output, 0, n)
	return err
}

func (l *secureLayer) receive() ([]byte, error) {
	l.exchange()
	for l.plain = l.plain[:0]; ; {
		l.plain = slices.Grow(l.plain, 1<<10)
		n, err := l.conn.Read(l.plain[len(l.plain):cap(l.plain)])
		l.plain = l.plain[:len(l.plain)+n]
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return l.plain, nil
		} else if err != nil {
			return l.plain, err
		}
	}
}

// write takes nothing until the kernel has taken the last write.
func (l *secureLayer) write(data []byte) (int, error) {
	if err := l.flush(); err != nil || len(l.output) > 0 {
		return 0, err
	}
	return l.conn.Write(data)
}

// Read serves crypto/tls.
func (l *secureLayer) Read(into []byte) (int, error) {
	for l.input.Len() == 0 {
		switch {
		case l.inputErr != nil:
			return 0, l.inputErr
		case l.handshake == nil:
			return 0, os.ErrDeadlineExceeded
		}
		l.handshake.Yield()
	}
	return l.input.Read(into)
}

// Write serves crypto/tls, for which a short write would be final.
func (l *secureLayer) Write(data []byte) (int, error) {
	l.output = append(l.output, data...)
	return len(data), l.flush()
}

// SetWriteDeadline is called for the alert that closes a connection. No write waits.
func (*secureLayer) SetWriteDeadline(time.Time) error { return nil }
