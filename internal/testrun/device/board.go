// Package device is a real board as scenarios see it. It keeps them from moving
// the board or changing what it has stored, unless that is allowed, and notes
// where the board's frames and the wire profile disagree.
package device

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/refhost"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/scenarios"
)

// Options describe a board.
type Options struct {
	Connection refhost.Connection
	Profile    *protocol.Profile
	Body       *bodies.Body
	// Allowed lists keys of scenarios.Allowances.
	Allowed []string
	// Timeout is how long the board has to send its first frame.
	Timeout time.Duration
}

// Board implements scenarios.Device. It is not safe for concurrent use.
type Board struct {
	Options
	ctx     context.Context
	line    *refhost.Line
	guard   guard
	witness *witness

	robots []string // heard on the line; the first is the board
	reply  func(data []byte)

	opened, received time.Time // the latter is when Receive last returned
	decoder          protocol.Decoder
	inbox            []protocol.Frame
	bytesHeard       int

	seq byte
	// begun is set once a scenario has been given the board, and streamsAwaited
	// once the board has had time to stream since it was acknowledged.
	begun, streamsAwaited bool
	// mayMove is set from a frame that needs the motion allowance until the board confirms that it is at rest.
	mayMove bool
}

// Send implements scenarios.Device. It sends nothing once the board is known to be unusable.
func (b *Board) Send(data []byte) error {
	if reason := b.witness.whyUnusable(); reason != "" {
		return scenarios.Skip(reason)
	}
	return b.write(data)
}

// write passes bytes through the guard. Every byte that the board gets passes here.
func (b *Board) write(data []byte) error {
	if b.isOnMQTT() && !isWholeFrames(data) {
		return scenarios.Skip("it sends bytes that are no whole frame, which an MQTT message must be")
	}
	err := b.guard.admit(data, func(what, allowance string) string {
		reason := b.refusal(what, allowance)
		b.mayMove = b.mayMove || reason == "" && allowance == scenarios.Motion
		return reason
	})
	if err != nil {
		return err
	}
	b.witness.sent(time.Since(b.opened), data)
	b.reply(data)
	return nil
}

// refusal says why something that needs an allowance may not be done, or is "".
func (b *Board) refusal(what, allowance string) string {
	switch {
	case !slices.Contains(b.Allowed, allowance):
		return scenarios.NotAllowed(what, allowance)
	case b.Mismatches() != nil:
		// An index could stand for another part, and CMD_STOP might not be understood.
		return fmt.Sprintf("%s %s, which is not risked while there is a mismatch; see the diagnosis", what, scenarios.Allowances[allowance])
	}
	return ""
}

func (b *Board) isOnMQTT() bool { return len(b.robots) > 0 && b.robots[0] != "" }

func isWholeFrames(data []byte) bool {
	for len(data) > 0 {
		size, ok := protocol.FrameSize(data)
		if !ok || size > len(data) {
			return false
		}
		data = data[size:]
	}
	return true
}

// Receive implements scenarios.Device.
func (b *Board) Receive(limit time.Duration) (frame protocol.Frame, passed time.Duration, err error) {
	frame, err = b.next(b.received.Add(limit))
	passed, b.received = time.Since(b.received), time.Now()
	return frame, passed, err
}

// next returns the board's next frame, or nil at the deadline. One that has
// come already is returned even after that.
func (b *Board) next(deadline time.Time) (protocol.Frame, error) {
	timer := time.NewTimer(time.Until(deadline))
	defer timer.Stop()
	for waiting := len(b.line.Deliveries); len(b.inbox) == 0 && waiting > 0; waiting-- {
		b.take(<-b.line.Deliveries)
	}
	for len(b.inbox) == 0 && b.ctx.Err() == nil {
		select {
		case delivery := <-b.line.Deliveries:
			b.take(delivery)
		case <-b.ctx.Done():
		case <-timer.C:
			return nil, nil
		}
	}
	if b.ctx.Err() != nil {
		return nil, scenarios.ErrStopped
	}
	frame := b.inbox[0]
	b.inbox = b.inbox[1:]
	return frame, nil
}

func (b *Board) take(delivery refhost.Delivery) {
	if !slices.Contains(b.robots, delivery.Robot) {
		b.robots = append(b.robots, delivery.Robot)
	}
	if delivery.Robot != b.robots[0] {
		return
	}
	b.reply, b.bytesHeard = delivery.Reply, b.bytesHeard+len(delivery.Data)
	b.decoder.Arrived(time.Since(b.opened))
	for frame, rest := b.decoder.Next(delivery.Data); frame != nil; frame, rest = b.decoder.Next(rest) {
		frame = slices.Clone(frame)
		b.witness.heard(frame)
		b.inbox = append(b.inbox, frame)
	}
}

// sendOwn sends a message that is no scenario's. A board that a scenario may have
// set moving gets it even if it is unusable, since it must be stopped.
func (b *Board) sendOwn(m protocol.Message) error {
	frame, err := b.Profile.Append(nil, b.seq, m)
	if err != nil {
		return fmt.Errorf("%s: %w", protocol.TypeOf(m), err)
	}
	b.seq++
	if b.mayMove {
		return b.write(frame)
	}
	return b.Send(frame)
}
