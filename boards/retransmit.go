package boards

import "github.com/isaac-tools/isaac-sim/protocol"

// heldCommands is the last few CMD_* frames sent to a secondary. Section 2.10
// lets a sender retransmit them; assumed: the primary does, once.
type heldCommands struct {
	slots [8]heldCommand
	next  int
}

type heldCommand struct {
	kind  protocol.Type
	frame protocol.Frame // empty once it must not be sent again
}

func (h *heldCommands) add(kind protocol.Type, frame protocol.Frame) {
	// Repeating an overtaken command could restart a motor that was stopped.
	for i := range h.slots {
		held := &h.slots[i]
		if kind == protocol.TypeCmdMode || kind == protocol.TypeCmdStop && held.kind == protocol.TypeCmdActuator {
			held.frame = held.frame[:0]
		}
	}
	slot := &h.slots[h.next]
	slot.kind, slot.frame = kind, append(slot.frame[:0], frame...)
	h.next = (h.next + 1) % len(h.slots)
}

// take gives up the frame that was sent with seq, or nil if it is not held.
func (h *heldCommands) take(seq byte) protocol.Frame {
	for age := range h.slots {
		held := &h.slots[(h.next+len(h.slots)-1-age)%len(h.slots)]
		if frame := held.frame; len(frame) > 0 && frame.Seq() == seq {
			held.frame = frame[:0]
			return frame
		}
	}
	return nil
}

func (b *Board) retransmit(s *secondary, seq byte) {
	frame := s.held.take(seq)
	if frame == nil {
		b.note(NackReceived, s.port.index, "NACK received for frame #%d", seq)
		return
	}
	b.note(NackReceived, s.port.index, "NACK received for frame #%d; sending it again", seq)
	b.frame = protocol.AppendFrame(b.frame[:0], frame.ID(), s.port.seq, frame.Payload())
	s.port.seq++
	b.Outputs.Write(s.port.index, b.frame)
}
