package boards

import (
	"fmt"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// fromHost handles a frame from the host or, on a secondary, from the primary.
// Assumed: a reply goes on the link that the request came in on.
func (b *Board) fromHost(p *port, frame protocol.Frame) {
	m, answer := b.parser.Accept(frame, protocol.ToBoard)
	switch m := m.(type) {
	case nil:
		b.answer(p, answer)
	case *protocol.HelloAck:
		b.onHelloAck(p, m)
	case *protocol.Ping:
		b.feedSafetyTimer()
		b.pong.TimeMs = m.TimeMs
		b.send(p, &b.pong)
		b.forwardPing(p, m)
	case *protocol.Pong:
	case *protocol.CmdActuator:
		b.onActuator(p, m)
	case *protocol.CmdStop:
		b.stopActuators()
		b.forward(p, m)
	case *protocol.CmdMode:
		b.onMode(p, m)
	case *protocol.Nack:
		// Section 2.10 allows a retransmission; assumed: a board makes none.
		b.note(NackReceived, p.index, "NACK received for frame #%d", m.Seq)
	case *protocol.Err:
		b.note(ErrReceived, p.index, "ERR %d %s received: %q", m.Code, b.Profile.Errors.Name(m.Code), m.Text)
	default:
		b.refuse(p, protocol.CodeUnsupported, "%s is not supported", m.Type())
	}
}

// refuse answers with an ERR, named as in Profile.Errors.
func (b *Board) refuse(p *port, code, format string, args ...any) {
	b.answer(p, b.Profile.Refusal(code, fmt.Sprintf(format, args...)))
}

// answer sends a NACK or an ERR, and notes it. m may be nil.
func (b *Board) answer(p *port, m protocol.Message) {
	if m == nil || !b.send(p, m) {
		return
	}
	switch m := m.(type) {
	case *protocol.Nack:
		b.note(NackSent, p.index, "NACK sent: frame #%d failed its CRC", m.Seq)
	case *protocol.Err:
		name, kind := b.Profile.Errors.Name(m.Code), Refused
		switch name {
		case protocol.CodeBadType:
			kind = UnknownType
		case protocol.CodeBadLength:
			kind = Malformed
		}
		b.note(kind, p.index, "ERR %d %s sent: %s", m.Code, name, m.Text)
	}
}
