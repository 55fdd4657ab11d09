package boards

import (
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// The protocol text gives no buffer sizes or time-outs, so these are assumed.
const (
	speakerBuffer = 4 * protocol.SampleRate // samples
	// prebuffer is how much of a clip must be there before it starts or resumes.
	prebuffer = 3 * protocol.ChunkSamples
	// clipTimeout is how long a clip that has run out of samples waits for its next chunk.
	clipTimeout = 2 * time.Second
)

// silence is what the speaker plays through an underrun.
var silence [protocol.ChunkSamples]int16

// speaker plays CMD_AUDIO_PLAY in real time (section 2.8).
type speaker struct {
	samples []int16 // waiting to be played
	playDue time.Duration

	clipNext, clipTotal int // clipTotal is 0 unless more chunks are awaited
	lastChunkAt         time.Duration
	starved             bool
	underruns           int
}

// playing reports whether the speaker has a clip in progress.
func (b *Board) playing() bool { return b.playDue != Never }

func (b *Board) onAudioChunk(p *port, m *protocol.CmdAudioPlay) {
	if m.Chunk == 0 && m.Total > 0 {
		if !b.playing() {
			b.dropClip() // one that was abandoned before it could start
		}
		b.clipNext, b.clipTotal, b.starved = 0, m.Total, false
	}
	if b.clipTotal == 0 || m.Chunk != b.clipNext || m.Total != b.clipTotal {
		b.refuse(p, protocol.CodeBadChunk, "audio chunk %d of %d; expected chunk %d", m.Chunk, m.Total, b.clipNext)
		if b.clipTotal > 0 {
			b.dropClip()
		}
		return
	}
	if b.clipNext, b.lastChunkAt = b.clipNext+1, b.now; b.clipNext == b.clipTotal {
		b.clipNext, b.clipTotal = 0, 0
	}
	if len(b.samples)+len(m.PCM) > speakerBuffer {
		b.refuse(p, protocol.CodeBusy, "audio chunk %d was dropped: the buffer is full; send in real time", m.Chunk)
		return
	}
	b.queueSound(m.PCM)
}

func (b *Board) dropClip() {
	b.speaker = speaker{playDue: Never, underruns: b.underruns}
}

func (b *Board) queueSound(samples []int16) {
	b.samples = append(b.samples, samples...)
	if b.playDue == Never && b.canPlay() {
		b.playDue = b.now
	}
}

func (b *Board) canPlay() bool { return b.clipTotal == 0 || len(b.samples) >= prebuffer }

// play gives the speaker its next 16 ms.
func (b *Board) play() {
	b.playDue = nextPeriod(b.playDue, protocol.ChunkTime, b.now)
	switch {
	case len(b.samples) > 0 && (!b.starved || b.canPlay()):
		count := min(len(b.samples), protocol.ChunkSamples)
		b.Hardware.Play(b.samples[:count])
		b.samples, b.starved = b.samples[count:], false
	case b.clipTotal == 0 || b.now-b.lastChunkAt >= clipTimeout:
		b.dropClip()
	default:
		if !b.starved {
			b.starved = true
			b.underruns++
			b.note(Underrun, NoPort, "audio underrun before chunk %d of %d", b.clipNext, b.clipTotal)
			b.log(protocol.LevelWarn, "audio underrun")
		}
		b.Hardware.Play(silence[:])
	}
}
