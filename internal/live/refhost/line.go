package refhost

import (
	"bytes"
	"context"
	"fmt"
	"time"
)

// Delivery is bytes from one robot on a Line.
type Delivery struct {
	Robot string // its id on MQTT; "" on a byte stream
	Data  []byte // empty as a byte stream opens
	// Reply sends to that robot. On MQTT it takes only whole frames.
	Reply func(data []byte)
}

// Line is a connection with no host on it: it sends only what it is given.
type Line struct {
	Deliveries <-chan Delivery
	hangUp     context.CancelFunc
	ended      chan struct{}
}

// lineBacklog is how many deliveries wait before the connection is left unread.
const lineBacklog = 4096

// Dial makes the connection, and makes it again whenever it is lost, as a port
// is when its board resets.
func (c Connection) Dial(ctx context.Context) (*Line, error) {
	deliveries, first := make(chan Delivery, lineBacklog), make(chan error, 1)
	// It outlives ctx, to carry the last commands.
	open, hangUp := context.WithCancel(context.Background())
	line := &Line{deliveries, hangUp, make(chan struct{})}
	report := func(err error) {
		select {
		case first <- err:
		default:
		}
	}
	deliver := func(a arrival) {
		select {
		case deliveries <- Delivery{a.robot, bytes.Clone(a.data), a.reply}:
		case <-open.Done():
		}
	}
	go func() {
		defer close(line.ended)
		for open.Err() == nil {
			report(c.session(open, func() { report(nil) }, deliver))
			select {
			case <-open.Done():
			case <-time.After(c.retry):
			}
		}
	}()
	var err error
	select {
	case err = <-first:
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	if err != nil {
		line.Close()
		return nil, fmt.Errorf("%s: %w", c.name, err)
	}
	return line, nil
}

// Close ends the connection, after what has been sent.
func (l *Line) Close() {
	l.hangUp()
	<-l.ended
}
