package stepped

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"slices"
	"time"
)

const (
	// A listener on this machine drops a SYN while its backlog is full. The kernel would
	// send it again after a second of real time, so the dial starts anew on virtual time.
	shortestRedial = time.Millisecond
	longestRedial  = 50 * time.Millisecond
	// lookupTimeout bounds the search for a name, in real time. The clock stands still meanwhile.
	lookupTimeout = 10 * time.Second
)

// destination is what the dials to one host:port share.
type destination struct {
	addr     string
	resolved []netip.AddrPort // nil until a search has succeeded
	active   int
	waiting  []*Dial // in the order in which they came
}

// Dial is one attempt to connect. It has a place among those in progress from
// its turn until End, so that the limit can cover a handshake too.
type Dial struct {
	loop    *Loop
	to      *destination
	task    *Task
	hasTurn bool

	socket   *Socket // while it connects to another machine
	tried    int     // how many of the addresses have failed
	firstErr error
	pause    time.Duration
	retryAt  time.Time
}

// Dial begins an attempt to connect to addr, a host:port, of which at most limit are
// in progress at a time. It wakes task when its turn comes, and when there is news.
func (l *Loop) Dial(addr string, limit int, task *Task) *Dial {
	if l.destinations[addr] == nil {
		l.destinations[addr] = &destination{addr: addr}
	}
	d := &Dial{loop: l, to: l.destinations[addr], task: task}
	if d.hasTurn = d.to.active < limit; d.hasTurn {
		d.to.active++
	} else {
		d.to.waiting = append(d.to.waiting, d)
	}
	return d
}

// HasTurn reports whether Connect may be called.
func (d *Dial) HasTurn() bool { return d.hasTurn }

// Connect returns the connection, which the caller then owns, or an error. With neither, call
// it again when the task is woken, and no later than retryAt if that is not zero.
func (d *Dial) Connect() (socket *Socket, retryAt time.Time, err error) {
	if d.loop.now.Before(d.retryAt) {
		return nil, d.retryAt, nil
	}
	if err := d.to.resolve(); err != nil {
		return nil, time.Time{}, err
	}
	for ; d.tried < len(d.to.resolved); d.tried++ {
		server := d.to.resolved[d.tried]
		state, err := d.try(server)
		if err == nil && state != dropped && d.loop.OnConnect != nil {
			d.loop.OnConnect(server)
		}
		switch {
		case err != nil:
			d.firstErr = cmp.Or(d.firstErr, err)
			d.abandon()
		case state == connected:
			d.socket.awaitRoom(false)
			d.loop.NoteSent()
			socket, d.socket = d.socket, nil
			return socket, time.Time{}, nil
		case state == dropped:
			d.abandon()
			d.pause = min(max(2*d.pause, shortestRedial), longestRedial)
			d.retryAt = d.loop.now.Add(d.pause)
			return nil, d.retryAt, nil
		default:
			d.socket.awaitRoom(true)
			return nil, time.Time{}, nil
		}
	}
	return nil, time.Time{}, d.firstErr
}

// dialState is how far a socket has come in connecting.
type dialState int

const (
	underWay dialState = iota // to another machine
	dropped                   // by a listener on this machine
	connected
)

func (d *Dial) try(peer netip.AddrPort) (dialState, error) {
	if d.socket == nil {
		fd, err := startConnecting(peer)
		if err == nil {
			d.socket, err = d.loop.newSocket(fd, peer, d.task)
		}
		if err != nil {
			return underWay, err
		}
	}
	return checkConnecting(d.socket.fd, peer)
}

func (d *Dial) abandon() {
	if d.socket != nil {
		d.socket.release()
		d.socket = nil
	}
}

// End gives up any connection that Connect has not returned, and passes the turn on.
// It must be called once.
func (d *Dial) End() {
	d.abandon()
	switch to := d.to; {
	case !d.hasTurn:
		to.waiting = slices.DeleteFunc(to.waiting, func(other *Dial) bool { return other == d })
	case len(to.waiting) == 0:
		to.active--
	default:
		to.waiting[0].hasTurn = true
		to.waiting[0].task.Wake()
		to.waiting = to.waiting[1:]
	}
}

func (to *destination) resolve() error {
	if to.resolved != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
	defer cancel()
	host, service, err := net.SplitHostPort(to.addr)
	if err != nil {
		return err
	}
	port, err := net.DefaultResolver.LookupPort(ctx, "tcp", service)
	if err != nil {
		return err
	}
	addrs, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	for _, addr := range addrs {
		to.resolved = append(to.resolved, netip.AddrPortFrom(addr.Unmap(), uint16(port)))
	}
	return err
}
