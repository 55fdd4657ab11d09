package frametext

import (
	"bytes"
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/cbortree"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// shortestSecret is the size of the smallest payload with a secret in it, {"psk": "x"}.
const shortestSecret = 7

// MayHoldSecrets reports whether the payload of a frame must not be shown: it is
// provisioning, or it could be, since it names a secret key, is of an unknown type
// and starts like a CBOR map, or is damaged and cannot be told from provisioning.
func MayHoldSecrets(p *protocol.Profile, frame protocol.Frame) bool {
	if frame.Intact() {
		return IntactHoldsSecrets(p, frame)
	}
	// Damage can hide every sign of provisioning, so something else has to vouch for the payload.
	return hasSignsOfSecrets(p, frame) ||
		len(frame.Payload()) >= shortestSecret && !fillsLayout(p, frame) && findSlip(frame) == ""
}

// IntactHoldsSecrets is MayHoldSecrets for a frame that is known to be intact, which saves checking its CRC again.
func IntactHoldsSecrets(p *protocol.Profile, frame protocol.Frame) bool {
	_, known := p.Type(frame.ID())
	return hasSecretType(p, frame.ID()) || !known && startsMap(frame.Payload()) || cbortree.NamesSecret(frame.Payload())
}

func hasSecretType(p *protocol.Profile, id byte) bool {
	t, _ := p.Type(id)
	return t == protocol.TypeProvision || t == protocol.TypeCalSet
}

func startsMap(payload []byte) bool {
	const majorTypeMap = 5
	return len(payload) > 0 && payload[0]>>5 == majorTypeMap
}

// hasSignsOfSecrets reports whether any part of a damaged frame points to provisioning.
// A second magic does, since a frame that was cut short takes in those after it.
func hasSignsOfSecrets(p *protocol.Profile, frame protocol.Frame) bool {
	payload := frame.Payload()
	return hasSecretType(p, frame.ID()) || cbortree.NamesSecret(frame) ||
		len(payload) >= shortestSecret && (startsMap(payload) || bytes.Contains(frame[lengthAt:], []byte(protocol.Magic)))
}

// fillsLayout reports whether a payload is exactly as long as its type needs. A type
// that takes any bytes proves nothing, and gives false.
func fillsLayout(p *protocol.Profile, frame protocol.Frame) bool {
	m, err := p.NewParser().Parse(protocol.AppendFrame(nil, frame.ID(), frame.Seq(), frame.Payload()))
	if err != nil {
		return false
	}
	encoded, err := p.Append(nil, frame.Seq(), m)
	return err == nil && len(encoded) == len(frame) && !slices.ContainsFunc(protocol.TypeOf(m).Fields(), func(f *protocol.Field) bool {
		return f.Class != protocol.ClassNumber && f.Class != protocol.ClassEntries && f.Class != protocol.ClassReadings
	})
}

// WholeFrame returns data as a frame, if it is exactly one, whatever its CRC.
func WholeFrame(data []byte) (protocol.Frame, bool) {
	if size, ok := protocol.FrameSize(data); ok && size == len(data) {
		return data, true
	}
	return nil, false
}
