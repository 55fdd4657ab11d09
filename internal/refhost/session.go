package refhost

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/host"
)

const (
	// replyLimit is how long a board has to answer a request.
	replyLimit = 5 * time.Second
	// secondRobotWait is how long to listen on MQTT for a second robot.
	secondRobotWait = 300 * time.Millisecond
	// maxResends bounds the retransmissions of one request after a NACK.
	maxResends = 3
)

var errSilence = errors.New("no answer came")

// Session is a host that performs one operation on one robot, step by step. It
// sends pings and answers the board only while one of its methods is running.
type Session struct {
	ctx     context.Context
	profile *protocol.Profile
	host    *host.Host
	line    *Line
	linkUp  bool
	inbox   []protocol.Message

	request    protocol.Message // the latest
	requestSeq byte
	resends    int
}

// Open connects, and waits until it has heard a robot. On MQTT it fails if it
// hears several, since an operation must not go to whichever spoke first.
func Open(ctx context.Context, connection Connection, profile *protocol.Profile) (*Session, error) {
	line, err := connection.dial(ctx, false)
	if err != nil {
		return nil, err
	}
	s := &Session{ctx: ctx, profile: profile, line: line}
	s.host = host.New(host.Config{Profile: profile, OnFrame: s.keep})
	err = s.Await(replyLimit, func(protocol.Message) bool { return true })
	if errors.Is(err, errSilence) && s.host.Unreadable == 0 {
		err = fmt.Errorf("no robot was heard within %v", replyLimit)
	} else if err == nil && line.OnMQTT() {
		err = s.Pause(secondRobotWait)
	}
	if err = cmp.Or(err, line.CheckAlone()); err != nil {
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
		s.line.Send(output)
	}
}

// Pause lets time pass. It fails if the board sends ERR meanwhile.
func (s *Session) Pause(length time.Duration) error {
	if err := s.Await(length, func(protocol.Message) bool { return false }); !errors.Is(err, errSilence) {
		return err
	}
	return nil
}

// Await passes each message to wanted until that reports true, for at most
// limit. It fails if the board sends ERR.
func (s *Session) Await(limit time.Duration, wanted func(protocol.Message) bool) error {
	var refusal error
	done := false
	err := s.line.Serve(s.ctx, s.line.Now()+limit, Handler{s.receive, func(now time.Duration) (time.Duration, bool) {
		s.host.Advance(now)
		s.flush()
		for ; len(s.inbox) > 0 && !done; s.inbox = s.inbox[1:] {
			refusal = s.checkRefusal(s.inbox[0])
			done = refusal != nil || wanted(s.inbox[0])
		}
		return s.host.NextDue(), done
	}})
	switch {
	case done || err != nil:
		return cmp.Or(refusal, err)
	case s.host.Unreadable > 0 || s.request != nil:
		return fmt.Errorf("%w within %v; the wire profile is the likely cause", errSilence, limit)
	}
	return fmt.Errorf("%w within %v", errSilence, limit)
}

func (s *Session) receive(d Delivery) {
	if !s.linkUp {
		s.linkUp = true
		s.host.LinkUp(s.line.Now())
	}
	s.host.Input(s.line.Now(), d.Data)
}

// checkRefusal turns an ERR into an error, and sends the request again after its NACK.
func (s *Session) checkRefusal(m protocol.Message) error {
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
