// Package mqtttest plays a robot's host in tests, with paho's full client.
package mqtttest

import (
	"bytes"
	"log/slog"
	"testing"
	"time"

	paho "github.com/eclipse/paho.mqtt.golang"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// Host is a connected client that keeps the messages it receives.
type Host struct {
	Client   paho.Client
	t        testing.TB
	messages chan paho.Message
}

// Connect joins the broker at url until the test ends. Each of adjust may change
// the client's options.
func Connect(t testing.TB, url string, adjust ...func(*paho.ClientOptions)) *Host {
	t.Helper()
	h := &Host{t: t, messages: make(chan paho.Message, 1<<12)}
	options := paho.NewClientOptions().AddBroker(url).SetProtocolVersion(4).SetAutoReconnect(false).
		SetLogger(slog.New(slog.DiscardHandler)).
		SetDefaultPublishHandler(func(_ paho.Client, message paho.Message) { h.messages <- message })
	for _, change := range adjust {
		change(options)
	}
	h.Client = paho.NewClient(options)
	h.Finish(h.Client.Connect())
	t.Cleanup(func() { h.Client.Disconnect(1000) })
	return h
}

// Finish waits for an operation of the client to succeed.
func (h *Host) Finish(token paho.Token) {
	h.t.Helper()
	if !token.WaitTimeout(transporttest.Patience) || token.Error() != nil {
		h.t.Fatalf("the host's request did not succeed (error %v)", token.Error())
	}
}

// Subscribe subscribes at QoS 1, so that a message above QoS 0 would show.
func (h *Host) Subscribe(filter string) {
	h.t.Helper()
	h.Finish(h.Client.Subscribe(filter, 1, nil))
}

// Publish sends a message at QoS 0.
func (h *Host) Publish(topic string, payload []byte) {
	h.t.Helper()
	h.Finish(h.Client.Publish(topic, 0, false, payload))
}

// Expect checks that the next messages are these, at QoS 0 and not retained.
func (h *Host) Expect(topic string, payloads ...[]byte) {
	h.t.Helper()
	for _, want := range payloads {
		select {
		case got := <-h.messages:
			if got.Topic() != topic || !bytes.Equal(got.Payload(), want) || got.Qos() != 0 || got.Retained() {
				h.t.Fatalf("got %.32q on %s (QoS %d, retained %v), want %.32q on %s",
					got.Payload(), got.Topic(), got.Qos(), got.Retained(), want, topic)
			}
		case <-time.After(transporttest.Patience):
			h.t.Fatalf("gave up waiting for %.32q on %s", want, topic)
		}
	}
}
