package boards

import (
	"fmt"
	"maps"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// The top-level keys that CAL_SET carried before revision 1.1 (section 2.7).
const (
	keyNet     = "net"
	keyPairing = "pairing"
)

// CheckCalibration fails if a body's calibration cannot be sent in CAL_DATA.
func CheckCalibration(body *bodies.Body) error {
	if _, err := protocol.NewCalSet(body.Calibration); err != nil {
		return fmt.Errorf("%s: %w; leave out the values that are defaults", body.CalibrationAt, err)
	}
	return nil
}

// treeOf returns the calibration in a memory. The caller must not change it.
func (b *Board) treeOf(memory *Memory) protocol.Tree {
	if tree, err := protocol.DecodeCBOR(memory.Calibration); err == nil {
		return tree
	}
	return b.Body.Calibration
}

// merged returns base with update over it. Assumed: maps merge key by key, and
// all else replaces.
func merged(base, update protocol.Tree) protocol.Tree {
	result := protocol.Tree{}
	maps.Copy(result, base)
	for key, value := range update {
		if child, isMap := value.(protocol.Tree); isMap {
			existing, _ := result[key].(protocol.Tree)
			value = merged(existing, child)
		}
		result[key] = value
	}
	return result
}

func (b *Board) onCalGet(p *port) {
	// It waits its turn, to see any CAL_SET that came before it.
	b.persist(func(*Memory) bool {
		b.sendCalibration(p)
		return false
	}, func(error) { b.refuse(p, protocol.CodeBusy, "the store is busy") })
}

func (b *Board) sendCalibration(p *port) {
	if data, err := protocol.EncodeCBOR(b.treeOf(&b.memory)); err == nil {
		b.send(p, &protocol.CalData{CBOR: data})
	}
}

func (b *Board) onCalSet(p *port, m *protocol.CalSet) {
	update, err := protocol.DecodeCBOR(m.CBOR)
	if err != nil {
		b.refuse(p, protocol.CodeBadLength, "CAL_SET is not a CBOR map with text keys")
		return
	}
	deprecated, ok := b.deprecatedRequests(p, update)
	if !ok {
		return
	}
	delete(update, keyNet)
	delete(update, keyPairing)
	b.persist(func(memory *Memory) bool {
		// A secret put here by mistake would come back in CAL_DATA.
		data, err := protocol.EncodeCBOR(merged(b.treeOf(memory), protocol.WithoutSecrets(update)))
		if err != nil || len(data) > protocol.MaxPayload {
			b.refuse(p, protocol.CodeBadLength, "the merged calibration would not fit one frame")
			return false
		}
		memory.Calibration = data
		return true
	}, func(err error) {
		if err != nil {
			b.refuse(p, protocol.CodeInternal, "the calibration could not be stored")
		} else {
			b.applyCalibration()
			b.note(Calibrated, p.index, "calibration stored")
			b.sendCalibration(p)
		}
		deprecated()
	})
}

// deprecatedRequests checks the keys net and pairing, and returns what carries
// them out. Assumed: they act as PROVISION and PAIR_CHALLENGE.
func (b *Board) deprecatedRequests(p *port, update protocol.Tree) (carryOut func(), ok bool) {
	net, hasNet := update[keyNet]
	pairing, hasPairing := update[keyPairing]
	challenge, err := protocol.ChallengeFromTree(pairing)
	switch {
	case (hasNet || hasPairing) && b.spec.Revision >= bodies.Rev13:
		b.refuse(p, protocol.CodeBadLength, "revision 1.3 has no net or pairing in CAL_SET")
	case hasNet && !b.canBeProvisioned():
		b.refuse(p, protocol.CodeUnsupported, "this board has no network to configure")
	case hasPairing && !b.hasIdentity():
		b.refuse(p, protocol.CodeUnsupported, "this board has no identity")
	case hasPairing && err != nil:
		b.refuse(p, protocol.CodeBadLength, "pairing: %v", err)
	default:
		return func() {
			if config, _ := net.(protocol.Tree); hasNet {
				b.provision(p, config)
			}
			if hasPairing {
				b.onChallenge(p, challenge)
			}
		}, true
	}
	return nil, false
}
