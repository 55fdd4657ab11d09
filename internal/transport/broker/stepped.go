package broker

import (
	"cmp"
	"slices"
	"time"

	mochi "github.com/mochi-mqtt/server/v2"

	"github.com/isaac-tools/isaac-sim/internal/transport/stepped"
)

// stepper runs a broker on virtual time. mochi's own loop of timers is never started, so
// there are no $SYS topics, and steppedHooks lets sessions and messages expire.
type stepper struct {
	*stepped.Listener
	broker *Broker
	loop   *stepped.Loop

	peers     []*steppedPeer // in the order in which they connected
	peerCount int
	queued    []*steppedPeer // those for which mochi may have queued messages
	inbound   []inbound      // messages that wait to be given to robots
	links     map[*steppedLink]struct{}
	awaiting  map[*steppedLink]struct{} // links that wait for a subscriber
	timers    map[timerKey]*stepped.Task
	// generation is the broker's, as of when the awaiting links were last woken.
	generation uint64
}

// inbound is a message for a robot, in the session that up belongs to.
type inbound struct {
	link    *steppedLink
	up      *route
	payload []byte
}

// StartStepped is like Start, for a broker that loop drives on virtual time. It has no
// $SYS topics, and the members of a shared subscription take turns.
func StartStepped(loop *stepped.Loop, addr string) (*Broker, error) {
	if err := checkQueueField(); err != nil {
		return nil, err
	}
	listener, err := loop.Listen(addr)
	if err != nil {
		return nil, err
	}
	s := &stepper{
		Listener: listener, loop: loop,
		links: map[*steppedLink]struct{}{}, awaiting: map[*steppedLink]struct{}{}, timers: map[timerKey]*stepped.Task{},
	}
	if s.broker, err = newBroker(&steppedHooks{stepper: s, turns: map[string]int{}}); err != nil {
		listener.Close()
		return nil, err
	}
	s.broker.server, s.broker.stepper = s, s
	s.broker.mochi.Options.Capabilities.MaximumMessageExpiryInterval = 0 // it would be counted in real time
	listener.Serve(s.accept)
	return s.broker, nil
}

// Close disconnects every client, and has the next Poll end the robots' sessions.
func (s *stepper) Close() {
	s.loop.Closing(func() {
		s.Listener.Close()
		for len(s.peers) > 0 {
			s.peers[0].end(errStopped)
			s.writeQueued()
		}
		s.inbound = nil
		for _, timer := range s.timers {
			timer.Stop()
		}
		for link := range s.links {
			link.task.Wake()
		}
	})
}

// writeQueued moves the messages that mochi has queued to their clients' outboxes.
func (s *stepper) writeQueued() {
	for _, p := range s.queued {
		p.writeQueued()
	}
	s.queued = s.queued[:0]
}

// settle carries out all that follows from a call into mochi. It calls robots, so it belongs in Poll.
func (s *stepper) settle() {
	s.writeQueued()
	// mochi goes through the robots on one topic in the order of a map.
	slices.SortStableFunc(s.inbound, func(a, b inbound) int { return cmp.Compare(a.link.id, b.link.id) })
	for _, message := range s.inbound {
		message.link.deliver(message.up, message.payload)
	}
	s.inbound = s.inbound[:0]
	if generation := s.broker.generation.Load(); generation != s.generation {
		s.generation = generation
		for link := range s.awaiting {
			link.task.Wake()
		}
	}
}

// timerKey names one of the timers that stand in for mochi's.
type timerKey struct {
	event byte   // the hook that set it, such as mochi.OnWill
	name  string // a client id or a topic
}

// after calls act in some seconds, unless the key is cancelled or used again first.
func (s *stepper) after(key timerKey, seconds int64, act func()) {
	s.cancel(key)
	s.timers[key] = s.loop.NewTask(func() {
		s.cancel(key)
		act()
		s.settle()
	})
	s.timers[key].WakeAt(s.loop.Now().Add(time.Duration(seconds) * time.Second))
}

func (s *stepper) cancel(key timerKey) {
	if timer := s.timers[key]; timer != nil {
		timer.Stop()
		delete(s.timers, key)
	}
}

// resume cancels what was to follow a client's absence.
func (s *stepper) resume(clientID string) {
	s.cancel(timerKey{mochi.OnWill, clientID})
	s.cancel(timerKey{mochi.OnDisconnect, clientID})
}
