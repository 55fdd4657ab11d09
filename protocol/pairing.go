package protocol

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/big"
	"time"

	"github.com/ethereum/go-ethereum/crypto"
)

// DefaultPairTimeout is what a timeout_s of 0 means (section 2.9).
const DefaultPairTimeout = 60 * time.Second

// recoveryBase is added to a signature's recovery id to give its v.
const recoveryBase = 27

// Digest is the EIP-712 digest of the PairIntent, which a board signs.
func (c *PairChallenge) Digest() [32]byte {
	hashOf := func(text string) []byte { return crypto.Keccak256([]byte(text)) }
	word := func(value []byte) []byte { return append(make([]byte, 32-len(value), 32), value...) }
	domain := crypto.Keccak256(
		hashOf("EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)"),
		hashOf("RobotIdentity"), hashOf("1"), word(binary.BigEndian.AppendUint64(nil, c.ChainID)), word(c.Contract[:]))
	intent := crypto.Keccak256(
		hashOf("PairIntent(bytes32 robotId,address owner,uint256 nonce)"), c.RobotID[:], word(c.Owner[:]), c.Nonce[:])
	return crypto.Keccak256Hash([]byte{0x19, 0x01}, domain, intent)
}

// ValidKey reports whether key is a secp256k1 private key, without the cost of
// working out its public one.
func ValidKey(key []byte) bool {
	scalar := new(big.Int).SetBytes(key)
	return len(key) == 32 && scalar.Sign() > 0 && scalar.Cmp(crypto.S256().Params().N) < 0
}

// Result answers a challenge with a status, for the identity key. Only
// PairSigned carries a signature: deterministic, and low-s.
func (c *PairChallenge) Result(key []byte, status PairStatus) (*PairResult, error) {
	private, err := crypto.ToECDSA(key)
	if err != nil {
		return nil, err
	}
	result := &PairResult{DeviceKey: crypto.PubkeyToAddress(private.PublicKey), Digest: c.Digest(), Status: status}
	if status == PairSigned {
		signature, err := crypto.Sign(result.Digest[:], private)
		if err != nil {
			return nil, err
		}
		signature[crypto.RecoveryIDOffset] += recoveryBase
		result.Signature = [65]byte(signature)
	}
	return result, nil
}

// Verify is the host's check of a result: that it is signed, over this
// challenge's digest, by the device key that it names.
func (c *PairChallenge) Verify(result *PairResult) error {
	if result.Status != PairSigned {
		return fmt.Errorf("the board answered %s", PairStatuses.Name(int(result.Status)))
	}
	if digest := c.Digest(); result.Digest != digest {
		return fmt.Errorf("the board's digest is 0x%x, and ours 0x%x", result.Digest, digest)
	}
	signature := result.Signature
	signature[crypto.RecoveryIDOffset] -= recoveryBase
	public, err := crypto.SigToPub(result.Digest[:], signature[:])
	if err != nil || signature[crypto.RecoveryIDOffset] > 1 ||
		!crypto.VerifySignature(crypto.FromECDSAPub(public), result.Digest[:], signature[:crypto.RecoveryIDOffset]) {
		return errors.New("the signature is not a recoverable, low-s one with a v of 27 or 28")
	}
	if signer := crypto.PubkeyToAddress(*public); signer != result.DeviceKey {
		return fmt.Errorf("the signature is by 0x%x, not by the device key 0x%x", signer, result.DeviceKey)
	}
	return nil
}
