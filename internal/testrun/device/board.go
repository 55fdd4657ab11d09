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
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/refhost"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Options configures Open.
type Options struct {
	Connection refhost.Connection
	Profile    *protocol.Profile
	Body       *bodies.Body
	// Allowed lists keys of scenario.Allowances.
	Allowed []string
	// Timeout is how long the board has to send its first frame.
	Timeout time.Duration
}

// Board implements scenario.Device. It is not safe for concurrent use.
type Board struct {
	Options
	ctx     context.Context
	line    *refhost.Line
	guard   guard
	monitor *monitor

	received   time.Duration // when Receive last returned, on the line's clock
	decoder    protocol.Decoder
	inbox      []protocol.Frame
	bytesHeard int

	seq byte
	// begun is set once a scenario has been given the board, and streamsAwaited
	// once the board has had time to stream since it was acknowledged.
	begun, streamsAwaited bool
	// mayMove is set from a frame that needs the motion allowance until the board confirms that it is at rest.
	mayMove bool
}

// Send implements scenario.Device. It sends nothing once the board is known to be unusable.
func (b *Board) Send(data []byte) error {
	if reason := b.monitor.whyUnusable(); reason != "" {
		return scenario.Skip(reason)
	}
	return b.write(data)
}

// write passes bytes through the guard. Every byte that the board gets passes here.
func (b *Board) write(data []byte) error {
	if b.line.OnMQTT() && !isWholeFrames(data) {
		return scenario.Skip("it sends bytes that are no whole frame, which an MQTT message must be")
	}
	err := b.guard.admit(data, func(what, allowance string) string {
		reason := b.refusal(what, allowance)
		b.mayMove = b.mayMove || reason == "" && allowance == scenario.Motion
		return reason
	})
	if err != nil {
		return err
	}
	b.monitor.sent(b.line.Now(), data)
	b.line.Send(data)
	return nil
}

// refusal says why something that needs an allowance may not be done, or is "".
func (b *Board) refusal(what, allowance string) string {
	switch {
	case !slices.Contains(b.Allowed, allowance):
		return fmt.Sprintf("%s %s; pass --allow %s", what, scenario.Allowances[allowance], allowance)
	case b.Mismatches() != nil:
		// An index could stand for another part, and CMD_STOP might not be understood.
		return fmt.Sprintf("%s %s, which is not risked while there is a mismatch; see the diagnosis", what, scenario.Allowances[allowance])
	}
	return ""
}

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

// Receive implements scenario.Device.
func (b *Board) Receive(limit time.Duration) (frame protocol.Frame, passed time.Duration, err error) {
	before := b.received
	frame, err = b.next(before + limit)
	b.received = b.line.Now()
	return frame, b.received - before, err
}

// next returns the board's next frame, or nil at the deadline. A frame that has
// already arrived is returned even after the deadline.
func (b *Board) next(deadline time.Duration) (frame protocol.Frame, _ error) {
	poll := func(time.Duration) (time.Duration, bool) { return deadline, len(b.inbox) > 0 }
	if err := b.line.Serve(b.ctx, deadline, refhost.Handler{Receive: b.decode, Poll: poll}); err != nil || b.ctx.Err() != nil {
		return nil, scenario.ErrStopped
	}
	if len(b.inbox) > 0 {
		frame, b.inbox = b.inbox[0], b.inbox[1:]
	}
	return frame, nil
}

func (b *Board) decode(delivery refhost.Delivery) {
	b.bytesHeard += len(delivery.Data)
	b.decoder.Arrived(b.line.Now())
	for frame, rest := b.decoder.Next(delivery.Data); frame != nil; frame, rest = b.decoder.Next(rest) {
		frame = slices.Clone(frame)
		b.monitor.heard(frame)
		b.inbox = append(b.inbox, frame)
	}
}

// sendOwn sends a message of our own, not a scenario's. A board that a scenario may have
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
