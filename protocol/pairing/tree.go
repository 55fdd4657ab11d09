package pairing

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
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

// fillBigEndian copies value, and reports whether it could. A number may be
// shorter than into; anything else must be exactly as long.
func fillBigEndian(into []byte, value any, isNumber bool) bool {
	data, ok := value.([]byte)
	if text, isText := value.(string); isText && !isNumber {
		var err error
		data, err = hex.DecodeString(strings.TrimPrefix(strings.ToLower(text), "0x"))
		ok = err == nil
	} else if number := wholeNumber(value); isNumber && number != nil && number.Sign() >= 0 {
		data, ok = number.Bytes(), true
	}
	if !ok || len(data) > len(into) || !isNumber && len(data) < len(into) {
		return false
	}
	copy(into[len(into)-len(data):], data)
	return true
}

// wholeNumber reads an integer, or its decimal or 0x text. It returns nil for anything else.
func wholeNumber(value any) (number *big.Int) {
	switch value := value.(type) {
	case int:
		return big.NewInt(int64(value))
	case int64:
		return big.NewInt(value)
	case uint64:
		return new(big.Int).SetUint64(value)
	case big.Int:
		return &value
	case float64:
		if value == math.Trunc(value) && math.Abs(value) < 1<<53 { // a larger one may have been rounded
			return big.NewInt(int64(value))
		}
	case string:
		base := 10 // also after a leading zero
		digits, isHex := strings.CutPrefix(strings.ToLower(value), "0x")
		if isHex {
			base = 16
		}
		number, _ = new(big.Int).SetString(digits, base)
	}
	return number
}
