package boards_test

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/rules"
	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// mutator makes frames: well-formed ones of every type, damaged at random.
type mutator struct {
	*rand.Rand
	samples []protocol.Frame
}

func newMutator(t *testing.T, r *simtest.Rig, seed uint64) *mutator {
	t.Helper()
	skill, _ := rules.BuiltIn("wander")
	pairing := tree{"robot_id": make([]byte, 32), "owner": make([]byte, 20), "contract": make([]byte, 20), "nonce": 1, "chain_id": "0x1"}
	m := &mutator{Rand: rand.New(rand.NewPCG(seed, 0))}
	for _, message := range []protocol.Message{
		ack, &protocol.Ping{}, &protocol.Pong{}, &protocol.Nack{}, &protocol.Err{Code: 1}, &protocol.CmdStop{}, &protocol.CalGet{},
		&protocol.CmdMode{Mode: protocol.ModeTeleop}, &protocol.CmdMode{Mode: protocol.ModeSkill}, simtest.Actuate(0, 300, 1, 1500, 2, -300),
		&protocol.CmdDisplay{Args: []byte{2}}, &protocol.CmdDisplay{Op: 3, Args: []byte{7}},
		&protocol.CmdAudioPlay{Total: 2, PCM: make([]int16, protocol.ChunkSamples)}, &protocol.CmdAudioPlay{Chunk: 1, Total: 2},
		&protocol.SkillLoad{Total: 1, Data: skill}, &protocol.SkillLoad{Total: 2, Data: skill[:9]}, &protocol.SkillLoad{Chunk: 1, Total: 2, Data: skill[9:]},
		&protocol.CalSet{CBOR: cbor(t, r.Robot.Body().Calibration)}, &protocol.CalSet{CBOR: cbor(t, tree{"net": goodConfig, "pairing": pairing})},
		&protocol.PairChallenge{TimeoutS: 1}, provision(t, goodConfig),
	} {
		m.samples = append(m.samples, r.Encode(message))
	}
	return m
}

func (m *mutator) noise(size int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(m.Uint32())
	}
	return data
}

func (m *mutator) next() protocol.Frame {
	sample := m.samples[m.IntN(len(m.samples))]
	id, payload := sample.ID(), bytes.Clone(sample.Payload())
	switch m.IntN(8) {
	case 0:
		id = byte(m.Uint32())
	case 1:
		payload = m.noise(m.IntN(1 << m.IntN(11)))
	case 2:
		payload = payload[:m.IntN(len(payload)+1)]
	case 3:
		payload = append(payload, m.noise(m.IntN(32))...)
	case 4:
		return damaged(bytes.Clone(sample))
	case 5, 6:
		for range min(len(payload), 1+m.IntN(3)) {
			payload[m.IntN(len(payload))] ^= 1 << m.IntN(8)
		}
	}
	return protocol.AppendFrame(nil, id, byte(m.Uint32()), payload)
}

var randomFrames = flag.Int("frames", 50_000, "how many random frames each body is given")

func TestNoFramesUpsetABoard(t *testing.T) {
	const framesInRound, mostReplies = 500, 4
	for seed, body := range []string{"isaac", "rover"} {
		t.Run(body, func(t *testing.T) {
			t.Parallel()
			r := simtest.New(t, body)
			m := newMutator(t, r, uint64(seed))
			for range *randomFrames / framesInRound {
				for range framesInRound {
					frame := m.next()
					if replies := r.Write(frame); len(replies) > mostReplies {
						t.Fatalf("%d replies to %x", len(replies), frame)
					}
					r.Run(time.Duration(m.IntN(2000)) * time.Microsecond)
				}
				r.Run(10 * ms) // for the buses to empty
				press(r, "talk")
				wantASafetyStopOnTime(t, r)
				for _, arrival := range r.Got {
					if arrival.Message == nil {
						t.Fatalf("the board sent %x, which cannot be read", arrival.Frame)
					}
				}
				r.Got, r.Events, r.UART = nil, nil, nil
			}
		})
	}
}

// wantASafetyStopOnTime drives every actuator, and then falls silent.
func wantASafetyStopOnTime(t *testing.T, r *simtest.Rig) {
	t.Helper()
	const busDelay = 2 * ms
	var pairs []int
	for i := range r.Robot.Body().Actuators {
		pairs = append(pairs, i, 900)
	}
	commands := func() (values []int) {
		for i := range r.Robot.Body().Actuators {
			values = append(values, r.Command(i))
		}
		return values
	}
	r.Send(simtest.Teleop(pairs...)...)
	r.Run(protocol.SafetyTimeout - 1)
	if slices.Contains(commands(), 0) {
		t.Fatalf("at %v, before the stop is due, the commands are %v", r.Robot.Now(), commands())
	}
	r.Run(busDelay)
	want(t, "commands after the silence", commands(), make([]int, len(pairs)/2))
}
