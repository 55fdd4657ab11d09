package pairing_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/protocol/pairing"
)

func Example() {
	challenge := &protocol.PairChallenge{ChainID: 1, Nonce: [32]byte{31: 7}}

	// The board signs with its identity key.
	result, err := pairing.Answer(challenge, bytes.Repeat([]byte{1}, 32), protocol.PairSigned)
	if err != nil {
		log.Fatal(err)
	}

	// The host accepts the result only for the challenge that it sent.
	fmt.Println("accepted:", pairing.Verify(challenge, result) == nil)
	challenge.Nonce[31]++
	fmt.Println("accepted for another nonce:", pairing.Verify(challenge, result) == nil)
	// Output:
	// accepted: true
	// accepted for another nonce: false
}
