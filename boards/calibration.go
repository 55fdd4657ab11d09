package boards

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/calibration"
	"github.com/isaac-tools/isaac-sim/internal/core/cbortree"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/protocol/pairing"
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
		return calibration.Stated(tree) // earlier versions stored any key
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
	entries, err := cbortree.Entries(m.CBOR)
	if err != nil {
		b.refuse(p, protocol.CodeBadLength, "CAL_SET is not a CBOR map")
		return
	}
	net, pairing := bytes.Clone(entries[keyNet]), bytes.Clone(entries[keyPairing])
	if (net != nil || pairing != nil) && !b.features.SetupInCalSet {
		b.refuse(p, protocol.CodeBadLength, "revision 1.3 has no net or pairing in CAL_SET")
		return
	}
	update := protocol.Tree{}
	for _, section := range slices.Sorted(maps.Keys(calibration.Sections)) {
		if item, given := entries[section]; given {
			if update[section], err = cbortree.DecodeItem(item); err != nil {
				b.refuse(p, protocol.CodeBadLength, "%s is not valid CBOR with text keys", section)
				return
			}
		}
	}
	b.persist(func(memory *Memory) bool {
		// A secret put here by mistake would come back in CAL_DATA.
		data, err := protocol.EncodeCBOR(merged(b.treeOf(memory), calibration.Stated(cbortree.WithoutSecrets(update))))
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
		if net != nil {
			b.onNetKey(p, net)
		}
		if pairing != nil {
			b.onPairingKey(p, pairing)
		}
	})
}

// onNetKey handles the deprecated key "net". Assumed: it acts as a PROVISION.
// Every board must accept it, so one with no use for it sends no ERR.
func (b *Board) onNetKey(p *port, item []byte) {
	if b.features.Network {
		b.provision(p, decodeConfig(item))
	} else {
		b.ignoreKey(p, Provisioned, keyNet, "this board has no network to configure")
	}
}

// onPairingKey handles the deprecated key "pairing". Assumed: it acts as a PAIR_CHALLENGE.
func (b *Board) onPairingKey(p *port, item []byte) {
	value, _ := cbortree.DecodeItem(item)
	switch challenge, err := pairing.ChallengeFromTree(value); {
	case !b.features.Identity:
		b.ignoreKey(p, PairingEnded, keyPairing, "this board has no identity")
	case err != nil:
		b.ignoreKey(p, PairingEnded, keyPairing, err.Error())
	default:
		b.onChallenge(p, challenge)
	}
}

func (b *Board) ignoreKey(p *port, kind NoteKind, key, why string) {
	warning := fmt.Sprintf("%s in CAL_SET was ignored: %s", key, why)
	b.note(kind, p.index, "%s", warning)
	b.log(protocol.LevelWarn, warning)
}
