package sim

import (
	"time"

	"github.com/isaac-tools/isaac-sim/boards"
)

// EffectKind says what a robot wants done.
type EffectKind uint8

// The kinds of effect.
const (
	// Write sends Bytes to the host. On MQTT they are one message. On BLE they
	// go in notifications that fit the MTU, which is Number.
	Write EffectKind = iota
	// Open, on MQTT, makes one attempt at a session under the robot's ID. The
	// caller answers with a LinkUp input if it succeeds, and always in the end
	// with LinkDown. On other links it lets hosts in again after Close.
	Open
	// Close ends the session or attempt, after the writes before it, and keeps
	// hosts away until Open.
	Close
	// Persist stores Memory durably. The caller answers with Stored.
	Persist
	// CallVoice posts Voice to the voice service. The caller answers with a
	// VoiceReply that names the call by its Number.
	CallVoice
	// SetMTU gives, in Number, the MTU of later BLE connections.
	SetMTU
)

// Effect is something for the robot's caller to do. Link indexes Config.Links.
type Effect struct {
	Kind   EffectKind
	Link   int
	At     time.Duration
	Bytes  []byte
	Number int

	Memory *boards.Memory
	Voice  *boards.VoiceRequest
}

// TakeEffects returns the effects since the last call, in order. They are
// valid until the next call of any other method that takes a time.
func (r *Robot) TakeEffects() []Effect {
	effects := r.effects
	r.effects, r.effectBytes = r.effects[:0], r.effectBytes[:0]
	if r.releaseBuffers {
		r.effects, r.effectBytes, r.releaseBuffers = nil, nil, false
	}
	return effects
}

func (l *link) emit(kind EffectKind, data []byte) {
	r := l.robot
	start := len(r.effectBytes)
	r.effectBytes = append(r.effectBytes, data...)
	r.effects = append(r.effects, Effect{Kind: kind, Link: l.index, At: r.now, Bytes: r.effectBytes[start:], Number: l.mtu})
}
