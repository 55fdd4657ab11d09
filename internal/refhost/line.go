package refhost

import (
	"bytes"
	"context"
	"fmt"
)

// lineBacklog is how many deliveries wait before the connection is left unread.
const lineBacklog = 4096

// Line is a connection with no host on it: it sends only what it is given.
type Line struct {
	// Deliveries is never closed.
	Deliveries <-chan Delivery
	hangUp     context.CancelFunc
	ended      chan struct{}
	endedBy    error // to be read once ended is closed
}

// Dial makes the connection, and makes it again whenever it is lost, as a port
// is when its board resets.
func (c Connection) Dial(ctx context.Context) (*Line, error) { return c.dial(ctx, true) }

func (c Connection) dial(ctx context.Context, redial bool) (*Line, error) {
	deliveries, up := make(chan Delivery, lineBacklog), make(chan struct{})
	// It outlives ctx, to carry the last commands.
	open, hangUp := context.WithCancel(context.Background())
	line := &Line{Deliveries: deliveries, hangUp: hangUp, ended: make(chan struct{})}
	everUp := false
	connected := func() {
		if !everUp {
			everUp = true
			close(up)
		}
	}
	deliver := func(d Delivery) {
		d.Data = bytes.Clone(d.Data)
		select {
		case deliveries <- d:
		case <-open.Done():
		}
	}
	go func() {
		defer close(line.ended)
		c.repeat(open, connected, deliver, func(err error) bool {
			line.endedBy = err
			return redial && everUp
		})
	}()
	var err error
	select {
	case <-up:
	case <-line.ended:
		if !everUp {
			err = line.endedBy
		}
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
