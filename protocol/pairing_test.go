package protocol_test

import (
	"bytes"
	"encoding/hex"
	"math/big"
	"strconv"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/crypto"

	"github.com/isaac-tools/isaac-sim/protocol"
)

type pairingCase struct {
	Key       hexBytes `json:"test_private_key"`
	ChainID   string   `json:"chain_id"`
	TimeoutS  int      `json:"timeout_s"`
	Challenge hexBytes `json:"challenge_payload"`
	Result    hexBytes `json:"result_payload"`
}

func (c pairingCase) signed(t *testing.T) (*protocol.PairChallenge, *protocol.PairResult) {
	t.Helper()
	m, err := protocol.DefaultProfile().NewParser().Parse(protocol.AppendFrame(nil, 0x50, 0, c.Challenge))
	if err != nil {
		t.Fatal(err)
	}
	challenge := m.(*protocol.PairChallenge)
	result, err := challenge.Result(c.Key, protocol.PairSigned)
	if err != nil {
		t.Fatal(err)
	}
	return challenge, result
}

func TestPairingVectors(t *testing.T) {
	p := protocol.DefaultProfile()
	for _, c := range vectors[pairingCase](t, "pairing.json") {
		challenge, result := c.signed(t)
		if strconv.FormatUint(challenge.ChainID, 10) != c.ChainID || challenge.TimeoutS != c.TimeoutS ||
			!bytes.Equal(encode(t, p, 0, challenge).Payload(), c.Challenge) {
			t.Errorf("challenge %+v", challenge)
		}
		if got := encode(t, p, 0, result).Payload(); !bytes.Equal(got, c.Result) {
			t.Errorf("result %x, want %x", got, []byte(c.Result))
		}
		if err := challenge.Verify(result); err != nil {
			t.Error(err)
		}
	}
}

func TestVerifyRefusesWhatAContractWould(t *testing.T) {
	for want, spoil := range map[string]func(*protocol.PairResult){
		"REJECTED":          func(r *protocol.PairResult) { r.Status = protocol.PairRejected },
		"digest":            func(r *protocol.PairResult) { r.Digest[0]++ },
		"not by the device": func(r *protocol.PairResult) { r.DeviceKey[0]++ },
		"27 or 28":          func(r *protocol.PairResult) { r.Signature[64] -= 27 },
		"low-s": func(r *protocol.PairResult) {
			s := new(big.Int).SetBytes(r.Signature[32:64])
			s.Sub(crypto.S256().Params().N, s).FillBytes(r.Signature[32:64])
			r.Signature[64] = 27 + 28 - r.Signature[64]
		},
	} {
		challenge, result := vectors[pairingCase](t, "pairing.json")[0].signed(t)
		spoil(result)
		if err := challenge.Verify(result); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzChallengeFromTree(f *testing.F) {
	owner := strings.Repeat("aB", 20)
	f.Add("0x"+owner, "0x1f", "010")
	f.Add(owner, strings.Repeat("9", 78), "18446744073709551616")
	f.Add("0x", "-1", "1e3")
	f.Fuzz(func(t *testing.T, owner, nonce, chainID string) {
		c, err := protocol.ChallengeFromTree(protocol.Tree{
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
