package protocol_test

import (
	"bytes"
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
