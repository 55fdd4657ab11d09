package boards

import (
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// heldCommands is the mode and the values that a secondary should now hold,
// given all the commands forwarded to it.
//
// Section 2.10 lets a sender retransmit commands, but the one that a NACK names
// is not enough. Later ones may have overtaken it, its seq may be the damaged
// byte, and a damaged length can swallow the frames after it. Assumed: the
// primary answers any NACK by sending the mode and the values that still stand.
type heldCommands struct {
	mode    protocol.Mode
	hasMode bool
	modeAt  time.Duration // when the mode last changed
	values  []heldValue   // by local index

	// safetyDue is when the secondary would stop if it had lost no frame.
	safetyDue time.Duration
	// repeated is true from a retransmission until the host's next frame, so
	// that a broken bus cannot keep NACKs and retransmissions going for ever.
	repeated bool
	// prolonged is true while a retransmission, not the host, was the last to
	// feed the secondary's safety timer.
	prolonged bool
}

type heldValue struct {
	held   bool
	value  int
	sentAt time.Duration
}

// add records a message that is being forwarded. mode is the primary's.
func (h *heldCommands) add(now time.Duration, mode protocol.Mode, m protocol.Message) {
	h.repeated = false
	switch m := m.(type) {
	case *protocol.CmdMode:
		if !h.hasMode || h.mode != m.Mode {
			h.mode, h.hasMode, h.modeAt = m.Mode, true, now
			h.stop()
			h.feed(now, m.Mode)
		}
	case *protocol.CmdStop:
		h.stop()
	case *protocol.CmdActuator:
		for _, entry := range m.Entries {
			h.values[entry.Index] = heldValue{true, entry.Value, now}
		}
		h.feed(now, mode)
	case *protocol.Ping:
		h.feed(now, mode)
	}
}

func (h *heldCommands) stop() {
	for i := range h.values {
		h.values[i] = heldValue{held: true}
	}
}

func (h *heldCommands) feed(now time.Duration, mode protocol.Mode) {
	h.safetyDue, h.prolonged = Never, false
	if mode == protocol.ModeTeleop {
		h.safetyDue = now + protocol.SafetyTimeout
	}
}

// forgetMotion drops the values other than 0 that were sent by a time. It is for
// a secondary that may have stopped by itself, which must not be started again.
func (h *heldCommands) forgetMotion(sentBy time.Duration) {
	for i, v := range h.values {
		if v.value != 0 && v.sentAt <= sentBy {
			h.values[i] = heldValue{}
		}
	}
}

// forgetBoard drops what was meant for a secondary before it booted, at bootedAt
// or a little later.
func (h *heldCommands) forgetBoard(bootedAt time.Duration) {
	if h.modeAt < bootedAt {
		h.hasMode = false
		h.forgetMotion(Never)
	}
}

// retransmit answers a secondary's NACK.
func (b *Board) retransmit(s *secondary, seq byte) {
	h := &s.held
	if h.repeated || !h.hasMode && !slices.ContainsFunc(h.values, func(v heldValue) bool { return v.held }) {
		b.note(NackReceived, s.port.index, "NACK received for frame #%d", seq)
		return
	}
	b.note(NackReceived, s.port.index, "NACK received for frame #%d; sending the standing commands again", seq)
	h.repeated = true
	if h.hasMode {
		b.send(s.port, &protocol.CmdMode{Mode: h.mode})
	}
	if !slices.ContainsFunc(h.values, func(v heldValue) bool { return !v.held || v.value != 0 }) {
		b.send(s.port, &protocol.CmdStop{})
		return
	}
	var entries []protocol.Entry
	for i := range h.values {
		if v := &h.values[i]; v.held {
			entries = append(entries, protocol.Entry{Index: i, Value: v.value})
			v.sentAt, h.prolonged = b.now, true
		}
	}
	for chunk := range slices.Chunk(entries, b.Profile.Capacity(protocol.TypeCmdActuator)) {
		b.send(s.port, &protocol.CmdActuator{Entries: chunk})
	}
}

// followSafetyStop runs when a secondary's safety stop is due. If a
// retransmission has put that off, the primary stops it on time.
func (b *Board) followSafetyStop(s *secondary) {
	if s.held.prolonged {
		b.send(s.port, &protocol.CmdStop{})
	}
	s.held.stop()
	s.held.safetyDue, s.held.prolonged = Never, false
}
