package device

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/protocol"
)

const (
	// helloWait is long enough to hear a board that is repeating HELLO, and its slowest sensors.
	helloWait = protocol.HelloInterval + 300*time.Millisecond
	// answerLimit is how long a board has to confirm a command.
	answerLimit = 5 * time.Second
	// earlyAnswerLimit is the same before HELLO_ACK, when it need not.
	earlyAnswerLimit = 300 * time.Millisecond
	// retryAfter outlasts a partial frame that a scenario may have left in the board.
	retryAfter = protocol.PartialFrameTimeout + 100*time.Millisecond
	// lastStamp keeps our PINGs apart from the built-in host's, and within any layout.
	lastStamp = 127
)

var errSilent = errors.New("the board does not answer PING")

// Open connects, and listens to learn whether the board's frames fit the profile
// and whether it awaits HELLO_ACK.
// The board is in use until ctx ends; call Close even then.
func Open(ctx context.Context, options Options) (*Board, error) {
	line, err := options.Connection.Dial(ctx)
	if err != nil {
		return nil, err
	}
	b := &Board{
		Options: options, ctx: ctx, line: line,
		guard: guard{profile: options.Profile}, monitor: newMonitor(options.Profile, options.Body),
	}
	if err := b.listen(); err != nil {
		line.Close()
		return nil, err
	}
	return b, nil
}

// listen sends nothing to a board that speaks by itself, since under a wrong
// profile any frame could be a command.
func (b *Board) listen() error {
	if err := b.awaitFirstFrame(); err != nil {
		return err
	}
	if err := b.observe(); err != nil {
		return err
	}
	b.streamsAwaited = b.monitor.pendingHello == nil
	return b.line.CheckAlone()
}

// observe lets the monitor see all that arrives within helloWait, and discards it.
func (b *Board) observe() error {
	for end := b.line.Now() + helloWait; b.line.Now() < end; {
		if _, err := b.next(end); err != nil {
			return err
		}
	}
	return nil
}

func (b *Board) awaitFirstFrame() error {
	for end, wait := b.line.Now()+b.Timeout, helloWait; b.line.Now() < end; wait = retryAfter {
		frame, err := b.next(min(b.line.Now()+wait, end))
		// A board with no sensors, once acknowledged, speaks only when spoken to.
		if frame == nil && err == nil && b.line.CanSend() {
			err = b.sendOwn(&protocol.Ping{})
		}
		if err != nil || frame != nil && frame.Intact() {
			return err
		}
	}
	return fmt.Errorf("no frame came from the board in %v (%d bytes did)", b.Timeout, b.bytesHeard)
}

// Begin implements scenario.Device. It leaves a usable board stopped and idle,
// unless the board has yet to show its streams.
func (b *Board) Begin(atBoot bool) error {
	pendingHello := b.monitor.pendingHello
	if err := b.prepare(atBoot); err != nil {
		return err
	}
	if atBoot {
		b.inbox = slices.Insert(b.inbox, 0, pendingHello)
	}
	b.begun, b.received = true, b.line.Now()
	return nil
}

func (b *Board) prepare(atBoot bool) error {
	switch reason := b.monitor.whyUnusable(); {
	case reason != "": // the checks that remain take no time, so Close stops the board soon
		return scenario.Skip(reason)
	case atBoot && b.monitor.pendingHello == nil:
		return scenario.Skip("the board sends no HELLO, as after HELLO_ACK; reset it, and run this check first")
	case atBoot && b.awaitsStreams():
		b.inbox = nil
		return nil
	case !atBoot:
		if err := b.acknowledge(); err != nil {
			return err
		}
	}
	err := b.stopAndIdle()
	if errors.Is(err, errSilent) {
		b.monitor.fellSilent, err = !atBoot, nil
	}
	if reason := b.monitor.whyUnusable(); reason != "" {
		return scenario.Skip(reason)
	}
	return err
}

// acknowledge answers a HELLO that waits. A board may stream only after that,
// so it is then observed before it gets any command.
func (b *Board) acknowledge() error {
	if b.monitor.pendingHello != nil {
		if err := b.sendOwn(&protocol.HelloAck{ProtoVer: protocol.Version}); err != nil {
			return err
		}
	}
	if !b.awaitsStreams() {
		return nil
	}
	b.streamsAwaited = true
	return b.observe()
}

// awaitsStreams is true while streams that would show a wrong profile may be yet to
// come, and nothing has been sent that calls for a stop.
func (b *Board) awaitsStreams() bool {
	return !b.streamsAwaited && b.monitor.missesStream() && !b.mayMove
}

// Close leaves a board that was used stopped and idle, and fails if the board
// should confirm that and does not. An unusable board is sent nothing, unless a
// scenario may have left it moving.
func (b *Board) Close() error {
	defer b.line.Close()
	if !b.mayMove && (!b.begun || b.awaitsStreams() || b.monitor.whyUnusable() != "") {
		return nil
	}
	b.ctx = context.WithoutCancel(b.ctx)
	if err := b.stopAndIdle(); err != nil && (b.mayMove || b.isAnswering()) {
		return fmt.Errorf("the board may not be stopped and idle: %w", err)
	}
	return nil
}

// isAnswering is false of a board that is unusable, or need not yet answer PING.
func (b *Board) isAnswering() bool {
	return b.monitor.whyUnusable() == "" && b.monitor.pendingHello == nil
}

// stopAndIdle stops the board and makes it idle. Both are tried, and the first error is returned.
func (b *Board) stopAndIdle() error {
	err := cmp.Or(b.confirm(&protocol.CmdStop{}), b.confirm(&protocol.CmdMode{Mode: protocol.ModeIdle}))
	b.mayMove = b.mayMove && err != nil
	return err
}

// confirm sends a command and a PING until a PONG shows that both arrived. All
// that the board sent before that is discarded.
func (b *Board) confirm(command protocol.Message) error {
	limit := answerLimit
	if !b.isAnswering() {
		limit = earlyAnswerLimit
	}
	for end := b.line.Now() + limit; b.line.Now() < end; {
		ping := &protocol.Ping{TimeMs: 1 + uint32(b.seq)%lastStamp}
		if err := cmp.Or(b.sendOwn(command), b.sendOwn(ping)); err != nil {
			return err
		}
		if confirmed, err := b.awaitPong(ping.TimeMs); confirmed || err != nil {
			return err
		}
		if b.monitor.refusesPing() {
			break
		}
	}
	return errSilent
}

// awaitPong reports false after a NACK, which may be for the command. That PONG
// echoes t_ms is only assumed, so from a board that never has, any will do.
func (b *Board) awaitPong(stamp uint32) (confirmed bool, err error) {
	parser, damaged := b.Profile.NewParser(), false
	for end := b.line.Now() + retryAfter; b.line.Now() < end; {
		frame, err := b.next(end)
		if frame == nil {
			return confirmed && !damaged, err
		}
		switch m, _ := parser.Accept(frame, protocol.ToHost); m := m.(type) {
		case *protocol.Nack:
			damaged = true
		case *protocol.Pong:
			if m.TimeMs == stamp {
				return !damaged, nil
			}
			confirmed = !b.monitor.echoes
		}
	}
	return confirmed && !damaged, nil
}

// Mismatches says where the board has so far disagreed with the wire profile
// or the body, each with the entry to look at.
func (b *Board) Mismatches() []string { return b.monitor.mismatches() }
