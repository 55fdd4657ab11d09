package boards

import (
	"errors"
	"strings"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// port is the board's end of one link. Each has its own decoder, so that a
// partial frame on one never mixes with another's bytes (section 3.2).
type port struct {
	index int
	// setupOnly is true of the Isaac firmware's BLE, which is for provisioning
	// and pairing only (section 3.3).
	setupOnly bool
	up        bool
	seq       byte
	decoder   protocol.Decoder

	helloDue time.Duration
	answered bool // a host acknowledged HELLO on this link itself
}

func (b *Board) initPorts() {
	upstream := 1
	if b.isPrimary() {
		upstream = len(b.HostLinks)
		b.secondaries = make([]secondary, len(b.Body.Boards)-1)
	}
	b.ports = make([]port, upstream+len(b.secondaries))
	b.upstream = b.ports[:upstream]
	for i := range b.ports {
		b.ports[i] = port{index: i, up: i >= upstream, helloDue: Never}
		b.ports[i].setupOnly = b.features.LimitsSetupLinks && i < upstream && b.HostLinks[i].Kind().ForSetup
		if b.OnSkip != nil {
			b.ports[i].decoder.Skipped = &b.skipped
		}
	}
	for i := range b.secondaries {
		spec := &b.Body.Boards[i+1]
		held := heldCommands{values: make([]heldValue, len(spec.Actuators)), safetyDue: Never}
		b.secondaries[i] = secondary{spec: spec, port: &b.ports[upstream+i], held: held}
	}
}

// Input handles bytes that arrived on a port. Bytes for a port that is down
// are lost.
func (b *Board) Input(now time.Duration, port int, data []byte) {
	b.now = now
	p := &b.ports[port]
	if !p.up {
		return
	}
	if discarded := p.decoder.Arrived(now); discarded > 0 {
		b.showSkipped(port, true)
		b.note(PartialFrame, port, "discarded %d bytes of a frame that stayed unfinished for %v", discarded, protocol.PartialFrameTimeout)
	}
	for frame, rest := p.decoder.Next(data); frame != nil; frame, rest = p.decoder.Next(rest) {
		if b.skipped.Len() > 0 {
			b.showSkipped(port, false)
		}
		b.Outputs.Received(port, frame)
		if port < len(b.upstream) {
			b.fromHost(p, frame)
		} else {
			b.fromSecondary(&b.secondaries[port-len(b.upstream)], frame)
		}
	}
	if b.skipped.Len() > 0 {
		b.showSkipped(port, false)
	}
	b.schedule()
}

func (b *Board) showSkipped(port int, unfinished bool) {
	if b.OnSkip != nil {
		b.OnSkip(port, b.skipped.Bytes(), unfinished)
		b.skipped.Reset()
	}
}

// send writes a message on one port, if it is up.
func (b *Board) send(p *port, m protocol.Message) bool {
	if !p.up {
		return false
	}
	seq := &p.seq
	if b.features.SharesLinks && p.index < len(b.upstream) {
		seq = &b.sharedSeq
	}
	if !b.encode(seq, m) {
		return false
	}
	b.Outputs.Write(p.index, b.frame)
	return true
}

// broadcast writes a message on every link towards the host that is up and
// is not setupOnly.
func (b *Board) broadcast(m protocol.Message) { b.sendToHosts(m, false) }

func (b *Board) sendToHosts(m protocol.Message, alsoSetupOnly bool) {
	encoded := false
	for i := range b.upstream {
		switch p := &b.upstream[i]; {
		case p.setupOnly && (!alsoSetupOnly || !p.up):
		case !p.up:
			b.Outputs.Missed(i)
		case encoded:
			b.Outputs.Write(i, b.frame)
		default:
			encoded = b.send(p, m) && b.features.SharesLinks
		}
	}
}

// encode puts m in b.frame and counts it as sent.
func (b *Board) encode(seq *byte, m protocol.Message) bool {
	var err error
	if b.frame, err = b.Profile.Append(b.frame[:0], *seq, m); err == nil {
		*seq++
	} else if !errors.Is(err, protocol.ErrUnknownType) {
		b.note(NotSent, NoPort, "%s was not sent: %v", protocol.TypeOf(m), err)
	}
	return err == nil
}

// log sends a LOG line towards the host.
func (b *Board) log(level protocol.LogLevel, text string) {
	text = strings.ToValidUTF8(text[:min(len(text), b.Profile.Capacity(protocol.TypeLog))], "")
	b.broadcast(&protocol.Log{Level: level, Text: text})
}
