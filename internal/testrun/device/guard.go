package device

import (
	"fmt"
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// guard checks the bytes that go to a board, whatever step or fault made them.
// It cannot know the state of the board's decoder, so it looks for a frame at
// every offset: across writes, and inside other frames.
type guard struct {
	profile *protocol.Profile
	tail    []byte // the last bytes admitted, as far back as a frame can reach
}

// admit fails if data would complete a frame for which refusal gives a reason.
func (g *guard) admit(data []byte, refusal func(what, allowance string) string) error {
	stream := slices.Concat(g.tail, data)
	for start := range stream {
		size, ok := protocol.FrameSize(stream[start:])
		end := start + size
		if !ok || end <= len(g.tail) || end > len(stream) {
			continue
		}
		frame := protocol.Frame(stream[start:end])
		for _, allowance := range g.needs(frame) {
			if reason := refusal(nameOf(g.profile, frame.ID()), allowance); reason != "" {
				return scenario.Skip(reason)
			}
		}
	}
	g.tail = stream[max(0, len(stream)-protocol.MaxFrame):]
	return nil
}

// needs lists the allowances that a frame needs. What is not known to be
// harmless needs them all.
func (g *guard) needs(frame protocol.Frame) []string {
	motion, store, both := []string{scenario.Motion}, []string{scenario.Store}, []string{scenario.Motion, scenario.Store}
	unless := func(harmless bool, allowances []string) []string {
		if harmless {
			return nil
		}
		return allowances
	}
	if !frame.Intact() {
		return nil
	}
	payload := frame.Payload()
	m, err := g.profile.NewParser().Parse(frame)
	switch t, _ := g.profile.Type(frame.ID()); t {
	case protocol.TypeHelloAck, protocol.TypePing, protocol.TypePong, protocol.TypeNack, protocol.TypeErr,
		protocol.TypeCmdStop, protocol.TypeCalGet, protocol.TypeCmdAudioPlay:
		return nil
	case protocol.TypeCmdActuator:
		// Even a value of 0 may be clamped to a servo's limit. An entry takes two bytes or more.
		return unless(len(payload) < 2, motion)
	case protocol.TypeCmdMode:
		// Skill mode runs a stored skill, and the others may power servos.
		return unless(len(payload) == 0 || err == nil && m.(*protocol.CmdMode).Mode == protocol.ModeIdle, motion)
	case protocol.TypeCmdDisplay:
		// NOTIFY feeds the rules, and may confirm a pairing.
		return unless(len(payload) == 0 || err == nil && g.profile.DisplayOps.Name(m.(*protocol.CmdDisplay).Op) != protocol.OpNotify, both)
	case protocol.TypeCalSet, protocol.TypeSkillLoad:
		return store
	case protocol.TypePairChallenge:
		// Anyone could press the button. One that is too short is stated to be refused.
		return unless(err != nil, store)
	case protocol.TypeProvision:
		const firstCBORMap = 0xA0 // what starts lower is a number, a string or an array
		return unless(len(payload) == 0 || payload[0] < firstCBORMap, store)
	}
	return unless(len(payload) == 0, both)
}

// nameOf writes a type byte for people, such as "PING (0x03)".
func nameOf(profile *protocol.Profile, id byte) string {
	if t, known := profile.Type(id); known {
		return fmt.Sprintf("%s (0x%02X)", t, id)
	}
	return fmt.Sprintf("type 0x%02X", id)
}
