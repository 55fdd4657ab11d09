package stepped

import (
	"net/netip"
	"slices"
)

const (
	// readBytes is the least room that a read is given.
	readBytes = 16 << 10
	// blockingBytes from a host may have filled its socket, so that reading them wakes it.
	blockingBytes = 4 << 10
	// receiveLimit is more than the kernel holds, so only a peer that runs meanwhile reaches it.
	receiveLimit = 16 << 20
)

// Socket is a TCP connection that never waits. It wakes a task in each Poll that finds input
// or the connection's end, or finds room after a short write.
type Socket struct {
	loop      *Loop
	fd        int // -1 once closed
	peer      netip.AddrPort
	task      *Task
	needsRoom bool
	secure    *secureLayer // nil for plain TCP
}

// newSocket takes over fd, and closes it if it fails.
func (l *Loop) newSocket(fd int, peer netip.AddrPort, task *Task) (*Socket, error) {
	if err := l.poller.add(fd, task); err != nil {
		closeSocket(fd)
		return nil, err
	}
	return &Socket{loop: l, fd: fd, peer: peer, task: task}, nil
}

// Loop returns the loop that the socket belongs to.
func (s *Socket) Loop() *Loop { return s.loop }

// Peer returns the address of the other end.
func (s *Socket) Peer() netip.AddrPort { return s.peer }

// Notify makes task the one that the socket wakes.
func (s *Socket) Notify(task *Task) {
	s.task = task
	s.loop.poller.redirect(s.fd, task)
}

// Wake wakes the socket's task.
func (s *Socket) Wake() { s.task.Wake() }

// SetWriteBuffer sets the size of the kernel's buffer for output, in bytes.
func (s *Socket) SetWriteBuffer(size int) { setWriteBuffer(s.fd, size) }

// Receive returns all that has arrived, which is valid until the next Receive on any
// socket of the loop. An error, such as io.EOF, says that the connection ends after that.
func (s *Socket) Receive() ([]byte, error) {
	if s.secure != nil {
		return s.secure.receive()
	}
	return s.receive()
}

// receive reads until there is nothing, as even a short read can let the peer's kernel send more.
func (s *Socket) receive() (data []byte, err error) {
	data = s.loop.received[:0]
	for len(data) < receiveLimit {
		data = slices.Grow(data, readBytes)
		var n int
		if n, err = readSocket(s.fd, data[len(data):cap(data)]); n == 0 {
			break
		}
		data = data[:len(data)+n]
	}
	if len(data) >= blockingBytes {
		s.loop.NoteSent()
	}
	s.loop.received = data
	return data, err
}

// Write returns how many bytes the kernel took. Only a broken connection is an error.
func (s *Socket) Write(data []byte) (int, error) {
	if s.secure != nil {
		return s.secure.write(data)
	}
	return s.write(data)
}

func (s *Socket) write(data []byte) (int, error) {
	n, err := writeSocket(s.fd, data)
	if n > 0 {
		s.loop.NoteSent()
	}
	s.awaitRoom(err == nil && n < len(data))
	return n, err
}

func (s *Socket) awaitRoom(needed bool) {
	if needed != s.needsRoom {
		s.needsRoom = needed
		s.loop.poller.watchRoom(s.fd, needed)
	}
}

// IsWritten reports whether the kernel has taken all that was offered to it.
func (s *Socket) IsWritten() bool { return !s.needsRoom }

// CloseWrite tells the peer that nothing more will come.
func (s *Socket) CloseWrite() {
	if s.secure != nil {
		_ = s.secure.conn.CloseWrite() // fails only during the handshake
	}
	closeSocketWrite(s.fd)
	s.loop.NoteSent()
}

// Close ends the connection at once. It may be called more than once.
func (s *Socket) Close() {
	if s.secure != nil {
		s.secure.abandon()
	}
	if s.release() {
		s.loop.NoteSent()
	}
}

// release frees the descriptor, and reports whether it was still open.
func (s *Socket) release() bool {
	fd := s.fd
	if s.fd = -1; !s.loop.poller.remove(fd) {
		return false
	}
	closeSocket(fd)
	return true
}
