package broker

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	mochi "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/packets"

	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/mqttclient/attempts"
	"github.com/isaac-tools/isaac-sim/protocol"
)

var errStopped = errors.New("the built-in broker has stopped")

// link attaches a robot to the broker in memory.
type link struct {
	broker   *Broker
	id       int // tells the subscriptions of robots on one topic apart
	robot    transport.Robot
	attempts attempts.Series
	active   atomic.Pointer[route] // where Send goes
	// awaitsSubscriber is true while sessions must wait for a subscriber.
	awaitsSubscriber atomic.Bool
	// calls is held for each call to the robot, since messages arrive on their
	// publishers' goroutines. No method of transport.Link takes it.
	calls sync.Mutex
}

// NewLink returns a closed, dialling link for one robot. Its Dropped is always
// zero: messages are lost in a subscriber's queue, which Broker.Dropped counts.
func (b *Broker) NewLink() transport.Link { return b.newLink(false) }

// NewWaitingLink is like NewLink, for a host that is still starting. Its first
// session begins only once a client has subscribed to its up topic, so that no
// HELLO is lost.
func (b *Broker) NewWaitingLink() transport.Link { return b.newLink(true) }

func (b *Broker) newLink(awaitsSubscriber bool) transport.Link {
	l := &link{broker: b, id: int(b.linkCount.Add(1))}
	l.awaitsSubscriber.Store(awaitsSubscriber)
	if b.stepper != nil {
		return b.stepper.newLink(l)
	}
	return l
}

func (l *link) Start(robot transport.Robot) { l.robot = robot }

func (l *link) Open(robotID string) {
	l.Hangup()
	l.attempts.Begin(func(ctx context.Context) {
		cause := l.attach(ctx, robotID)
		l.calls.Lock()
		defer l.calls.Unlock()
		l.robot.Down(cause)
	})
}

func (l *link) Send(frame []byte) {
	if up := l.active.Load(); up != nil {
		up.publish(frame)
	}
}

// Flush has nothing left to do: writes are gathered for each subscriber, across
// all robots.
func (*link) Flush() {}

func (l *link) Hangup() {
	l.attempts.Cancel()
	l.active.Store(nil)
}

func (*link) Dropped() uint64 { return 0 }

func (l *link) Close() error {
	l.attempts.Close(l.Hangup)
	return nil
}

// attach runs one session, and returns the cause for its Down.
func (l *link) attach(ctx context.Context, robotID string) error {
	up, downTopic, err := l.subscribe(robotID, func(up *route, payload []byte) {
		l.calls.Lock()
		defer l.calls.Unlock()
		l.deliver(up, payload)
	})
	if err != nil {
		return err
	}
	defer l.unsubscribe(downTopic)

	if !l.awaitsSubscriber.Load() || up.awaitSubscriber(ctx) {
		l.awaitsSubscriber.Store(false)
		l.begin(ctx, up, downTopic)
	}
	select {
	case <-ctx.Done():
		return nil
	case <-l.broker.stopped:
		return errStopped
	}
}

// subscribe has receive called for each message to the robot, until unsubscribe.
func (l *link) subscribe(robotID string, receive func(up *route, payload []byte)) (*route, string, error) {
	if l.broker.isStopped() {
		return nil, "", errStopped
	}
	if strings.ContainsAny(robotID, "+#") {
		return nil, "", fmt.Errorf("the robot id %q holds an MQTT wildcard", robotID)
	}
	up, downTopic := newRoute(l.broker, protocol.UpTopic(robotID)), protocol.DownTopic(robotID)
	err := l.broker.mochi.Subscribe(downTopic, l.id, func(_ *mochi.Client, _ packets.Subscription, message packets.Packet) {
		receive(up, message.Payload)
	})
	if err != nil {
		return nil, "", fmt.Errorf("cannot subscribe to %s: %w", downTopic, err)
	}
	return up, downTopic, nil
}

func (l *link) unsubscribe(downTopic string) {
	l.active.Store(nil)
	_ = l.broker.mochi.Unsubscribe(downTopic, l.id) // fails only where Subscribe does
}

// begin brings the session up, unless it was hung up meanwhile.
func (l *link) begin(ctx context.Context, up *route, downTopic string) {
	l.calls.Lock()
	defer l.calls.Unlock()
	// Hangup cancels before it clears the route, so one of us sees the other.
	l.active.Store(up)
	if ctx.Err() != nil {
		l.active.Store(nil)
		return
	}
	l.robot.Up(l.broker.URL())
	// Subscribe offered any retained message too early, before Up.
	for _, retained := range l.broker.mochi.Topics.Messages(downTopic) {
		l.deliver(up, retained.Payload)
	}
}

// deliver passes on a message if up's session is still the active one. The
// caller holds calls.
func (l *link) deliver(up *route, payload []byte) {
	if len(payload) > 0 && l.active.Load() == up {
		l.robot.Received(payload)
	}
}
