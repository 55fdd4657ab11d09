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
		return nil, fmt.Errorf("no answer within %v", l.connectTimeout)
	}
	return s, err
}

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
	if errors.As(err, new(tls.RecordHeaderError)) {
		return nil, errors.New("the broker did not answer the TLS handshake; if this is its plain port, start the URL with tcp://")
	} else if err != nil {
		return nil, t.ExplainLogIn(err)
	}
	t.hasAnswered.Store(true)
	return socket, nil
}

func (l *Link) logIn(s *session) error {
	request := packets.NewControlPacket(packets.Connect).(*packets.ConnectPacket)
	request.ProtocolName, request.ProtocolVersion = "MQTT", protocolLevel
	request.ClientIdentifier, request.CleanSession = l.clientID, true
	request.Keepalive = keepaliveSeconds
	request.Username, request.Password = l.target.Username, []byte(l.target.Password)
	request.PasswordFlag = l.target.Password != ""
	request.UsernameFlag = l.target.Username != "" || request.PasswordFlag

	answer, err := exchange[*packets.ConnackPacket](s, request)
	if err != nil {
		return l.target.ExplainLogIn(err)
	}
	l.target.hasAnswered.Store(true)
	return refusal(answer.ReturnCode, request)
}

func subscribe(s *session, topic string) error {
	request := packets.NewControlPacket(packets.Subscribe).(*packets.SubscribePacket)
	request.MessageID, request.Topics, request.Qoss = 1, []string{topic}, []byte{0}
	answer, err := exchange[*packets.SubackPacket](s, request)
	if err != nil {
		return err
	}
	if len(answer.ReturnCodes) != 1 || answer.ReturnCodes[0] > 2 {
		return fmt.Errorf("the broker refused the subscription to %s; check its access rules", topic)
	}
	return nil
}

// exchange sends a request and reads its answer. Messages may overtake a SUBACK;
// they come before Up, so they are discarded.
func exchange[Answer packets.ControlPacket](s *session, request packets.ControlPacket) (answer Answer, err error) {
	if err := mqttwire.SendControl(s.conn, request); err != nil {
		return answer, err
	}
	var packet packets.ControlPacket
	for packet == nil {
		if packet, _, err = s.input.Next(func([]byte) {}); err != nil {
			return answer, err
		}
	}
	answer, ok := packet.(Answer)
	if !ok {
		return answer, mqttwire.ErrMalformed
	}
	return answer, nil
}
