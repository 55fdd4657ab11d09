package boards

import (
	"fmt"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// fromHost handles a frame from the host or, on a secondary, from the primary.
// Assumed: a reply goes on the link that the request came in on.
func (b *Board) fromHost(p *port, frame protocol.Frame) {
	m, answer := b.parser.Accept(frame, protocol.ToBoard)
	// What a board does not serve is refused whatever its payload.
	if t, known := b.Profile.Type(frame.ID()); known && t.Travels(protocol.ToBoard) {
		if code, why := b.refusalOf(p, t); code != "" && frame.Intact() {
			b.refuse(p, code, "%s: %s", t, why)
			return
		}
	}
	switch m := m.(type) {
	case nil:
		b.answer(p, answer)
	case *protocol.CmdDisplay:
		b.onDisplay(p, m)
	case *protocol.CmdAudioPlay:
		b.onAudioChunk(p, m)
	case *protocol.CalGet:
		b.onCalGet(p)
	case *protocol.CalSet:
		b.onCalSet(p, m)
	case *protocol.SkillLoad:
		b.onSkillChunk(p, m)
	case *protocol.PairChallenge:
		b.onChallenge(p, m)
	case *protocol.Provision:
		b.provision(p, decodeConfig(m.CBOR))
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
	}
}

// refusalOf returns the ERR for a host-to-board type that this board does not
// serve on a port, or "" if it does (sections 2.3, 2.9, 3.3 and 6).
func (b *Board) refusalOf(p *port, t protocol.Type) (code, why string) {
	unless := func(supported bool, why string) (string, string) {
		if supported {
			return "", ""
		}
		return protocol.CodeUnsupported, why
	}
	const notOnBLE = "BLE is for provisioning and pairing only"
	switch t {
	case protocol.TypeCmdActuator, protocol.TypeCmdStop, protocol.TypeCmdMode:
		return unless(!p.setupOnly, notOnBLE)
	case protocol.TypeCmdDisplay:
		return unless(b.spec.HasRole(bodies.Display), "this board has no display")
	case protocol.TypeCmdAudioPlay:
		if p.setupOnly {
			return unless(false, notOnBLE)
		}
		return unless(b.spec.HasRole(bodies.Speaker), "this board has no speaker")
	case protocol.TypeCalGet, protocol.TypeCalSet, protocol.TypeSkillLoad:
		if p.setupOnly {
			return unless(t == protocol.TypeCalSet, notOnBLE)
		}
		return unless(b.isPrimary(), "only the primary board stores anything")
	case protocol.TypePairChallenge, protocol.TypeProvision:
		if !b.features.SetupMessages {
			return protocol.CodeBadType, "revision 1.0 has no such type"
		} else if t == protocol.TypeProvision {
			return unless(b.features.Network, "this board has no network to configure")
		}
		return unless(b.features.Identity, "this board has no identity")
	}
	return "", ""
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
