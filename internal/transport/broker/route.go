package broker

import (
	"context"
	"sync/atomic"

	mochi "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/packets"

	"github.com/isaac-tools/isaac-sim/internal/transport/mqttclient/mqttwire"
)

const mqtt5 = 5

// route publishes on one robot's up topic.
//
// mochi's inline Publish searches the topic tree and copies the packet for every
// message: with it, `bench broker -robots 300` takes four times the CPU a message.
// A route remembers mochi's answer until a subscription changes, and queues
// messages for those subscribers itself. Whatever needs more than a plain QoS 0
// PUBLISH is left to the inline client.
type route struct {
	broker     *Broker
	topic      string
	generation uint64
	deliveries []delivery
	inline     bool
}

type delivery struct {
	peer  *peer
	topic mqttwire.Topic
}

func newRoute(b *Broker, topic string) *route {
	r := &route{broker: b, topic: topic}
	r.resolve()
	return r
}

func (r *route) publish(payload []byte) {
	if r.generation != r.broker.generation.Load() {
		r.resolve()
	}
	server := r.broker.mochi
	if r.inline {
		_ = server.Publish(r.topic, payload, false, 0) // fails only for a wildcard, which Open refuses
		if r.broker.stepper != nil {
			r.broker.stepper.writeQueued()
		}
		return
	}
	for _, to := range r.deliveries {
		to.peer.afterPublish(to.topic.Publish(to.peer.out, payload))
	}
	// The counters behind the $SYS topics.
	atomic.AddInt64(&server.Info.MessagesReceived, 1)
	atomic.AddInt64(&server.Info.MessagesSent, int64(len(r.deliveries)))
}

// awaitSubscriber returns true once some client would get what r publishes,
// and false if ctx or the broker ends first.
func (r *route) awaitSubscriber(ctx context.Context) bool {
	for {
		r.broker.mu.Lock()
		changed := r.broker.changed
		r.broker.mu.Unlock()
		if r.hasSubscriber() {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		case <-r.broker.stopped:
			return false
		}
	}
}

// hasSubscriber reports whether some client would get what r publishes.
func (r *route) hasSubscriber() bool {
	r.resolve()
	return r.inline || len(r.deliveries) > 0
}

func (r *route) resolve() {
	r.generation = r.broker.generation.Load() // first, so that a change during the search is not missed
	subscribers := r.broker.mochi.Topics.Subscribers(r.topic)
	r.deliveries, r.inline = nil, len(subscribers.Shared) > 0
	for clientID, subscription := range subscribers.Subscriptions {
		client, connected := r.broker.connectedClient(clientID)
		if !connected {
			continue
		}
		encode := mqttwire.NewTopic
		if client.Properties.ProtocolVersion == mqtt5 {
			encode = mqttwire.NewTopicV5
			r.inline = r.inline || usesProperties(client, subscription)
		}
		r.deliveries = append(r.deliveries, delivery{peer: client.Net.Conn.(*peer), topic: encode(r.topic)})
	}
}

// usesProperties reports whether an MQTT 5 subscriber has asked for anything
// that affects the messages sent to it.
func usesProperties(client *mochi.Client, subscription packets.Subscription) bool {
	for _, identifier := range subscription.Identifiers {
		if identifier > 0 {
			return true
		}
	}
	return client.Properties.Props.MaximumPacketSize > 0
}
