package broker

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"testing"

	paho "github.com/eclipse/paho.mqtt.golang"
	"go.uber.org/goleak"

	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest/mqtttest"
)

const (
	upTopic   = "isaac/0x1/up"
	downTopic = "isaac/0x1/down"
)

var hello = []byte(transporttest.Hello)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func start(t testing.TB) *Broker {
	b := transporttest.Must(Start("0"))(t)
	t.Cleanup(func() {
		if err := b.Close(); err != nil {
			t.Errorf("Close: %v", err)
		}
	})
	return b
}

func attach(t testing.TB, b *Broker, robotID string) *transporttest.Robot {
	robot := transporttest.Start(t, b.NewLink())
	robot.Open(robotID)
	robot.AwaitUp(1)
	return robot
}

func TestRobotAndPahoTalk(t *testing.T) {
	for _, filter := range []string{upTopic, "isaac/+/up", "$share/hosts/isaac/+/up"} {
		t.Run(filter, func(t *testing.T) {
			b := start(t)
			host := mqtttest.Connect(t, b.URL())
			host.Subscribe(filter)
			robot := attach(t, b, "0x1")
			host.Expect(upTopic, hello)

			burst := transporttest.Frames(1000)
			robot.Send(burst...)
			host.Expect(upTopic, burst...)

			robot.OnReceived(transporttest.Echo)
			host.Publish("isaac/0x2/down", []byte("for another robot"))
			host.Publish(downTopic, burst[0])
			host.Expect(upTopic, burst[0])
		})
	}
}

func TestAWaitingLinkKeepsItsFirstHelloForASubscriber(t *testing.T) {
	for _, filter := range []string{upTopic, "isaac/#", "$share/hosts/isaac/+/up"} {
		b := start(t)
		robot := transporttest.Start(t, b.NewWaitingLink())
		robot.Open("0x1")
		robot.Hangup()
		if cause := robot.AwaitDown(1); cause != nil {
			t.Errorf("hanging up a wait: %v", cause)
		}
		robot.Open("0x1")
		host := mqtttest.Connect(t, b.URL())
		host.Subscribe("isaac/0x2/up")
		if ups, _ := robot.Counts(); ups != 0 {
			t.Fatal("a session began with nobody to hear it")
		}
		host.Subscribe(filter)
		host.Expect(upTopic, hello)

		// Later sessions do not wait.
		host.Finish(host.Client.Unsubscribe(filter))
		robot.Open("0x1")
		robot.AwaitUp(2)
	}
}

func TestMessagesFollowAHostsSubscriptions(t *testing.T) {
	b := start(t)
	robot := attach(t, b, "0x1")
	persistent := func(options *paho.ClientOptions) { options.SetClientID("host").SetCleanSession(false) }
	host := mqtttest.Connect(t, b.URL(), persistent)
	host.Subscribe("isaac/#")
	robot.Send([]byte("one"))
	host.Finish(host.Client.Unsubscribe("isaac/#"))
	robot.Send([]byte("unheard"))
	host.Subscribe(upTopic)
	robot.Send([]byte("two"))
	host.Expect(upTopic, []byte("one"), []byte("two"))

	resumed := mqtttest.Connect(t, b.URL(), persistent)
	resumed.Finish(resumed.Client.Publish("barrier", 1, false, ""))
	robot.Send([]byte("three"))
	resumed.Expect(upTopic, []byte("three"))
}

func TestRobotsShareATopicWithSeveralPublishers(t *testing.T) {
	const hosts, messages = 4, 200
	b := start(t)
	robots := []*transporttest.Robot{attach(t, b, "0x1"), attach(t, b, "0x1"), attach(t, b, "0x1")}
	for _, robot := range robots {
		robot.OnReceived(transporttest.Echo)
	}
	robots[0].Hangup()
	if cause := robots[0].AwaitDown(1); cause != nil {
		t.Errorf("Down(%v)", cause)
	}
	var publishers sync.WaitGroup
	defer publishers.Wait()
	for range hosts {
		client := mqtttest.Connect(t, b.URL()).Client
		publishers.Go(func() {
			for range messages {
				client.Publish(downTopic, 0, false, "x")
			}
		})
	}
	for _, robot := range robots[1:] {
		robot.AwaitReceived(bytes.Repeat([]byte("x"), hosts*messages))
	}
}

func TestRobotChangesItsIDFromInsideReceived(t *testing.T) {
	b := start(t)
	host := mqtttest.Connect(t, b.URL())
	host.Subscribe("isaac/+/up")
	robot := attach(t, b, "0")
	robot.OnReceived(func(link transport.Link, newID []byte) {
		link.Send([]byte("ack"))
		link.Hangup()
		link.Send([]byte("late"))
		link.Open(string(newID))
	})
	for id := range 20 {
		host.Expect(fmt.Sprintf("isaac/%d/up", id), hello)
		host.Publish(fmt.Sprintf("isaac/%d/down", id), fmt.Append(nil, id+1))
		host.Expect(fmt.Sprintf("isaac/%d/up", id), []byte("ack"))
	}
}

func TestRetainedMessageArrivesOnceAfterUp(t *testing.T) {
	b := start(t)
	host := mqtttest.Connect(t, b.URL())
	host.Finish(host.Client.Publish(downTopic, 1, true, "kept"))
	host.Finish(host.Client.Publish("barrier", 1, false, ""))
	robot := attach(t, b, "0x1")
	host.Publish(downTopic, []byte("fresh"))
	robot.AwaitReceived([]byte("keptfresh"))
}

func TestWildcardIDIsRefused(t *testing.T) {
	robot := transporttest.Start(t, start(t).NewLink())
	robot.Open("+")
	if cause := robot.AwaitDown(1); cause == nil {
		t.Error("Down(nil)")
	}
}

func TestStoppedBrokerEndsSessionsAndAttempts(t *testing.T) {
	b := start(t)
	robot := attach(t, b, "0x1")
	_ = b.Close()
	first := robot.AwaitDown(1)
	robot.Open("0x1")
	second := robot.AwaitDown(2)
	if ups, _ := robot.Counts(); ups != 1 || !errors.Is(first, errStopped) || !errors.Is(second, errStopped) {
		t.Errorf("%d Ups, then Down(%v) and Down(%v)", ups, first, second)
	}
}
