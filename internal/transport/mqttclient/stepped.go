package mqttclient

import (
	"bytes"
	"errors"
	"io"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/mqttclient/mqttwire"
	"github.com/isaac-tools/isaac-sim/internal/transport/outbox"
	"github.com/isaac-tools/isaac-sim/internal/transport/stepped"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// steppedLink is a Link whose attempts are run by a task, on virtual time.
type steppedLink struct {
	*Link
	loop    *stepped.Loop
	task    *stepped.Task
	attempt *steppedAttempt // nil while the link is closed
	hungUp  int             // attempts that Hangup has ended, which are owed a Down
}

// stage is what an attempt waits for.
type stage int

const (
	dialling stage = iota
	loggingIn
	subscribing
	receiving
)

// steppedAttempt is one attempt, from Open to Down.
type steppedAttempt struct {
	robotID string
	stage   stage
	due     time.Time // the end of the time to connect, and then the next ping

	dial    *stepped.Dial   // held until the subscription is confirmed
	socket  *stepped.Socket // nil until it has connected
	session *session        // nil while dialling
	input   mqttwire.Buffer
	packet  bytes.Reader // the one that the session reads
}

// NewStepped is like New, for a link that loop drives on virtual time.
func NewStepped(loop *stepped.Loop, target *Target, clientID string) transport.Link {
	l := &steppedLink{Link: New(target, clientID), loop: loop}
	l.task = loop.NewTask(l.step)
	return l
}

func (l *steppedLink) Open(robotID string) {
	l.Hangup()
	l.attempt = &steppedAttempt{robotID: robotID}
	l.task.Wake()
}

func (l *steppedLink) Hangup() {
	if l.attempt != nil {
		l.end(true)
		l.hungUp++
		l.task.Wake()
	}
}

func (l *steppedLink) Close() error {
	l.loop.Closing(func() {
		l.Hangup()
		l.task.Stop()
	})
	return nil
}

// end frees all that the attempt holds.
func (l *steppedLink) end(orderly bool) {
	a := l.attempt
	l.attempt = nil
	l.active.Store(nil)
	l.task.WakeAt(time.Time{})
	if a.dial != nil {
		a.dial.End()
	}
	if a.stage == receiving {
		a.session.close(orderly)
		l.lastEnded = l.loop.Now()
	} else if a.socket != nil {
		a.socket.Close()
	}
}

func (l *steppedLink) step() {
	for ; l.hungUp > 0; l.hungUp-- {
		l.robot.Down(nil)
	}
	a := l.attempt
	if a == nil {
		return
	}
	var wakeAt time.Time
	var err error
	if a.stage == dialling {
		wakeAt, err = l.connect(a)
	} else {
		err = l.receive(a)
	}
	if l.attempt != a {
		return // the robot has hung up
	}
	if err == nil && !a.due.IsZero() && !l.loop.Now().Before(a.due) {
		err = l.timeOut(a)
	}
	if err == nil {
		l.task.WakeAt(stepped.Earliest(wakeAt, a.due))
		return
	}
	l.end(false)
	switch a.stage {
	case receiving:
		l.robot.Down(l.failure(lostConnection, err))
	case loggingIn:
		l.robot.Down(l.failure(cannotConnect, l.target.ExplainLogIn(err)))
	default:
		l.robot.Down(l.failure(cannotConnect, err))
	}
}

func (l *steppedLink) timeOut(a *steppedAttempt) error {
	if a.stage != receiving {
		return l.noAnswer()
	}
	a.due = l.loop.Now().Add(l.pingInterval)
	return a.session.ping()
}

// connect goes as far as it can towards sending CONNECT. It returns when to try again, or zero.
func (l *steppedLink) connect(a *steppedAttempt) (retryAt time.Time, err error) {
	now := l.loop.Now()
	if start := l.lastEnded.Add(sessionGap); now.Before(start) {
		return start, nil
	}
	if a.dial == nil {
		a.dial = l.loop.Dial(l.target.addr, maxDials, l.task)
	}
	if !a.dial.HasTurn() {
		return time.Time{}, nil
	}
	if a.due.IsZero() {
		a.due = now.Add(l.connectTimeout)
	}
	if a.socket == nil {
		if a.socket, retryAt, err = a.dial.Connect(); a.socket == nil {
			return retryAt, err
		}
		a.socket.SetWriteBuffer(queueBytes) // as in newSession
	}
	if l.target.tls != nil {
		done, err := a.socket.Handshake(l.target.tls)
		if !done {
			return time.Time{}, nil
		}
		if err := l.target.noteHandshake(err); err != nil {
			return time.Time{}, err
		}
	}
	a.stage, a.session = loggingIn, &session{
		conn:         outbox.NewStepped(a.socket, queueBytes),
		input:        mqttwire.NewReader(&a.packet, readBytes),
		up:           mqttwire.NewTopic(protocol.UpTopic(a.robotID)),
		pingInterval: l.pingInterval,
	}
	return time.Time{}, mqttwire.SendControl(a.session.conn, l.connectRequest())
}

// receive handles every whole packet that has come, unless the robot hangs up first.
func (l *steppedLink) receive(a *steppedAttempt) error {
	data, readErr := a.session.conn.Receive()
	if len(data) > 0 {
		a.session.unansweredPings = 0
		a.input.Add(data)
	}
	for l.attempt == a {
		packet, _ := a.input.Next()
		if packet == nil {
			break
		}
		a.packet.Reset(packet)
		if err := l.handle(a); errors.Is(err, io.EOF) {
			return mqttwire.ErrMalformed // it is shorter than its fields
		} else if err != nil {
			return err
		}
	}
	return readErr
}

func (l *steppedLink) handle(a *steppedAttempt) error {
	topic := func() string { return protocol.DownTopic(a.robotID) }
	switch a.stage {
	case loggingIn:
		answer, err := nextAnswer[*packets.ConnackPacket](a.session)
		if answer == nil {
			return err
		}
		if err := l.checkLogIn(answer); err != nil {
			return err
		}
		a.stage = subscribing
		return mqttwire.SendControl(a.session.conn, subscribeRequest(topic()))
	case subscribing:
		answer, err := nextAnswer[*packets.SubackPacket](a.session)
		if answer == nil {
			return err
		}
		if err := checkSubscription(answer, topic()); err != nil {
			return err
		}
		a.dial.End()
		a.stage, a.dial, a.due = receiving, nil, l.loop.Now().Add(l.pingInterval)
		l.active.Store(a.session)
		l.robot.Up(l.target.URL())
		return nil
	default:
		return a.session.receiveOne(l.robot.Received)
	}
}
