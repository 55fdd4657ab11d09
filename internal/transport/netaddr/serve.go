package netaddr

import (
	"context"
	"errors"
	"net"
	"sync"
	"time"
)

// AcceptPause keeps a listener that has run out of files from spinning.
const AcceptPause = 50 * time.Millisecond

// Server runs a handler for each connection to a listener.
type Server struct {
	listener net.Listener
	cancel   context.CancelFunc
	running  sync.WaitGroup
}

// Serve takes over listener and calls handle, in a goroutine of its own, for
// each connection. handle must close the connection, and must return soon after
// its context ends.
func Serve(listener net.Listener, handle func(context.Context, net.Conn)) *Server {
	ctx, cancel := context.WithCancel(context.Background())
	s := &Server{listener: listener, cancel: cancel}
	s.running.Go(func() {
		for {
			conn, err := listener.Accept()
			switch {
			case err == nil:
				s.running.Go(func() { handle(ctx, conn) })
			case errors.Is(err, net.ErrClosed):
				return
			default:
				time.Sleep(AcceptPause)
			}
		}
	})
	return s
}

// Addr is the host:port that a client on this machine dials.
func (s *Server) Addr() string { return Dialable(s.listener.Addr()) }

// Close stops listening, ends the handlers' context and waits for them. It may
// be called more than once.
func (s *Server) Close() {
	_ = s.listener.Close() // fails only when already closed
	s.cancel()
	s.running.Wait()
}
