package protocol

import (
	"fmt"

	"github.com/isaac-tools/isaac-sim/internal/core/cbortree"
)

// Tree is a CBOR map with text keys, as calibration and provisioning use.
// Values are Trees, []any, strings, []byte, bools, nil and numbers.
type Tree = map[string]any

// EncodeCBOR writes a tree in the deterministic profile of section 2.7.
func EncodeCBOR(tree Tree) ([]byte, error) { return cbortree.Encode(tree) }

// DecodeCBOR reads a map with text keys, whether or not it keeps to the
// profile. Bytes after it are ignored (section 1.3).
func DecodeCBOR(payload []byte) (Tree, error) { return cbortree.Decode(payload) }

// NewProvision encodes a configuration, and refuses one that does not fit one
// frame, as a host must.
func NewProvision(config Tree) (*Provision, error) {
	data, err := encodeForOneFrame("the configuration", config)
	if _, hasCA := config["voice_ca"]; err != nil && hasCA {
		err = fmt.Errorf("%w; an RSA voice_ca does not, but an ECDSA one does", err)
	}
	return &Provision{data}, err
}

// NewCalSet encodes a part of the calibration tree (section 2.7), and refuses one
// that does not fit one frame.
func NewCalSet(update Tree) (*CalSet, error) {
	data, err := encodeForOneFrame("the calibration", update)
	return &CalSet{data}, err
}

func encodeForOneFrame(what string, tree Tree) ([]byte, error) {
	data, err := EncodeCBOR(tree)
	if err == nil && len(data) > MaxPayload {
		err = fmt.Errorf("%s takes %d bytes of CBOR, and must fit one frame of %d", what, len(data), MaxPayload)
	}
	return data, err
}
