package device

import (
	"slices"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func frameOf(t protocol.Type, payload ...byte) []byte {
	id, _ := protocol.DefaultProfile().ID(t)
	return protocol.AppendFrame(nil, id, 0, payload)
}

// firstRefused gives a guard writes in turn, and returns the index of the first that it refuses, or -1.
func firstRefused(allowed string, writes ...[]byte) int {
	g := guard{profile: protocol.DefaultProfile()}
	return slices.IndexFunc(writes, func(data []byte) bool {
		return g.admit(data, func(what, allowance string) string {
			if allowance == allowed {
				return ""
			}
			return what
		}) != nil
	})
}

func TestAFramePassesOnlyWithItsAllowance(t *testing.T) {
	const none, both = "none", "both"
	for needed, frames := range map[string][][]byte{
		none: {
			frameOf(protocol.TypeCmdMode, 0), frameOf(protocol.TypeCmdActuator, 0), frameOf(protocol.TypeCmdStop), frameOf(protocol.TypeCmdDisplay, 0, 2),
			frameOf(protocol.TypeProvision, 1), frameOf(protocol.TypePairChallenge, make([]byte, 113)...), protocol.AppendFrame(nil, 0x6F, 0, nil),
		},
		scenario.Motion: {frameOf(protocol.TypeCmdMode, 1), frameOf(protocol.TypeCmdMode, 2), frameOf(protocol.TypeCmdActuator, 9, 0, 0, 0)},
		scenario.Store: {
			frameOf(protocol.TypeCalSet, 0xA0), frameOf(protocol.TypeSkillLoad, 0, 0, 2, 0), frameOf(protocol.TypeProvision, 0xA0),
			frameOf(protocol.TypePairChallenge, make([]byte, 114)...),
		},
		both: {frameOf(protocol.TypeCmdDisplay, 3, 12), protocol.AppendFrame(nil, 0x6F, 0, []byte{1}), frameOf(protocol.TypeSense, 1)},
	} {
		for _, frame := range frames {
			for _, allowed := range []string{none, scenario.Motion, scenario.Store} {
				if passed := firstRefused(allowed, frame) < 0; passed != (needed == none || needed == allowed) {
					t.Errorf("% x needs %s, and with %s passed: %v", frame, needed, allowed, passed)
				}
			}
		}
	}
}

func TestAFrameIsFoundHoweverItIsCutOrWrapped(t *testing.T) {
	skill := frameOf(protocol.TypeCmdMode, 2)
	if at := firstRefused("", slices.Collect(slices.Chunk(skill, 1))...); at != len(skill)-1 {
		t.Errorf("a byte at a time, write %d was refused", at)
	}
	largest := frameOf(protocol.TypeSkillLoad, make([]byte, protocol.MaxPayload)...)
	if at := firstRefused("", frameOf(protocol.TypeCmdStop), largest[:len(largest)-1], largest[len(largest)-1:]); at != 2 {
		t.Errorf("of the largest frame, write %d was refused", at)
	}
	if firstRefused("", frameOf(protocol.TypePing, skill...)) != 0 {
		t.Error("it passed inside a PING, whose start the board may lose")
	}
}

func FuzzNoMotionPassesAfterAnyBytes(f *testing.F) {
	f.Add(frameOf(protocol.TypePing, 1, 2, 3, 4), uint8(0))
	f.Add(frameOf(protocol.TypeCmdAudioPlay, make([]byte, 40)...)[:9], uint8(3))
	f.Fuzz(func(t *testing.T, before []byte, cut uint8) {
		skill := frameOf(protocol.TypeCmdMode, 2)
		at := int(cut) % len(skill)
		if firstRefused(scenario.Store, slices.Concat(before, skill[:at]), skill[at:]) < 0 {
			t.Errorf("skill mode passed after % x, cut at %d", before, at)
		}
	})
}
