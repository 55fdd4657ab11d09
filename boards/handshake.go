package boards

import (
	"cmp"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// LinkUp starts a session on a port towards the host, and sends HELLO at once
// (section 2.1). The Isaac firmware sends it on all of its links.
func (b *Board) LinkUp(now time.Duration, port int) {
	b.now = now
	p := &b.upstream[port]
	p.up, p.answered = true, false
	p.decoder.Reset()
	b.sendHello(p)
	b.schedule()
}

// LinkDown ends the session on a port towards the host.
func (b *Board) LinkDown(port int) {
	p := &b.upstream[port]
	p.up, p.answered, p.helloDue = false, false, Never
	b.schedule()
}

// HostFlushed repeats HELLO at once for a host that threw its input away
// before it answered, as serial libraries do on opening a port.
func (b *Board) HostFlushed(now time.Duration, port int) {
	b.now = now
	if p := &b.upstream[port]; p.up && !p.answered {
		b.sendHello(p)
		b.schedule()
	}
}

// IsAcknowledged reports whether a host answered HELLO on this port, in its
// current session.
func (b *Board) IsAcknowledged(port int) bool { return b.ports[port].answered }

// handshakeGroup returns the ports that share p's handshake.
func (b *Board) handshakeGroup(p *port) []port {
	if b.features.SharesLinks {
		return b.upstream
	}
	return b.upstream[p.index : p.index+1]
}

func (b *Board) sendHello(p *port) {
	hello := &protocol.Hello{
		ProtoVer: *cmp.Or(b.Quirks.ProtoVer, new(protocol.Version)), BodyHash: *cmp.Or(b.Quirks.BodyHash, &b.Body.Hash),
		BoardID: b.spec.ID, FirmwareCRC: b.spec.FirmwareCRC,
		HasHardware: b.features.HardwareInHello, HardwareRev: b.spec.HardwareRev, HardwareVariant: b.spec.HardwareVariant,
	}
	if b.features.SharesLinks {
		b.sendToHosts(hello, true)
	} else {
		b.send(p, hello)
	}
	group := b.handshakeGroup(p)
	for i := range group {
		if group[i].up {
			group[i].helloDue = b.now + protocol.HelloInterval
		}
	}
}

func (b *Board) repeatHello() {
	for i := range b.upstream {
		if p := &b.upstream[i]; b.now >= p.helloDue && !p.answered {
			b.note(HelloUnanswered, i, "HELLO was not acknowledged; repeating it")
		}
	}
	for i := range b.upstream {
		if p := &b.upstream[i]; b.now >= p.helloDue {
			b.sendHello(p)
		}
	}
}

func (b *Board) onHelloAck(p *port, ack *protocol.HelloAck) {
	if ack.ProtoVer > protocol.Version {
		b.refuse(p, protocol.CodeUnsupported, "HELLO_ACK has proto_ver %d, and this board speaks %d", ack.ProtoVer, protocol.Version)
		return
	}
	group := b.handshakeGroup(p)
	for i := range group {
		group[i].helloDue = Never
	}
	if !p.answered {
		p.answered = true
		b.note(Acknowledged, p.index, "HELLO acknowledged")
	}
	b.sendWaitingLogs()
}

// sendWaitingLogs sends the LOG lines that tell of a boot. Boards boot before any
// host attaches. Assumed: the lines wait for a host on a link that carries LOG.
func (b *Board) sendWaitingLogs() {
	if !slices.ContainsFunc(b.upstream, func(p port) bool { return p.answered && !p.setupOnly }) {
		return
	}
	if !b.warned && b.Quirks.BootWarning != "" {
		b.warned = true
		b.log(protocol.LevelWarn, b.Quirks.BootWarning)
	}
	for i := range b.secondaries {
		if s := &b.secondaries[i]; s.report != "" {
			b.log(protocol.LevelInfo, s.report)
			s.report = ""
		}
	}
}
