package protocol

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"strings"
)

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
	data, err := EncodeCBOR(config)
	if err == nil && len(data) > MaxPayload {
		err = fmt.Errorf("the configuration takes %d bytes of CBOR, and must fit one frame of %d; an RSA voice_ca does not, but an ECDSA one does",
			len(data), MaxPayload)
	}
	return &Provision{data}, err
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
		if value, given := tree[field.key]; (given || field.key != "timeout_s") && !fillBigEndian(field.into, value, field.isNumber) {
			return nil, fmt.Errorf("%s is missing, or is not %d bytes", field.key, len(field.into))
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
	switch text := fmt.Sprint(value); {
	case ok:
	case isNumber:
		number, ok := new(big.Int).SetString(text, 0)
		if !ok || number.Sign() < 0 {
			return false
		}
		data = number.Bytes()
	default:
		data, _ = hex.DecodeString(strings.TrimPrefix(text, "0x"))
	}
	if len(data) > len(into) || !isNumber && len(data) < len(into) {
		return false
	}
	copy(into[len(into)-len(data):], data)
	return true
}
