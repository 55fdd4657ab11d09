package frametext

import (
	"github.com/isaac-tools/isaac-sim/internal/core/cbortree"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Source is what a simulator knows of some bytes, and a receiver cannot.
type Source struct {
	// Sent is what the sender wrote, if the bytes are a part or a damaged copy of it.
	Sent []byte
	// Injected is true if a fault made the bytes, so they are no part of a host's frame.
	Injected bool
}

// Explanation is all that may be shown of some bytes from a link.
type Explanation struct {
	Text string
	// Shown is the bytes, or only a frame's header, or none, as secrets allow.
	Shown []byte
}

// Explain describes any bytes. For a frame of which nothing more is known, its text is that of Describe.
func Explain(p *protocol.Profile, data []byte, source Source, names PartNames) Explanation {
	frame, isFrame := WholeFrame(data)
	sent := source.Sent
	if sent == nil {
		sent = data
	}
	var secret bool
	if sentFrame, ok := WholeFrame(sent); ok {
		secret = MayHoldSecrets(p, sentFrame)
	} else {
		secret = !source.Injected || cbortree.NamesSecret(sent)
	}
	e := Explanation{Shown: data}
	switch {
	case !isFrame:
		e.Text = DescribeBytes(p, data)
	case source.Sent != nil && !frame.Intact():
		damage := damageOf(frame, secret, secret)
		if !source.Injected {
			damage.Slip = "" // a fault is the cause
		}
		e.Text = string(damage.appendTo(appendName(nil, p, frame)))
	case source.Sent != nil && secret:
		// Damage that keeps the CRC good can still give a secret another key or type.
		e.Text = string(appendName(nil, p, frame))
	default:
		e.Text = Describe(p, frame, names)
	}
	if secret && isFrame {
		e.Shown = data[:protocol.HeaderSize]
	} else if secret {
		e.Shown = nil
	}
	return e
}
