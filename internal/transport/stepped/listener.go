package stepped

import (
	"fmt"
	"net"

	"github.com/isaac-tools/isaac-sim/internal/transport/netaddr"
)

// Listener is a TCP port whose connections are accepted during Poll.
type Listener struct {
	socket *Socket
	addr   string
	handle func(*Socket)
}

// Listen listens on addr, as netaddr.Listen reads it. Connections wait until Serve.
func (l *Loop) Listen(addr string) (*Listener, error) {
	original, err := netaddr.Listen(addr)
	if err != nil {
		return nil, err
	}
	defer original.Close()
	bound := original.Addr().(*net.TCPAddr)
	listener := &Listener{addr: netaddr.Dialable(bound)}
	fd, err := copyListener(original)
	if err == nil {
		listener.socket, err = l.newSocket(fd, bound.AddrPort(), l.NewTask(listener.accept))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", listener.addr, netaddr.Explain(err))
	}
	if l.OnListen != nil {
		l.OnListen(bound.Port)
	}
	return listener, nil
}

// Addr is the host:port that a client on this machine dials.
func (l *Listener) Addr() string { return l.addr }

// Serve has Poll call handle for each connection, in the order in which they came.
// handle must call the socket's Notify, or close it.
func (l *Listener) Serve(handle func(*Socket)) { l.handle = handle }

func (l *Listener) accept() {
	loop, task := l.socket.loop, l.socket.task
	for l.handle != nil {
		fd, peer, err := acceptSocket(l.socket.fd)
		if err != nil {
			task.WakeAt(loop.now.Add(netaddr.AcceptPause))
		}
		if fd < 0 {
			return
		}
		if socket, err := loop.newSocket(fd, peer, task); err == nil {
			l.handle(socket)
		}
	}
}

// Close frees the port.
func (l *Listener) Close() {
	l.socket.task.Stop()
	l.socket.Close()
}
