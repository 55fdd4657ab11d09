package broker

import (
	"io"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest/mqtttest"
)

// Packets for the client id "h", whose session outlasts its connection, and for group at QoS 1.
const (
	group            = "$share/g/isaac/#"
	connectKept      = "\x10\x0d\x00\x04MQTT\x04\x00\x00\x00\x00\x01h"
	connectKept1sV5  = "\x10\x13\x00\x04MQTT\x05\x00\x00\x00\x05\x11\x00\x00\x00\x01\x00\x01h"
	subscribeGroup   = "\x82\x15\x00\x01\x00\x10" + group + "\x01"
	subscribeGroupV5 = "\x82\x16\x00\x01\x00\x00\x10" + group + "\x01"
)

// visit leaves a session behind on the broker.
func visit(t *testing.T, b *Broker, requests ...string) {
	conn := join(t, b, requests...)
	transporttest.Must(io.WriteString(conn, disconnect))(t)
	transporttest.Must(io.ReadAll(conn))(t)
}

func TestAConnectedMemberGetsTheShareOfAnAbsentOne(t *testing.T) {
	t.Parallel()
	b := start(t)
	robot := attach(t, b, "0x1")
	visit(t, b, connectKept, subscribeGroup)
	host := mqtttest.Connect(t, b.URL())
	host.Subscribe(group)
	frames := transporttest.Frames(100)
	robot.Send(frames...)
	host.Expect(upTopic, frames...)
	if b.Dropped() != 0 {
		t.Errorf("%d were dropped", b.Dropped())
	}
}

func TestWhatAGroupOfAbsentMembersMissesIsCountedOrKept(t *testing.T) {
	t.Parallel()
	b := start(t)
	robot := attach(t, b, "0x1")
	visit(t, b, connectKept, subscribeGroup)
	robot.Send(transporttest.Frames(100)...)
	other := mqtttest.Connect(t, b.URL())
	other.Finish(other.Client.Publish("isaac/x", 1, false, "kept"))
	other.Finish(other.Client.Publish("barrier", 1, false, ""))
	if b.Dropped() != 100 {
		t.Errorf("%d were dropped, want the 100 at QoS 0", b.Dropped())
	}
	transporttest.Expect(t, join(t, b, connectKept), []byte("\x3a\x0f\x00\x07isaac/x\x00\x01kept"))
}

func TestAnExpiredSessionLeavesNoSubscription(t *testing.T) {
	t.Parallel()
	b := start(t)
	robot := attach(t, b, "0x1")
	visit(t, b, connectKept1sV5, subscribeGroupV5, subscribeV5)
	transporttest.Await(t, "the session to expire", func() bool {
		_, known := b.mochi.Clients.Get("h")
		return !known
	})
	robot.Send([]byte("for nobody"))
	if left := b.mochi.Topics.Subscribers(upTopic); len(left.Shared)+len(left.Subscriptions) > 0 || b.Dropped() != 0 {
		t.Errorf("it left %v and %v, and %d were dropped", left.Shared, left.Subscriptions, b.Dropped())
	}
}
