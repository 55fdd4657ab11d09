//go:build linux

package main

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/live/mqttsink"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// pingSlots is how many groups a fleet's pings are spread over.
const pingSlots = 50

// sink counts messages, and is just enough of a host to keep a fleet driving.
type sink struct {
	*mqttsink.Sink
	start    time.Time
	warnings atomic.Int64
	stop     chan struct{}

	mutex      sync.Mutex
	greeted    []*mqttsink.Session
	roundTrips []time.Duration
}

func startSink() (s *sink, err error) {
	s = &sink{start: time.Now(), stop: make(chan struct{})}
	if s.Sink, err = mqttsink.Listen("127.0.0.1:0", s.serve); err == nil {
		go s.ping()
	}
	return s, err
}

func (s *sink) close() {
	close(s.stop)
	s.Close()
}

func publish(session *mqttsink.Session, m protocol.Message) {
	frame, _ := protocol.DefaultProfile().Append(nil, 0, m)
	session.Publish(frame)
}

// micros is the sink's clock. PONG echoes it, whatever its unit.
func (s *sink) micros() uint32 { return uint32(time.Since(s.start).Microseconds()) }

func (s *sink) serve(session *mqttsink.Session) func([]byte) {
	profile := protocol.DefaultProfile()
	parser, greeted := profile.NewParser(), false
	return func(frame []byte) {
		switch t, _ := profile.Type(protocol.Frame(frame).ID()); {
		case t == protocol.TypeLog:
			s.warnings.Add(1)
		case t == protocol.TypePong:
			pong, _ := parser.Parse(frame)
			s.mutex.Lock()
			s.roundTrips = append(s.roundTrips, time.Duration(s.micros()-pong.(*protocol.Pong).TimeMs)*time.Microsecond)
			s.mutex.Unlock()
		case t == protocol.TypeHello && !greeted:
			greeted = true
			publish(session, &protocol.HelloAck{ProtoVer: protocol.Version})
			publish(session, &protocol.CmdMode{Mode: protocol.ModeTeleop})
			publish(session, &protocol.CmdActuator{Entries: []protocol.Entry{{Index: 0, Value: 400}, {Index: 1, Value: 800}}})
			s.mutex.Lock()
			s.greeted = append(s.greeted, session)
			s.mutex.Unlock()
		}
	}
}

func (s *sink) sessions() []*mqttsink.Session {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.greeted
}

// ping sends each robot a PING every 250 ms.
func (s *sink) ping() {
	for slot := 0; ; slot++ {
		select {
		case <-s.stop:
			return
		case <-time.After(time.Until(s.start.Add(time.Duration(slot) * protocol.PingInterval / pingSlots))):
		}
		sessions := s.sessions()
		for i := slot % pingSlots; i < len(sessions); i += pingSlots {
			publish(sessions[i], &protocol.Ping{TimeMs: s.micros()})
		}
	}
}

func (s *sink) takeRoundTrips() (taken []time.Duration) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	taken, s.roundTrips = s.roundTrips, nil
	return taken
}

func (s *sink) awaitGreeted(robots int) error {
	for deadline := time.Now().Add(time.Minute); len(s.sessions()) < robots; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			return fmt.Errorf("only %d of %d robots said HELLO", len(s.sessions()), robots)
		}
	}
	return nil
}

// awaitQuiet returns once messages have stopped coming.
func (s *sink) awaitQuiet() {
	for count := uint64(0); count != s.Messages(); time.Sleep(200 * time.Millisecond) {
		count = s.Messages()
	}
}
