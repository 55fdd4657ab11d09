package pairing

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// ChallengeFromTree reads the deprecated key `pairing` of CAL_SET. Its keys are
// assumed: those of PAIR_CHALLENGE, each as bytes, 0x text or a number.
func ChallengeFromTree(value any) (*protocol.PairChallenge, error) {
	tree, ok := value.(protocol.Tree)
	if !ok {
		return nil, errors.New("it is not a map")
	}
	var c protocol.PairChallenge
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

// fillBigEndian copies value, which is bytes or 0x text of exactly the right length,
// and reports whether it could. A number may be shorter, and may also be an
// integer or decimal text.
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
