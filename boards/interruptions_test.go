package boards_test

import (
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

func TestAWriteThatEndsWhileTheBoardCannotAnswer(t *testing.T) {
	for fault, acknowledgements := range map[string]int{"hang": 1, "reboot": 0, "brownout": 0} {
		robot, err := sim.New(sim.Config{Body: simtest.Body(t, smallBody), Persists: true})
		if err != nil {
			t.Fatal(err)
		}
		sent := func() (count int) {
			for _, effect := range robot.TakeEffects() {
				if effect.Kind == sim.Write && protocol.DefaultProfile().Is(effect.Bytes, protocol.TypeProvisionAck) {
					count++
				}
			}
			return count
		}
		simtest.Apply(t, robot, sim.Input{Kind: sim.LinkUp, Text: "test"})
		frame, _ := protocol.DefaultProfile().Append(nil, 0, provision(t, goodConfig))
		robot.Input(0, 0, frame)
		if _, err := robot.Inject("{on: primary, for: 1s, do: " + fault + "}"); err != nil {
			t.Fatal(err)
		}
		simtest.Apply(t, robot, sim.Input{At: ms, Kind: sim.Stored})
		want(t, "during the "+fault, sent(), 0)
		robot.Advance(2 * s)
		want(t, "after the "+fault, sent(), acknowledgements)
		want(t, "the board has it after the "+fault, robot.Board(0).Memory().Config != nil, true)
	}
}

func TestARebootForgetsAllThatWasUnderWay(t *testing.T) {
	r := simtest.New(t, "isaac")
	r.Send(challenge, &protocol.SkillLoad{Total: 2, Data: []byte("{")}, &protocol.CmdAudioPlay{Total: 2, PCM: make([]int16, protocol.ChunkSamples)})
	reboot(r)
	wantErr(t, "the rest of the skill", r.Send(&protocol.SkillLoad{Chunk: 1, Total: 2, Data: []byte("}")}), 6)
	wantErr(t, "the rest of the clip", r.Send(&protocol.CmdAudioPlay{Chunk: 1, Total: 2}), 6)
	press(r, "talk")
	want(t, "results", simtest.Only[*protocol.PairResult](r.Tap), nil)
	want(t, "a new challenge", r.Send(challenge), nil)
}
