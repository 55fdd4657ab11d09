package boards

import (
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// maxUtterance bounds what a voice call carries, in samples. Assumed: 30 s.
const maxUtterance = 30 * protocol.SampleRate

// unreadableCA stands for a voice_ca that is not text. It was provisioned, so the
// bundle must not be used (section 2.9), and it holds no certificate, so an https
// call is refused.
const unreadableCA = "(not text)"

// VoiceRequest is a capture for the voice service. It holds secrets.
type VoiceRequest struct {
	Base, Token, CA string
	PCM             []int16
}

// microphone streams AUDIO_IN while talk is held (section 2.8).
type microphone struct {
	talking, capturing bool
	captureDue         time.Duration
	chunk              protocol.AudioIn
	// call is what will be posted on release; nil if nothing will.
	call    *VoiceRequest
	calling bool
}

func (b *Board) startCapture() {
	if !b.spec.HasRole(bodies.Microphone) {
		return
	}
	b.capturing, b.captureDue, b.chunk.Chunk = true, b.now+protocol.ChunkTime, 0
	if b.chunk.PCM == nil {
		b.chunk.PCM = make([]int16, protocol.ChunkSamples)
	}
	config, _ := protocol.DecodeCBOR(b.memory.Config)
	text := func(key string) string {
		value, _ := config[key].(string)
		return value
	}
	if base := text("voice_base"); base != "" && b.Voice && b.features.CallsVoice {
		b.call = &VoiceRequest{Base: base, Token: text("device_token"), CA: text("voice_ca")}
		value, provisioned := config["voice_ca"]
		if _, isText := value.(string); provisioned && !isText {
			b.call.CA = unreadableCA
		}
	}
}

func (b *Board) sendCapture(samples int) {
	b.chunk.PCM = b.chunk.PCM[:samples]
	b.Hardware.Listen(b.chunk.PCM, b.chunk.Chunk == 0)
	b.broadcast(&b.chunk)
	b.chunk.Chunk++
	if b.call != nil && len(b.call.PCM)+samples <= maxUtterance {
		b.call.PCM = append(b.call.PCM, b.chunk.PCM...)
	}
}

func (b *Board) capture() {
	b.captureDue = nextPeriod(b.captureDue, protocol.ChunkTime, b.now)
	b.sendCapture(protocol.ChunkSamples)
}

// endCapture sends the short chunk, perhaps empty, that ends a capture.
func (b *Board) endCapture() {
	if !b.capturing {
		return
	}
	if b.now >= b.captureDue {
		b.capture()
	}
	b.sendCapture(int((protocol.ChunkTime - (b.captureDue - b.now)) * protocol.SampleRate / time.Second))
	call := b.call
	b.capturing, b.captureDue, b.call = false, Never, nil
	switch {
	case call == nil:
	case b.calling:
		b.log(protocol.LevelWarn, "voice: the last call has not been answered yet")
	default:
		b.calling = true
		b.note(VoiceCall, NoPort, "voice: posting %.2f s of audio", float64(len(call.PCM))/protocol.SampleRate)
		b.Hardware.CallVoice(call)
	}
}

// VoiceReply ends a call of Hardware.CallVoice. err must hold no secret.
func (b *Board) VoiceReply(now time.Duration, reply []int16, err error) {
	b.now, b.calling = now, false
	if err != nil {
		b.note(VoiceCall, NoPort, "voice: %v", err)
		b.log(protocol.LevelError, "voice: "+err.Error())
	} else {
		b.note(VoiceCall, NoPort, "voice: %.2f s of reply", float64(len(reply))/protocol.SampleRate)
		if b.spec.HasRole(bodies.Speaker) {
			b.queueSound(reply)
		}
	}
	b.schedule()
}
