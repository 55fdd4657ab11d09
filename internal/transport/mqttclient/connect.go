package mqttclient

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/isaac-tools/isaac-sim/internal/transport/mqttclient/mqttwire"
	"github.com/isaac-tools/isaac-sim/protocol"
)

const (
	protocolLevel    = 4 // MQTT 3.1.1
	keepaliveSeconds = 30
	// sessionGap separates two sessions under one client id. Without it mochi
	// can clear up the old session late, and take the new subscription with it.
	sessionGap = 20 * time.Millisecond
)

// connect returns a session that is logged in and subscribed.
func (l *Link) connect(ctx context.Context, robotID string) (*session, error) {
	time.Sleep(time.Until(l.lastEnded.Add(sessionGap)))
	select {
	case l.target.dials <- struct{}{}:
		defer func() { <-l.target.dials }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}

	deadline := time.Now().Add(l.connectTimeout)
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	s, err := l.establish(ctx, robotID)
	if err != nil && !time.Now().Before(deadline) {
		return nil, l.noAnswer()
	}
	return s, err
}

func (l *Link) noAnswer() error { return fmt.Errorf("no answer within %v", l.connectTimeout) }

func (l *Link) establish(ctx context.Context, robotID string) (*session, error) {
	socket, err := l.target.Dial(ctx)
	if err != nil {
		return nil, err
	}
	s := newSession(socket, protocol.UpTopic(robotID), l.pingInterval)
	stop := context.AfterFunc(ctx, s.conn.Abort)
	if err = l.logIn(s); err == nil {
		err = subscribe(s, protocol.DownTopic(robotID))
	}
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		s.close(false)
		return nil, err
	}
	return s, nil
}

// Dial connects to the broker directly, whatever proxy the environment names.
func (t *Target) Dial(ctx context.Context) (net.Conn, error) {
	dialer := &net.Dialer{KeepAlive: -1} // MQTT has its own
	if t.tls == nil {
		return dialer.DialContext(ctx, "tcp", t.addr)
	}
	socket, err := (&tls.Dialer{NetDialer: dialer, Config: t.tls}).DialContext(ctx, "tcp", t.addr)
	return socket, t.noteHandshake(err)
}

// noteHandshake records a TLS handshake that succeeded, or rewords the error of one that failed.
func (t *Target) noteHandshake(err error) error {
	if errors.As(err, new(tls.RecordHeaderError)) {
		return errors.New("the broker did not answer the TLS handshake; if this is its plain port, start the URL with tcp://")
	} else if err != nil {
		return t.ExplainLogIn(err)
	}
	t.hasAnswered.Store(true)
	return nil
}

func (l *Link) logIn(s *session) error {
	answer, err := exchange[*packets.ConnackPacket](s, l.connectRequest())
	if err != nil {
		return l.target.ExplainLogIn(err)
	}
	return l.checkLogIn(answer)
}

func (l *Link) connectRequest() *packets.ConnectPacket {
	request := packets.NewControlPacket(packets.Connect).(*packets.ConnectPacket)
	request.ProtocolName, request.ProtocolVersion = "MQTT", protocolLevel
	request.ClientIdentifier, request.CleanSession = l.clientID, true
	request.Keepalive = keepaliveSeconds
	request.Username, request.Password = l.target.Username, []byte(l.target.Password)
	request.PasswordFlag = l.target.Password != ""
	request.UsernameFlag = l.target.Username != "" || request.PasswordFlag
	return request
}

func (l *Link) checkLogIn(answer *packets.ConnackPacket) error {
	l.target.hasAnswered.Store(true)
	return refusal(answer.ReturnCode, l.connectRequest())
}

func subscribe(s *session, topic string) error {
	answer, err := exchange[*packets.SubackPacket](s, subscribeRequest(topic))
	if err != nil {
		return err
	}
	return checkSubscription(answer, topic)
}

func subscribeRequest(topic string) *packets.SubscribePacket {
	request := packets.NewControlPacket(packets.Subscribe).(*packets.SubscribePacket)
	request.MessageID, request.Topics, request.Qoss = 1, []string{topic}, []byte{0}
	return request
}

func checkSubscription(answer *packets.SubackPacket, topic string) error {
	if len(answer.ReturnCodes) != 1 || answer.ReturnCodes[0] > 2 {
		return fmt.Errorf("the broker refused the subscription to %s; check its access rules", topic)
	}
	return nil
}

// reply is a packet that answers a request of the handshake.
type reply interface {
	*packets.ConnackPacket | *packets.SubackPacket
}

// exchange sends a request and reads its answer.
func exchange[Answer reply](s *session, request packets.ControlPacket) (answer Answer, err error) {
	err = mqttwire.SendControl(s.conn, request)
	for answer == nil && err == nil {
		answer, err = nextAnswer[Answer](s)
	}
	return answer, err
}

// nextAnswer reads one packet, and returns nil for a message. Messages may overtake
// a SUBACK; they come before Up, so they are discarded.
func nextAnswer[Answer reply](s *session) (Answer, error) {
	packet, _, err := s.input.Next(func([]byte) {})
	if packet == nil {
		return nil, err
	}
	answer, ok := packet.(Answer)
	if !ok {
		return nil, mqttwire.ErrMalformed
	}
	return answer, nil
}
