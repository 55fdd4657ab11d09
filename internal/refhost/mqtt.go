package refhost

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net"
	"net/url"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/isaac-tools/isaac-sim/internal/transport/mqttclient"
	"github.com/isaac-tools/isaac-sim/protocol"
)

const (
	keepAlive   = 10 * time.Second
	brokerRetry = 500 * time.Millisecond
	// goodbyeMs is how long the last messages get to leave.
	goodbyeMs           = 250
	subscriptionRefused = 0x80
)

// MQTT reaches the robot with an id on a broker, or with "+" every robot there.
func MQTT(target *mqttclient.Target, robotID string) Connection {
	return Connection{target.String(), brokerRetry, func(ctx context.Context, connected func(), deliver func(Delivery)) error {
		lost := make(chan error, 1)
		// paho's own dialler would follow ALL_PROXY, which the robots do not.
		dial := func(*url.URL, mqtt.ClientOptions) (net.Conn, error) {
			dialling, cancel := context.WithTimeout(ctx, dialTimeout)
			defer cancel()
			return target.Dial(dialling)
		}
		client := mqtt.NewClient(mqtt.NewClientOptions().
			AddBroker(target.URL()).SetCustomOpenConnectionFn(dial).
			SetUsername(target.Username).SetPassword(target.Password).
			SetClientID("isaachost" + rand.Text()[:10]).SetProtocolVersion(4).
			SetKeepAlive(keepAlive).SetConnectTimeout(dialTimeout).SetWriteTimeout(dialTimeout).
			SetAutoReconnect(false).SetConnectionLostHandler(func(_ mqtt.Client, err error) { lost <- err }).
			// By default paho formats debug lines only to discard them.
			SetLogger(slog.New(slog.DiscardHandler)))
		if err := await(ctx, client.Connect()); err != nil {
			return mqttclient.Explain(target.ExplainLogIn(err))
		}
		defer client.Disconnect(goodbyeMs)
		subscribing, cancel := context.WithTimeoutCause(ctx, dialTimeout, errors.New("the broker did not answer the subscription"))
		defer cancel()
		subscription := client.Subscribe(protocol.UpTopic(robotID), 0, func(_ mqtt.Client, message mqtt.Message) {
			robot := protocol.RobotOfTopic(message.Topic())
			deliver(Delivery{robot, message.Payload(), func(frames []byte) {
				// paho keeps the slice.
				for frame := range protocol.Frames(bytes.Clone(frames)) {
					client.Publish(protocol.DownTopic(robot), 0, false, []byte(frame))
				}
			}})
		})
		if err := await(subscribing, subscription); err != nil {
			return err
		}
		if subscription.(*mqtt.SubscribeToken).Result()[protocol.UpTopic(robotID)] == subscriptionRefused {
			return errors.New("the broker refused the subscription to " + protocol.UpTopic(robotID))
		}
		connected()
		select {
		case err := <-lost:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}}
}

func await(ctx context.Context, token mqtt.Token) error {
	select {
	case <-token.Done():
		return token.Error()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
