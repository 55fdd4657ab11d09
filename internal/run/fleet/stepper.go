package fleet

import (
	"net/netip"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/run/pace"
	"github.com/isaac-tools/isaac-sim/internal/transport/stepped"
)

// Stepper moves a fleet on the virtual clock. One goroutine calls its methods, while
// any may use the fleet as usual: a lock keeps them out of the links meanwhile.
type Stepper struct {
	// mutex guards the loop, and all that follows. It is taken before a worker's lock.
	mutex sync.Mutex
	pool  *pace.Pool
	loop  *stepped.Loop
	// ports are those that links have begun to listen on since the last Flush, and
	// peer is any server that one has reached.
	ports []int
	peer  netip.AddrPort

	polled Polled // so far in the present Poll
	// watches has one for each robot in the fleet, and suspects those that a burst has put at risk.
	watches, suspects []*safetyWatch
}

func newStepper(pool *pace.Pool, loop *stepped.Loop) *Stepper {
	s := &Stepper{pool: pool, loop: loop}
	loop.OnListen = func(port int) { s.ports = append(s.ports, port) }
	loop.OnConnect = func(peer netip.AddrPort) { s.peer = peer }
	return s
}

// Network is told of the TCP addresses that a fleet uses, as a supervisor.Tree is.
type Network interface {
	AddPort(port int)
	AddPeer(server netip.AddrPort)
}

// Stepper returns what moves the fleet's virtual clock, or nil on the real clock.
func (f *Fleet) Stepper() *Stepper { return f.stepper }

// lock and unlock do nothing on the real clock, where s is nil.
func (s *Stepper) lock() {
	if s != nil {
		s.mutex.Lock()
	}
}

func (s *Stepper) unlock() {
	if s != nil {
		s.mutex.Unlock()
	}
}

// Flush finishes the robots' work at the present instant. It calls answer, which may
// give them inputs, and tells network of new addresses. It reports whether a host
// could notice anything since the last call, and when the robots or links are next due.
func (s *Stepper) Flush(answer func(), network Network) (sent bool, due time.Duration) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	now := s.pool.Now()
	for answer(); s.pool.NextDue() <= now; answer() {
		s.pool.MoveTo(now)
	}
	for _, port := range s.ports {
		network.AddPort(port)
	}
	if s.peer.IsValid() {
		network.AddPeer(s.peer)
		s.loop.NoteSent() // the peer counts only from the next time that hosts run
	}
	s.ports, s.peer = nil, netip.AddrPort{}
	return s.loop.TakeSent(), min(s.pool.NextDue(), s.loop.NextDue())
}

// Polled says what robots received from their hosts in one Poll.
type Polled struct {
	Bytes int
	// HasMode is set if there was a CMD_MODE, and BytesAfterMode then counts the frames after the last.
	HasMode        bool
	BytesAfterMode int
}

// Poll gives the robots all that hosts have done.
func (s *Stepper) Poll() Polled {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.polled = Polled{}
	s.loop.Poll()
	return s.polled
}

// MoveTo moves the clock, to no later than the due time that Flush gave.
func (s *Stepper) MoveTo(now time.Duration) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.loop.SetTime(now)
	s.pool.MoveTo(now)
}

// NextChange returns when the first robot's values can next change by themselves.
func (s *Stepper) NextChange() time.Duration {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	robot := s.watches[0].robot
	return min(robot.NextDue(), robot.NextStep())
}

// Unread counts the bytes that hosts have written since the last Poll.
func (s *Stepper) Unread() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.loop.Unread()
}
