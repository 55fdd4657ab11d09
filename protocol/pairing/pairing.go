// Package pairing signs and verifies the pairing challenges of section 2.9.
//
// It is separate from package protocol because it links go-ethereum, which is
// under the LGPL. A host that does not pair need not import it.
package pairing

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/big"

	"github.com/ethereum/go-ethereum/crypto"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// recoveryBase is added to a signature's recovery id to give its v.
const recoveryBase = 27

// Digest returns the EIP-712 digest of a challenge's PairIntent, which a board signs.
func Digest(c *protocol.PairChallenge) [32]byte {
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

// Answer returns the result that a board with the private key sends for a
// challenge. Only PairSigned carries a signature, which is deterministic and low-s.
func Answer(c *protocol.PairChallenge, key []byte, status protocol.PairStatus) (*protocol.PairResult, error) {
	private, err := crypto.ToECDSA(key)
	if err != nil {
		return nil, err
	}
	result := &protocol.PairResult{DeviceKey: crypto.PubkeyToAddress(private.PublicKey), Digest: Digest(c), Status: status}
	if status == protocol.PairSigned {
		signature, err := crypto.Sign(result.Digest[:], private)
		if err != nil {
			return nil, err
		}
		signature[crypto.RecoveryIDOffset] += recoveryBase
		result.Signature = [65]byte(signature)
	}
	return result, nil
}

// Verify checks, as a host must, that a result is signed over the challenge's
// digest by the device key that it names.
func Verify(c *protocol.PairChallenge, result *protocol.PairResult) error {
	if result.Status != protocol.PairSigned {
		return fmt.Errorf("the board answered %s", protocol.PairStatuses.Name(int(result.Status)))
	}
	if digest := Digest(c); result.Digest != digest {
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
