package pairing_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"math/big"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/crypto"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/protocol/pairing"
)

type pairingCase struct {
	Key       hexBytes `json:"test_private_key"`
	ChainID   string   `json:"chain_id"`
	TimeoutS  int      `json:"timeout_s"`
	Challenge hexBytes `json:"challenge_payload"`
	Result    hexBytes `json:"result_payload"`
}

type hexBytes []byte

func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.DecodeString(string(text))
	return err
}

func vectors(t *testing.T) []pairingCase {
	t.Helper()
	data, err := os.ReadFile("testdata/pairing.json")
	if err != nil {
		t.Fatal(err)
	}
	var file struct{ Cases []pairingCase }
	if err := json.Unmarshal(data, &file); err != nil || len(file.Cases) == 0 {
		t.Fatalf("%d cases, error %v", len(file.Cases), err)
	}
	return file.Cases
}

func payload(t *testing.T, m protocol.Message) []byte {
	t.Helper()
	frame, err := protocol.DefaultProfile().Append(nil, 0, m)
	if err != nil {
		t.Fatal(err)
	}
	return protocol.Frame(frame).Payload()
}

func (c pairingCase) signed(t *testing.T) (*protocol.PairChallenge, *protocol.PairResult) {
	t.Helper()
	m, err := protocol.DefaultProfile().NewParser().Parse(protocol.AppendFrame(nil, 0x50, 0, c.Challenge))
	if err != nil {
		t.Fatal(err)
	}
	challenge := m.(*protocol.PairChallenge)
	result, err := pairing.Answer(challenge, c.Key, protocol.PairSigned)
	if err != nil {
		t.Fatal(err)
	}
	return challenge, result
}

func TestPairingVectors(t *testing.T) {
	for _, c := range vectors(t) {
		challenge, result := c.signed(t)
		if strconv.FormatUint(challenge.ChainID, 10) != c.ChainID || challenge.TimeoutS != c.TimeoutS ||
			!bytes.Equal(payload(t, challenge), c.Challenge) {
			t.Errorf("challenge %+v", challenge)
		}
		if got := payload(t, result); !bytes.Equal(got, c.Result) {
			t.Errorf("result %x, want %x", got, []byte(c.Result))
		}
		if err := pairing.Verify(challenge, result); err != nil {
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
		challenge, result := vectors(t)[0].signed(t)
		spoil(result)
		if err := pairing.Verify(challenge, result); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
