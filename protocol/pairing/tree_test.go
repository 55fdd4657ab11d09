package pairing_test

import (
	"encoding/hex"
	"math/big"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/protocol/pairing"
)

func FuzzChallengeFromTree(f *testing.F) {
	owner := strings.Repeat("aB", 20)
	f.Add("0x"+owner, "0x1f", "010")
	f.Add(owner, strings.Repeat("9", 78), "18446744073709551616")
	f.Add("0x", "-1", "1e3")
	f.Fuzz(func(t *testing.T, owner, nonce, chainID string) {
		c, err := pairing.ChallengeFromTree(protocol.Tree{
			"robot_id": make([]byte, 32), "contract": make([]byte, 20), "owner": owner, "nonce": nonce, "chain_id": chainID,
		})
		if err != nil {
			return
		}
		// Nothing that is signed may have been cut short.
		spells := func(text string, number *big.Int) bool {
			digits, isHex := strings.CutPrefix(strings.ToLower(text), "0x")
			return strings.TrimLeft(digits, "+-0") == strings.TrimLeft(number.Text(map[bool]int{true: 16, false: 10}[isHex]), "0")
		}
		if strings.TrimPrefix(strings.ToLower(owner), "0x") != hex.EncodeToString(c.Owner[:]) ||
			!spells(nonce, new(big.Int).SetBytes(c.Nonce[:])) || !spells(chainID, new(big.Int).SetUint64(c.ChainID)) {
			t.Errorf("read as %x", *c)
		}
	})
}

func TestANonceMayHaveAnyFormOfWholeNumber(t *testing.T) {
	read := func(nonce any) (*protocol.PairChallenge, error) {
		return pairing.ChallengeFromTree(protocol.Tree{
			"robot_id": make([]byte, 32), "contract": make([]byte, 20), "owner": make([]byte, 20), "nonce": nonce, "chain_id": 1,
		})
	}
	for _, nonce := range []any{258, int64(258), uint64(258), 258.0, *big.NewInt(258), "0258", "0X102", []byte{1, 2}} {
		if c, err := read(nonce); err != nil || c.Nonce != [32]byte{30: 1, 31: 2} {
			t.Errorf("%#v: %v, %v", nonce, c, err)
		}
	}
	for _, nonce := range []any{nil, true, -1, 0.5, 1e18, "", "1e3", make([]byte, 33)} {
		if _, err := read(nonce); err == nil {
			t.Errorf("%#v was accepted", nonce)
		}
	}
}
