// Package mqttclient gives a robot its own MQTT 3.1.1 connection to a broker.
// It is thin enough for fleets: one goroutine a connection, one write a flush
// and no allocation a message.
package mqttclient

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/mqttclient/attempts"
)

// Link is a dialling transport.Link.
type Link struct {
	target   *Target
	clientID string
	robot    transport.Robot
	attempts attempts.Series
	active   atomic.Pointer[session] // where Send goes
	dropped  atomic.Uint64

	connectTimeout time.Duration // from dialling to SUBACK
	pingInterval   time.Duration
	lastEnded      time.Time // of the last session; only attempts touch it
}

// New returns a closed link. clientID must be unique on the broker, which
// otherwise disconnects the client that had it.
func New(target *Target, clientID string) *Link {
	return &Link{target: target, clientID: clientID, connectTimeout: 10 * time.Second, pingInterval: 5 * time.Second}
}

// Start names the robot to call. Nothing is dialled before Open.
func (l *Link) Start(robot transport.Robot) { l.robot = robot }

// Open makes one attempt to connect and subscribe, and ends any earlier one.
// Its Down has a nil cause only after Hangup or Close: MQTT 3.1.1 gives a broker
// no orderly way to end a session.
func (l *Link) Open(robotID string) {
	l.Hangup()
	l.attempts.Begin(func(ctx context.Context) { l.attempt(ctx, robotID) })
}

// Send queues a frame as one message on the robot's up topic.
func (l *Link) Send(frame []byte) {
	if s := l.active.Load(); s != nil && !s.up.Publish(s.conn, frame) {
		l.dropped.Add(1)
	}
}

// Flush writes the queued messages together.
func (l *Link) Flush() {
	if s := l.active.Load(); s != nil {
		s.conn.Flush()
	}
}

// Hangup abandons a dial, or ends the session with DISCONNECT.
func (l *Link) Hangup() {
	l.attempts.Cancel()
	if s := l.active.Swap(nil); s != nil {
		s.conn.Interrupt()
	}
}

// Dropped counts frames lost because the broker did not read them.
func (l *Link) Dropped() uint64 { return l.dropped.Load() }

// Close hangs up and waits, for up to a second if the broker has stalled. To
// overlap those waits in a fleet, call Hangup on every link first.
func (l *Link) Close() error {
	l.attempts.Close(l.Hangup)
	return nil
}

func (l *Link) attempt(ctx context.Context, robotID string) {
	s, err := l.connectInGoroutine(ctx, robotID)
	if err != nil {
		l.down(ctx, cannotConnect, err)
		return
	}
	// Hangup cancels before it looks for a session, so one of us sees the other.
	l.active.Store(s)
	if ctx.Err() == nil {
		l.robot.Up(l.target.URL())
		err = s.receive(l.robot.Received)
	}
	l.active.Store(nil)
	orderly := ctx.Err() != nil
	l.down(ctx, lostConnection, err)
	s.close(orderly)
	l.lastEnded = time.Now()
}

// connectInGoroutine connects on a goroutine of its own. Dialling and TLS grow a
// stack, which the long-lived reader would otherwise keep.
func (l *Link) connectInGoroutine(ctx context.Context, robotID string) (s *session, err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		s, err = l.connect(ctx, robotID)
	}()
	<-done
	return s, err
}

// down ends an attempt. An error after Hangup is not reported to the robot.
func (l *Link) down(ctx context.Context, what string, err error) {
	if ctx.Err() != nil {
		l.robot.Down(nil)
		return
	}
	l.robot.Down(l.failure(what, err))
}

// These begin the cause of a Down.
const (
	cannotConnect  = "cannot connect to"
	lostConnection = "lost the connection to"
)

func (l *Link) failure(what string, err error) error {
	return fmt.Errorf("%s %s: %w", what, l.target, Explain(err))
}
