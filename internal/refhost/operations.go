package refhost

import (
	"cmp"
	"fmt"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/protocol/pairing"
)

// Calibrate sends a CAL_SET or a CAL_GET, and returns the board's whole tree.
func (s *Session) Calibrate(request protocol.Message) (protocol.Tree, error) {
	reply, err := ask[*protocol.CalData](s, request, replyLimit)
	if err != nil {
		return nil, err
	}
	return protocol.DecodeCBOR(reply.CBOR)
}

// Pair waits for consent to a challenge, and verifies the digest and the signature.
func (s *Session) Pair(challenge *protocol.PairChallenge) (*protocol.PairResult, error) {
	timeout := cmp.Or(time.Duration(challenge.TimeoutS)*time.Second, protocol.DefaultPairTimeout)
	result, err := ask[*protocol.PairResult](s, challenge, timeout+replyLimit)
	if err != nil {
		return nil, err
	}
	return result, pairing.Verify(challenge, result)
}

// Provision fails unless the board stores the configuration.
func (s *Session) Provision(request *protocol.Provision) error {
	ack, err := ask[*protocol.ProvisionAck](s, request, replyLimit)
	if err == nil && ack.Status != protocol.ProvisionStored {
		err = fmt.Errorf("the board answered %s: %q", protocol.ProvisionStatuses.Name(int(ack.Status)), ack.Text)
	}
	return err
}

// warningWait is how long a board gets to name the rules that it did not understand.
const warningWait = 200 * time.Millisecond

// LoadSkill uploads a bundle, checks its CRC, and with start enters skill mode.
// It returns the board's warnings.
func (s *Session) LoadSkill(bundle []byte, start bool) (warnings []string, err error) {
	chunks, err := s.profile.SkillChunks(bundle)
	var status *protocol.SkillStatus
	for i := 0; i < len(chunks) && err == nil && (status == nil || status.State == protocol.SkillLoading); i++ {
		status, err = ask[*protocol.SkillStatus](s, chunks[i], replyLimit)
	}
	if err != nil {
		return nil, err
	}
	_ = s.Await(warningWait, func(m protocol.Message) bool { // silence is the usual end
		if log, ok := m.(*protocol.Log); ok && log.Level >= protocol.LevelWarn {
			warnings = append(warnings, log.Text)
		}
		return false
	})
	switch crc := protocol.CRC16(bundle); {
	case status.State != protocol.SkillLoaded && status.State != protocol.SkillRunning:
		return warnings, fmt.Errorf("the board ended in the state %s", protocol.SkillStates.Name(int(status.State)))
	case status.CRC != crc:
		return warnings, fmt.Errorf("the board has a bundle with the CRC 0x%04x, and ours is 0x%04x", status.CRC, crc)
	case start:
		return warnings, cmp.Or(s.Send(&protocol.CmdMode{Mode: protocol.ModeSkill}), s.Pause(warningWait))
	}
	return warnings, nil
}

// playLead is how far ahead of real time a clip is sent.
const playLead = 250 * time.Millisecond

// Play sends a clip in real time, and returns once it has been heard.
func (s *Session) Play(samples []int16) error {
	began, chunks := time.Now(), protocol.AudioChunks(samples)
	for i, chunk := range chunks {
		if err := cmp.Or(s.Pause(time.Duration(i)*protocol.ChunkTime-playLead-time.Since(began)), s.Send(chunk)); err != nil {
			return err
		}
	}
	return s.Pause(time.Duration(len(chunks))*protocol.ChunkTime + playLead - time.Since(began))
}

// Record waits for up to limit for a capture, and returns its samples: with an
// error, those that came before it. A chunk that was lost becomes silence.
func (s *Session) Record(limit time.Duration) (samples []int16, err error) {
	for next := -1; ; limit = replyLimit {
		chunk, err := nextOf[*protocol.AudioIn](s, limit)
		if err != nil {
			return samples, fmt.Errorf("%s: %w", protocol.TypeAudioIn, err)
		}
		const longestGap = 64 // chunks; a longer one is a counter that wrapped, or a new capture
		switch lost := chunk.Chunk - next; {
		case next < 0, lost <= -longestGap, lost >= longestGap:
		case lost < 0:
			continue // a copy, or too late
		default:
			samples = append(samples, make([]int16, lost*protocol.ChunkSamples)...)
		}
		next, samples = chunk.Chunk+1, append(samples, chunk.PCM...)
		if len(chunk.PCM) < protocol.ChunkSamples {
			return samples, nil
		}
	}
}
