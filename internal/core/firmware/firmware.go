// Package firmware states what each firmware can do, at each revision of the
// protocol. Boards act on it, and scenarios choose their checks by it.
package firmware

import (
	"slices"

	"github.com/isaac-tools/isaac-sim/bodies"
)

// Features is what one board can do, given its firmware, revision and hardware.
// Sections are those of the protocol text.
type Features struct {
	// Identity is true if it has a key and can pair. The scaffolds cannot,
	// whatever their roles.
	Identity bool
	// Network is true if it can be provisioned. That takes a radio, and the
	// Python scaffold never can (section 2.9).
	Network bool
	// SharesLinks is true if it cannot tell its host links apart (section 2.1).
	// They share a handshake and, we assume, a sequence number.
	SharesLinks bool
	// LimitsSetupLinks is true if it serves only provisioning and pairing on a
	// link that is ForSetup.
	LimitsSetupLinks bool
	// CallsVoice is true if it posts what it captures to a voice service.
	CallsVoice bool
	// SwitchedNTC is true if, on external power, it can read the pack's
	// temperature only while charging or during a charge-enable pulse (section 2.6).
	SwitchedNTC bool

	// SetupMessages is true if it has PAIR_CHALLENGE, PAIR_RESULT, PROVISION and
	// PROVISION_ACK.
	SetupMessages bool
	// SetupInCalSet is true if CAL_SET may carry the keys net and pairing.
	SetupInCalSet bool
	// HardwareInHello is true if HELLO gives the hardware's revision and variant.
	HardwareInHello bool
	// PowerDetail is true if it reports the sensors that sensors.Kind marks so.
	PowerDetail bool
}

// Of returns the features of a board, by its index in body.Boards.
func Of(body *bodies.Body, index int) Features {
	board := &body.Boards[index]
	primary, isaac := index == 0, board.Firmware == bodies.Isaac
	hasRadio := slices.ContainsFunc(board.Transports, func(t bodies.Transport) bool { return t.Kind().Wireless })
	return Features{
		Identity:         primary && isaac && board.HasRole(bodies.Identity),
		Network:          primary && hasRadio && board.Firmware != bodies.PythonScaffold,
		SharesLinks:      primary && isaac,
		LimitsSetupLinks: primary && isaac,
		CallsVoice:       isaac,
		SwitchedNTC:      isaac,

		SetupMessages:   board.Revision >= bodies.Rev11,
		SetupInCalSet:   board.Revision < bodies.Rev13,
		HardwareInHello: board.Revision >= bodies.Rev12,
		PowerDetail:     board.Revision >= bodies.Rev12,
	}
}
