// Package host is the reference host's side of one link, as a state machine
// with no I/O. It does what the protocol text requires of a host, and keeps
// what it has seen of the robot.
package host

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

const never = time.Duration(math.MaxInt64)

// These errors say why Send refused a message.
var (
	ErrLinkDown   = errors.New("the link is down")
	ErrWrongBody  = errors.New("the board was built for another body file, so teleop is refused")
	ErrNewerBoard = errors.New("the board speaks a newer protocol version")
)

// Config configures New. The zero value is ready to use.
type Config struct {
	Profile *protocol.Profile
	// BodyHash, if set, must be the hash in HELLO for teleop to be allowed.
	BodyHash *[32]byte
	// OnFrame sees every frame, received or sent. m is nil for one that could
	// not be read. It must neither keep its arguments nor call the host.
	OnFrame func(at time.Duration, direction protocol.Direction, frame protocol.Frame, m protocol.Message)
}

// Host is the host's end of one link. It is not safe for concurrent use.
type Host struct {
	Seen
	config  Config
	decoder protocol.Decoder
	parser  *protocol.Parser

	now     time.Duration
	up      bool
	seq     byte
	pingDue time.Duration
	output  []byte
	ping    protocol.Ping
	pong    protocol.Pong

	refusals      int
	refusalsSince time.Duration
}

// New returns a host whose link is down.
func New(config Config) *Host {
	config.Profile = cmp.Or(config.Profile, protocol.DefaultProfile())
	return &Host{config: config, parser: config.Profile.NewParser(), pingDue: never}
}

// LinkUp starts a session. Pings begin without waiting for HELLO, since a board
// on MQTT that another host has answered sends none.
func (h *Host) LinkUp(at time.Duration) {
	h.now, h.up, h.pingDue = at, true, at+protocol.PingInterval
	h.decoder.Reset()
	h.Hello = nil
}

// LinkDown ends the session.
func (h *Host) LinkDown(at time.Duration) {
	h.now, h.up, h.pingDue, h.output = at, false, never, h.output[:0]
}

// NextDue is when Advance next has work to do.
func (h *Host) NextDue() time.Duration { return h.pingDue }

// Advance moves the clock to the time to, and sends a PING if one is due
// (section 3.1).
func (h *Host) Advance(to time.Duration) {
	h.now = max(h.now, to)
	if h.now < h.pingDue {
		return
	}
	h.pingDue += protocol.PingInterval
	if h.pingDue <= h.now {
		h.pingDue = h.now + protocol.PingInterval
	}
	if !h.boardIsNewer() {
		h.ping.TimeMs = h.timeMs()
		h.answer(&h.ping)
	}
}

func (h *Host) timeMs() uint32 { return uint32(h.now / time.Millisecond) }

func (h *Host) boardIsNewer() bool { return h.Hello != nil && h.Hello.ProtoVer > protocol.Version }

// WrongBody reports whether the board's HELLO has a hash other than the expected one.
func (h *Host) WrongBody() bool {
	return h.Hello != nil && h.config.BodyHash != nil && h.Hello.BodyHash != *h.config.BodyHash
}

// Input handles bytes from the board.
func (h *Host) Input(at time.Duration, data []byte) {
	h.now = max(h.now, at)
	h.decoder.Arrived(h.now)
	for frame, rest := h.decoder.Next(data); frame != nil; frame, rest = h.decoder.Next(rest) {
		m, answer := h.parser.Accept(frame, protocol.ToHost)
		if h.config.OnFrame != nil {
			h.config.OnFrame(h.now, protocol.ToHost, frame, m)
		}
		h.add(m)
		switch m := m.(type) {
		case *protocol.Hello:
			answer = h.answerToHello(m)
		case *protocol.Ping:
			h.pong.TimeMs = m.TimeMs
			answer = &h.pong
		}
		if answer != nil && (m != nil || h.mayRefuse()) {
			h.answer(answer)
		}
	}
}

// maxRefusals bounds the NACKs and ERRs of one second. Without a bound, two
// ends that disagree on the id of ERR would answer each other for ever.
const maxRefusals = 200

func (h *Host) mayRefuse() bool {
	if h.now-h.refusalsSince >= time.Second {
		h.refusalsSince, h.refusals = h.now, 0
	}
	h.refusals++
	return h.refusals <= maxRefusals
}

// answerToHello follows sections 2.1 and 6.
func (h *Host) answerToHello(hello *protocol.Hello) protocol.Message {
	if h.boardIsNewer() {
		return h.config.Profile.Refusal(protocol.CodeUnsupported, fmt.Sprintf("proto_ver %d is not supported", hello.ProtoVer))
	}
	return &protocol.HelloAck{ProtoVer: protocol.Version, HostTimeMs: h.timeMs()}
}

// answer sends one of the host's own messages. That can only fail for a type
// that the profile has removed, which is then never sent.
func (h *Host) answer(m protocol.Message) { _ = h.write(m) }

// Send queues a message for the board.
func (h *Host) Send(m protocol.Message) error {
	mode, isMode := m.(*protocol.CmdMode)
	switch {
	case !h.up:
		return ErrLinkDown
	case h.boardIsNewer():
		return ErrNewerBoard
	case h.WrongBody() && (isMode && mode.Mode == protocol.ModeTeleop || protocol.TypeOf(m) == protocol.TypeCmdActuator):
		return ErrWrongBody
	}
	return h.write(m)
}

func (h *Host) write(m protocol.Message) (err error) {
	start := len(h.output)
	if h.output, err = h.config.Profile.Append(h.output, h.seq, m); err != nil {
		return fmt.Errorf("%s: %w", protocol.TypeOf(m), err)
	}
	h.seq++
	if h.config.OnFrame != nil {
		h.config.OnFrame(h.now, protocol.ToBoard, h.output[start:], m)
	}
	return nil
}

// Seq is the number of the next frame.
func (h *Host) Seq() byte { return h.seq }

// SendRaw queues any bytes, right or wrong, which count as one frame.
func (h *Host) SendRaw(data []byte) {
	h.output = append(h.output, data...)
	h.seq++
}

// TakeOutput returns the frames to send, back to back; protocol.Frames splits
// them for MQTT. They are valid until the next call of any other method.
func (h *Host) TakeOutput() []byte {
	output := h.output
	h.output = h.output[:0]
	return output
}
