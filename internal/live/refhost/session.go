package refhost

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/host"
)

const (
	// replyLimit is how long a board has to answer a request.
	replyLimit = 5 * time.Second
	// censusTime is how long to listen on MQTT for a second robot.
	censusTime = 300 * time.Millisecond
	// maxResends bounds the retransmissions of one request after a NACK.
	maxResends = 3
)

var errSilence = errors.New("no answer came")

// Session is a host that does one errand with one robot, step by step. Only
// while one of its methods is running does it keep up a host's duties.
type Session struct {
	ctx     context.Context
	profile *protocol.Profile
	host    *host.Host
	start   time.Time

	arrivals   chan arrival
	ended      chan struct{} // closed with the connection, once endedBy is set
	endedBy    error
	disconnect context.CancelFunc
	robot      arrival // its first
	heard      map[string]bool
	inbox      []protocol.Message

	request    protocol.Message // the last, and its seq
	requestSeq byte
	resends    int
}

// Open connects, and waits until it has heard a robot. On MQTT it fails if it
// hears several, since an errand must not land on whichever spoke first.
func Open(ctx context.Context, connection Connection, profile *protocol.Profile) (*Session, error) {
	s := &Session{ctx: ctx, profile: profile, start: time.Now(), arrivals: make(chan arrival, 1024), ended: make(chan struct{}), heard: map[string]bool{}}
	s.host = host.New(host.Config{Profile: profile, OnFrame: s.keep})
	var connected context.Context
	connected, s.disconnect = context.WithCancel(context.Background())
	go func() {
		defer close(s.ended)
		s.endedBy = connection.session(connected, func() {}, func(a arrival) {
			a.data = bytes.Clone(a.data)
			select {
			case s.arrivals <- a:
			case <-connected.Done():
			}
		})
	}()
	err := s.Await(replyLimit, func(protocol.Message) bool { return true })
	if errors.Is(err, errSilence) && s.host.Unreadable == 0 {
		err = fmt.Errorf("no robot was heard within %v", replyLimit)
	} else if err == nil && s.robot.robot != "" {
		err = s.Pause(censusTime)
	}
	if ids := slices.Sorted(maps.Keys(s.heard)); err == nil && len(ids) > 1 {
		err = fmt.Errorf("%d robots are there; pick one with --robot, such as %s", len(ids), strings.Join(ids[:2], " or "))
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("%s: %w", connection.name, err)
	}
	return s, nil
}

// Close ends the connection, after what has been sent.
func (s *Session) Close() {
	s.disconnect()
	<-s.ended
}

// keep puts a copy of each message from the board in the inbox.
func (s *Session) keep(_ time.Duration, direction protocol.Direction, frame protocol.Frame, m protocol.Message) {
	if direction == protocol.ToHost && m != nil {
		m, _ = s.profile.NewParser().Parse(bytes.Clone(frame))
		s.inbox = append(s.inbox, m)
	}
}

// Send sends a request.
func (s *Session) Send(m protocol.Message) error {
	s.request, s.requestSeq = m, s.host.Seq()
	defer s.flush()
	return s.host.Send(m)
}

func (s *Session) flush() {
	if output := s.host.TakeOutput(); len(output) > 0 {
		s.robot.reply(output)
	}
}

// Pause lets time pass. An ERR meanwhile is an error.
func (s *Session) Pause(length time.Duration) error {
	if err := s.Await(length, func(protocol.Message) bool { return false }); !errors.Is(err, errSilence) {
		return err
	}
	return nil
}

// Await shows each message to wanted until that reports true, for at most
// limit. An ERR is an error.
func (s *Session) Await(limit time.Duration, wanted func(protocol.Message) bool) error {
	for deadline := time.After(limit); ; {
		for len(s.inbox) > 0 {
			m := s.inbox[0]
			s.inbox = s.inbox[1:]
			if err := s.checkComplaint(m); err != nil || wanted(m) {
				return err
			}
		}
		select {
		case <-deadline:
			if s.host.Unreadable > 0 || s.request != nil {
				return fmt.Errorf("%w within %v; the wire profile is the likely cause", errSilence, limit)
			}
			return fmt.Errorf("%w within %v", errSilence, limit)
		case <-s.ctx.Done():
			return context.Cause(s.ctx)
		case <-s.ended:
			if len(s.arrivals) == 0 { // an answer may have come just before the end
				return s.whyEnded()
			}
		case a := <-s.arrivals:
			s.receive(a)
		case <-time.After(tickInterval):
		}
		s.host.Advance(time.Since(s.start))
		s.flush()
	}
}

func (s *Session) whyEnded() error {
	if s.robot.reply == nil {
		return s.endedBy
	}
	return fmt.Errorf("the link was lost: %w", s.endedBy)
}

func (s *Session) receive(a arrival) {
	if s.heard[a.robot] = true; s.robot.reply == nil {
		s.robot = a
		s.host.LinkUp(time.Since(s.start))
	}
	if a.robot == s.robot.robot {
		s.host.Input(time.Since(s.start), a.data)
	}
}

func (s *Session) checkComplaint(m protocol.Message) error {
	switch m := m.(type) {
	case *protocol.Err:
		return fmt.Errorf("the board answered ERR %d %s: %q", m.Code, s.profile.Errors.Name(m.Code), m.Text)
	case *protocol.Nack:
		// Section 2.10: audio is not sent again.
		if s.request != nil && m.Seq == s.requestSeq && s.request.Type() != protocol.TypeCmdAudioPlay && s.resends < maxResends {
			s.resends++
			return s.Send(s.request)
		}
	}
	return nil
}

// nextOf waits for a message of type M.
func nextOf[M protocol.Message](s *Session, limit time.Duration) (found M, err error) {
	err = s.Await(limit, func(m protocol.Message) (ok bool) {
		found, ok = m.(M)
		return ok
	})
	return found, err
}

// ask sends a request, and returns the first reply of type R.
func ask[R protocol.Message](s *Session, request protocol.Message, limit time.Duration) (reply R, err error) {
	if s.resends, err = 0, s.Send(request); err == nil {
		reply, err = nextOf[R](s, limit)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", request.Type(), err)
	}
	return reply, err
}
