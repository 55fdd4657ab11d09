package refhost

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"
)

// lineBacklog is how many events may wait before the connection is left unread.
const lineBacklog = 4096

// event is a delivery, or a change in the state of the connection.
type event struct {
	Delivery
	up   bool
	down error // why a session or an attempt ended
}

// Line is an open Connection with a clock. Every host on the wall clock runs in
// its Serve method. A Line sends only what it is given, and is not safe for
// concurrent use.
type Line struct {
	events chan event
	start  time.Time
	timer  *time.Timer
	hangUp context.CancelFunc
	ended  chan struct{}

	redials bool
	lost    error // set once a line that does not redial is down
	// onChange, if set, is told of each connection, with nil, and of each failure.
	onChange func(down error)

	// servesAll passes on the deliveries of every robot, not only of the first.
	servesAll bool
	heard     map[string]bool // by robot id
	first     Delivery        // the latest from the first robot heard
}

// Handler is a host's part in Line.Serve.
type Handler struct {
	Receive func(Delivery)
	// Poll runs the host's timers. It is called at the start, after each delivery,
	// and at the time that it last returned. It ends Serve by reporting done.
	Poll func(now time.Duration) (due time.Duration, done bool)
}

// Dial connects to one robot: the first that is heard. The line reconnects
// whenever the connection is lost, as a serial port is when its board resets.
func (c Connection) Dial(ctx context.Context) (*Line, error) { return c.dial(ctx, true) }

func (c Connection) dial(ctx context.Context, redials bool) (*Line, error) {
	l := c.open(redials)
	var err error
	select {
	case first := <-l.events:
		err = first.down
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	if err != nil {
		l.Close()
		return nil, fmt.Errorf("%s: %w", c.name, err)
	}
	return l, nil
}

// open starts to connect in the background. Only Close ends the connection, so
// that an interrupted host can still send its last commands.
func (c Connection) open(redials bool) *Line {
	ctx, hangUp := context.WithCancel(context.Background())
	l := &Line{
		events: make(chan event, lineBacklog), start: time.Now(), timer: time.NewTimer(0),
		hangUp: hangUp, ended: make(chan struct{}), redials: redials, heard: map[string]bool{},
	}
	post := func(e event) {
		select {
		case l.events <- e:
		case <-ctx.Done():
		}
	}
	go func() {
		defer close(l.ended)
		for ctx.Err() == nil {
			connected := sync.OnceFunc(func() { post(event{up: true}) })
			post(event{down: c.session(ctx, connected, func(d Delivery) {
				connected() // a message can overtake the broker's answer to a subscription
				post(event{Delivery: d})
			})})
			if !redials {
				return
			}
			select {
			case <-ctx.Done():
			case <-time.After(c.retry):
			}
		}
	}()
	return l
}

// Now returns the time since the line was opened.
func (l *Line) Now() time.Duration { return time.Since(l.start) }

// Serve runs a host until it is done, or until the deadline. Deliveries that are
// already waiting at the deadline are still handled. Serve fails if ctx ends, or
// if a line that does not redial is lost.
func (l *Line) Serve(ctx context.Context, deadline time.Duration, h Handler) error {
	overdue := -1 // once the deadline has passed, the events still to handle
	for {
		now := l.Now()
		if overdue < 0 && now >= deadline {
			overdue = len(l.events)
		}
		switch due, done := h.Poll(now); {
		case done:
			return nil
		case l.lost != nil:
			return fmt.Errorf("the link was lost: %w", l.lost)
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case overdue == 0:
			return nil
		case len(l.events) > 0:
			overdue--
			l.handle(<-l.events, h)
		default:
			l.timer.Reset(min(due, deadline) - l.Now())
			select {
			case e := <-l.events:
				l.handle(e, h)
			case <-l.timer.C:
			case <-ctx.Done():
			}
		}
	}
}

func (l *Line) handle(e event, h Handler) {
	if e.up || e.down != nil {
		if !l.redials {
			l.lost = e.down
		}
		if l.onChange != nil {
			l.onChange(e.down)
		}
		return
	}
	l.heard[e.Robot] = true
	if !l.CanSend() || e.Robot == l.first.Robot {
		l.first = e.Delivery
	} else if !l.servesAll {
		return
	}
	h.Receive(e.Delivery)
}

// CanSend reports whether there is a robot to send to.
func (l *Line) CanSend() bool { return l.first.Reply != nil }

// Send sends to the first robot heard, once CanSend is true.
func (l *Line) Send(data []byte) { l.first.Reply(data) }

// OnMQTT reports whether that robot is on a broker, where only whole frames can be sent.
func (l *Line) OnMQTT() bool { return l.first.Robot != "" }

// CheckAlone fails if more than one robot has been heard.
func (l *Line) CheckAlone() error {
	if len(l.heard) < 2 {
		return nil
	}
	ids := slices.Sorted(maps.Keys(l.heard))
	return fmt.Errorf("%d robots are on the broker; pick one with --robot, such as %s or %s", len(ids), ids[0], ids[1])
}

// Close ends the connection, after what has been sent.
func (l *Line) Close() {
	l.hangUp()
	<-l.ended
}
