package protocol

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"strings"
)

// configKeys are the keys of PROVISION that section 2.9 names.
var configKeys = []string{"ssid", "psk", "api_base", "device_token", "voice_base", "voice_ca"}

// DecodeConfig reads the keys of a configuration that section 2.9 names, and
// ignores all others, whatever they hold. A value that is not text becomes nil.
// The result is nil if the payload is not a CBOR map.
func DecodeConfig(payload []byte) Tree {
	entries, err := CBOREntries(payload)
	if err != nil {
		return nil
	}
	config := Tree{}
	for _, key := range configKeys {
		if item, given := entries[key]; given {
			config[key] = nil
			if text, isText := cborText(item); isText {
				config[key] = text
			}
		}
	}
	return config
}

// OffendingKey returns what a PROVISION_ACK of BAD_CONFIG names for a
// configuration, or "" if it is good (section 2.9). nil stands for a payload
// that is not a map. Assumed: it is the incoming map that is judged, ssid first.
func OffendingKey(config Tree) string {
	if config == nil {
		return "map"
	}
	for _, key := range []string{"ssid", "api_base"} {
		if _, isText := config[key].(string); !isText {
			return key
		}
	}
	return ""
}

// NewProvision encodes a configuration, and refuses one that does not fit one
// frame, as a host must.
func NewProvision(config Tree) (*Provision, error) {
	data, err := encodeForOneFrame("the configuration", config)
	if _, hasCA := config["voice_ca"]; err != nil && hasCA {
		err = fmt.Errorf("%w; an RSA voice_ca does not, but an ECDSA one does", err)
	}
	return &Provision{data}, err
}

// NewCalSet is NewProvision for a part of the calibration tree (section 2.7).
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

// WithoutSecrets returns a copy of a tree that lacks the secret keys, at any depth.
func WithoutSecrets(tree Tree) Tree { return withSecrets(tree, nil).(Tree) }

// ChallengeFromTree reads the deprecated key `pairing` of CAL_SET. Its keys are
// assumed: those of PAIR_CHALLENGE, each as bytes, 0x text or a number.
func ChallengeFromTree(value any) (*PairChallenge, error) {
	tree, ok := value.(Tree)
	if !ok {
		return nil, errors.New("it is not a map")
	}
	var c PairChallenge
	var chainID [8]byte
	var timeout [2]byte
	for _, field := range []struct {
		key      string
		into     []byte
		isNumber bool
	}{
		{"robot_id", c.RobotID[:], false}, {"owner", c.Owner[:], false}, {"nonce", c.Nonce[:], true},
		{"chain_id", chainID[:], true}, {"contract", c.Contract[:], false}, {"timeout_s", timeout[:], true},
	} {
		value, given := tree[field.key]
		switch {
		case !given && field.key == "timeout_s", fillBigEndian(field.into, value, field.isNumber):
		case field.isNumber:
			return nil, fmt.Errorf("%s must be a whole number below 2^%d", field.key, 8*len(field.into))
		default:
			return nil, fmt.Errorf("%s must be %d bytes, which is %d hex digits", field.key, len(field.into), 2*len(field.into))
		}
	}
	c.ChainID, c.TimeoutS = binary.BigEndian.Uint64(chainID[:]), int(binary.BigEndian.Uint16(timeout[:]))
	return &c, nil
}

// fillBigEndian takes bytes or 0x text of just the right length. A number may be
// shorter, and may be an integer or decimal text too.
func fillBigEndian(into []byte, value any, isNumber bool) bool {
	data, ok := value.([]byte)
	if whole, isBig := value.(big.Int); isBig {
		value = whole.String()
	}
	digits, isHex := strings.CutPrefix(strings.ToLower(fmt.Sprint(value)), "0x")
	switch {
	case ok:
	case isNumber:
		base := 10 // also after a leading zero
		if isHex {
			base = 16
		}
		number, ok := new(big.Int).SetString(digits, base)
		if !ok || number.Sign() < 0 {
			return false
		}
		data = number.Bytes()
	default:
		var err error
		if data, err = hex.DecodeString(digits); err != nil {
			return false
		}
	}
	if len(data) > len(into) || !isNumber && len(data) < len(into) {
		return false
	}
	copy(into[len(into)-len(data):], data)
	return true
}
