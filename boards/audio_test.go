package boards_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

func ramp(length int) []int16 {
	samples := make([]int16, length)
	for i := range samples {
		samples[i] = int16(i%30000 + 1)
	}
	return samples
}

func withSpeaker(t *testing.T) (*simtest.Rig, *[]int16) {
	var heard []int16
	return simtest.With(t, sim.Config{Body: simtest.Body(t, "isaac"), Observers: []sim.Observer{{Speaker: func(samples []int16) { heard = append(heard, samples...) }}}}), &heard
}

func TestAClipPlaysInRealTime(t *testing.T) {
	r, heard := withSpeaker(t)
	clip := ramp(16100)
	for _, chunk := range protocol.AudioChunks(clip) {
		want(t, "replies", r.Send(chunk), nil)
	}
	r.Run(499 * ms)
	want(t, "samples after half a second", len(*heard), 32*256)
	r.Run(600 * ms)
	want(t, "sound", *heard, clip)
	want(t, "playing, and underruns", []float64{r.Get("speaker.playing"), r.Get("speaker.underruns")}, []float64{0, 0})
}

func TestALateChunkIsAnUnderrun(t *testing.T) {
	r, heard := withSpeaker(t)
	clip := ramp(10 * 256)
	for i, chunk := range protocol.AudioChunks(clip) {
		r.Send(chunk)
		if i == 4 {
			r.Run(200 * ms)
		}
	}
	r.Run(s)
	want(t, "underruns", r.Get("speaker.underruns"), 1)
	want(t, "sound, with its gap", *heard, slices.Concat(clip[:5*256], make([]int16, 8*256), clip[5*256:]))
}

func TestChunksOutOfOrderOrTooEarly(t *testing.T) {
	r, heard := withSpeaker(t)
	chunks := protocol.AudioChunks(ramp(5 * 16000))
	r.Send(chunks[0], chunks[1])
	wantErr(t, "a gap", r.Send(chunks[3]), 6)
	wantErr(t, "the rest of a dropped clip", r.Send(chunks[2]), 6)
	r.Run(s)
	want(t, "sound", *heard, nil)
	refused := 0
	for _, chunk := range chunks {
		if replies := r.Send(chunk); replies != nil {
			refused++
			wantErr(t, "a full buffer", replies, 5)
		}
	}
	want(t, "chunks past 4 s", refused, len(chunks)-251)
	wantErr(t, "no speaker", simtest.New(t, "rover").Send(chunks[0]), 8)
}

func TestCaptureLastsWhileTalkIsHeld(t *testing.T) {
	for held, sizes := range map[time.Duration][]int{40 * ms: {256, 256, 128}, 32 * ms: {256, 256, 0}} {
		r := simtest.With(t, sim.Config{Body: simtest.Body(t, "isaac"), Microphone: &sim.Clip{Samples: ramp(600)}})
		for range 2 {
			r.Got = nil
			r.Set("talk.pressed", 1)
			r.Run(held)
			r.Set("talk.pressed", 0)
			r.Run(s)
			var got []int
			var pcm []int16
			for i, chunk := range simtest.Only[*protocol.AudioIn](r.Tap) {
				want(t, "chunk_idx", chunk.Chunk, i)
				got, pcm = append(got, len(chunk.PCM)), append(pcm, chunk.PCM...)
			}
			want(t, "chunk sizes", got, sizes)
			want(t, "sound", pcm, append(ramp(600), make([]int16, 40)...)[:len(pcm)])
			want(t, "events", events(r.Tap), []string{"talk_start", "talk_end"})
		}
	}
}

func TestVoiceCallsNeedTheFlagAndABase(t *testing.T) {
	for _, voice := range []bool{false, true} {
		var heard []int16
		var log []string
		robot, err := sim.New(sim.Config{
			Body: simtest.Body(t, "isaac"), Voice: voice, Memory: boards.Memory{Config: cbor(t, goodConfig)}, Microphone: &sim.Clip{Samples: ramp(9999)},
			Observers: []sim.Observer{{Speaker: func(samples []int16) { heard = append(heard, samples...) }}}, OnEvent: func(e sim.Event) { log = append(log, e.Text) },
		})
		if err != nil {
			t.Fatal(err)
		}
		robot.Advance(0)
		robot.Press(robot.Body().SensorIndex("talk"), 100*ms)
		robot.Advance(s)
		var request *boards.VoiceRequest
		for _, effect := range robot.TakeEffects() {
			request = effect.Voice
		}
		if !voice {
			want(t, "request without the flag", request, nil)
			continue
		}
		want(t, "request", request, &boards.VoiceRequest{Base: "http://voice", Token: "t0ken", PCM: ramp(1600)})
		simtest.Apply(t, robot, sim.Input{At: s, Kind: sim.VoiceReply, Index: 1, Samples: ramp(100000)})
		robot.Advance(9 * s)
		want(t, "reply", heard, ramp(100000))
		want(t, "the token in the log", strings.Contains(strings.Join(log, " "), "t0ken"), false)
	}
}
