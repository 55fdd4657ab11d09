package boards

import (
	"cmp"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/protocol/pairing"
)

// pairingState is the identity and the challenge of section 2.9.
type pairingState struct {
	challenge    *protocol.PairChallenge // waiting for consent
	challenger   *port
	challengeDue time.Duration
	// answering is true from a challenge's arrival until its result is sent.
	answering bool
}

// makeIdentity stores a new key if there is none, and then calls done.
func (b *Board) makeIdentity(done func()) {
	b.persist(func(memory *Memory) bool {
		if memory.Key != nil {
			done()
			return false
		}
		var err error
		if memory.Key, err = b.Hardware.NewKey(); err != nil {
			b.note(StoreFailed, NoPort, "no identity key could be made: %v", err)
			done()
		}
		return err == nil
	}, func(error) { done() })
}

func (b *Board) onChallenge(p *port, m *protocol.PairChallenge) {
	if b.answering {
		b.refuse(p, protocol.CodeBusy, "a challenge is already waiting for consent")
		return
	}
	challenge := *m
	b.answering, b.challenger = true, p
	b.makeIdentity(func() {
		switch {
		case b.memory.Key == nil || b.Quirks.StoreIsBroken:
			b.answerChallenge(&challenge, protocol.PairNoIdentity)
		case b.capturing: // assumed, like the case above
			b.answerChallenge(&challenge, protocol.PairBusy)
		default:
			timeout := cmp.Or(time.Duration(challenge.TimeoutS)*time.Second, protocol.DefaultPairTimeout)
			b.challenge, b.challengeDue = &challenge, b.now+timeout
			b.note(ConsentWanted, p.index, "pairing: press talk within %v to consent, or a or b to reject", timeout)
		}
	})
}

func (b *Board) endChallenge(status protocol.PairStatus) {
	challenge := b.challenge
	b.challenge, b.challengeDue, b.display.Prompt = nil, Never, false
	if status != protocol.PairSigned {
		b.answerChallenge(challenge, status)
		return
	}
	b.persist(func(memory *Memory) bool {
		memory.RobotID = challenge.RobotID[:]
		return true
	}, func(err error) {
		if err != nil {
			status = protocol.PairNoIdentity
		}
		b.answerChallenge(challenge, status)
	})
}

func (b *Board) answerChallenge(challenge *protocol.PairChallenge, status protocol.PairStatus) {
	result, err := pairing.Answer(challenge, b.memory.Key, status)
	if err != nil { // only a board with no key leaves device_key zero
		result = &protocol.PairResult{Digest: pairing.Digest(challenge), Status: protocol.PairNoIdentity}
	}
	b.answering = false
	b.note(PairingEnded, b.challenger.index, "pairing: %s", protocol.PairStatuses.Name(int(result.Status)))
	// Revision 1.0 has no PAIR_RESULT: its EVENT carries the key and the signature.
	var args []byte
	if !b.features.SetupMessages {
		args = slices.Concat(result.DeviceKey[:], result.Signature[:])
	} else {
		b.send(b.challenger, result)
	}
	if result.Status == protocol.PairSigned {
		b.note(PairingEnded, NoPort, "pairing: the robot id, as in its MQTT topics, is now 0x%x", challenge.RobotID)
		b.emit(protocol.EventPaired, args...)
		b.mustReconnect = true // assumed: a new session, under the robot id
	}
}
