// Package tcpport offers a robot's serial byte stream on a TCP port.
//
// One host is served at a time. A second connection takes the port as soon as
// the first has closed or has been silent for a second, so a host that died
// locks nobody out. If the first keeps talking, the second is closed after two
// seconds. A connection that closes at once, like a health check, is ignored.
package tcpport

import (
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/netaddr"
)

// timing decides when a connection becomes the host.
type timing struct {
	// settle is how long a silent new connection waits for its session. pyserial
	// discards its input just after connecting, and would lose an earlier HELLO.
	settle time.Duration
	// silence is how long a host must be quiet before it can be replaced.
	silence time.Duration
	// claimWait is how long a new connection waits for the port to come free.
	claimWait time.Duration
}

var defaultTiming = timing{settle: 50 * time.Millisecond, silence: time.Second, claimWait: 2 * time.Second}

// driver serves a port's connections on one of the two clocks.
type driver interface {
	start()
	close() error
}

// Port is a listening transport.Link.
type Port struct {
	addr    string
	driver  driver
	now     func() time.Time
	robot   transport.Robot
	timing  timing
	dropped atomic.Uint64

	sessionLock sync.Mutex              // held from a session's Up to its Down
	active      atomic.Pointer[session] // where Send goes; changed under mu

	mu        sync.Mutex
	owner     *session // the session that is active, or about to be
	unplugged bool
}

// Listen opens a port on addr, as netaddr.Listen reads it.
func Listen(addr string) (*Port, error) {
	listener, err := netaddr.Listen(addr)
	if err != nil {
		return nil, err
	}
	p := &Port{addr: netaddr.Dialable(listener.Addr()), timing: defaultTiming, now: time.Now}
	p.driver = &realDriver{port: p, listener: listener}
	return p, nil
}

// Addr is the host:port that a host on this machine dials.
func (p *Port) Addr() string { return p.addr }

// Start begins accepting hosts, including any that have already connected.
func (p *Port) Start(robot transport.Robot) {
	p.robot = robot
	p.driver.start()
}

// Send queues a frame for the host, if there is one.
func (p *Port) Send(frame []byte) {
	if s := p.active.Load(); s != nil && !s.conn.Send(frame) {
		p.dropped.Add(1)
	}
}

// Flush writes the queued frames.
func (p *Port) Flush() {
	if s := p.active.Load(); s != nil {
		s.conn.Flush()
	}
}

// Open lets hosts in again after Hangup.
func (p *Port) Open(string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unplugged = false
}

// Hangup ends the session. Until Open, connections are accepted and closed at
// once: giving up the listener would let another program take its port number.
func (p *Port) Hangup() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unplugged = true
	p.evict()
}

// Dropped counts frames lost because a host did not read them.
func (p *Port) Dropped() uint64 { return p.dropped.Load() }

// Close ends the session and frees the port.
func (p *Port) Close() error { return p.driver.close() }

// realDriver serves each connection in a goroutine of its own.
type realDriver struct {
	port     *Port
	listener net.Listener
	server   *netaddr.Server // nil before start
}

func (d *realDriver) start() { d.server = netaddr.Serve(d.listener, d.port.serve) }

func (d *realDriver) close() error {
	if d.server == nil {
		return d.listener.Close()
	}
	d.port.Hangup()
	d.server.Close()
	return nil
}
