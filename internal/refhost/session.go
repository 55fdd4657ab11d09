package refhost

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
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

	line  *Line
	robot Delivery // its first
	heard map[string]bool
	inbox []protocol.Message

	request    protocol.Message // the last, and its seq
	requestSeq byte
	resends    int
}

// Open connects, and waits until it has heard a robot. On MQTT it fails if it
// hears several, since an errand must not land on whichever spoke first.
func Open(ctx context.Context, connection Connection, profile *protocol.Profile) (*Session, error) {
	line, err := connection.dial(ctx, false)
	if err != nil {
		return nil, err
	}
	s := &Session{ctx: ctx, profile: profile, start: time.Now(), line: line, heard: map[string]bool{}}
	s.host = host.New(host.Config{Profile: profile, OnFrame: s.keep})
	err = s.Await(replyLimit, func(protocol.Message) bool { return true })
	if errors.Is(err, errSilence) && s.host.Unreadable == 0 {
		err = fmt.Errorf("no robot was heard within %v", replyLimit)
	} else if err == nil && s.robot.Robot != "" {
		err = s.Pause(censusTime)
	}
	if err = cmp.Or(err, CheckAlone(slices.Collect(maps.Keys(s.heard)))); err != nil {
		s.Close()
		return nil, fmt.Errorf("%s: %w", connection.name, err)
	}
	return s, nil
}

// Close ends the connection, after what has been sent.
func (s *Session) Close() { s.line.Close() }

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
		s.robot.Reply(output)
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
		case <-s.line.ended:
			if len(s.line.Deliveries) == 0 { // an answer may have come just before the end
				return fmt.Errorf("the link was lost: %w", s.line.endedBy)
			}
		case d := <-s.line.Deliveries:
			s.receive(d)
		case <-time.After(tickInterval):
		}
		s.host.Advance(time.Since(s.start))
		s.flush()
	}
}

func (s *Session) receive(d Delivery) {
	s.heard[d.Robot] = true
	if s.robot.Reply == nil {
		s.robot = d
		s.host.LinkUp(time.Since(s.start))
	}
	if d.Robot == s.robot.Robot {
		s.host.Input(time.Since(s.start), d.Data)
	}
}

func (s *Session) checkComplaint(m protocol.Message) error {
	switch m := m.(type) {
	case *protocol.Err:
		return fmt.Errorf("the board answered ERR %d %s: %q", m.Code, s.profile.Errors.Name(m.Code), m.Text)
	case *protocol.Nack:
		// Section 2.10: audio is not sent again.
		if s.request != nil && m.Seq == s.requestSeq && protocol.TypeOf(s.request) != protocol.TypeCmdAudioPlay && s.resends < maxResends {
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
		err = fmt.Errorf("%s: %w", protocol.TypeOf(request), err)
	}
	return reply, err
}
