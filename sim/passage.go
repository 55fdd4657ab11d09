package sim

import (
	"bytes"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Fate is a set of things that happened to a frame. A frame that arrived as it
// was sent, and was not refused, has none.
type Fate uint16

// Faults can do any of these to a frame on its way.
const (
	Injected   Fate = 1 << iota // a fault made it
	Duplicated                  // it is an extra copy
	Corrupted
	Truncated
	Delayed

	// At most one of the rest ends a frame's passage.

	Dropped    // by a fault
	LinkLost   // its link closed, or carried nothing
	Overflowed // a UART's buffer was full, or a fault's
	Unheard    // the board was off or hung
	Swallowed  // the board took it for the rest of an unfinished frame
	Skipped    // the board found no frame in these bytes
	Unfinished // the board gave up waiting for the rest
	Refused    // the board answered with a NACK or an ERR
)

// Passage is a frame, or a run of bytes that is none, and what became of it.
// Its slices are valid during the call.
type Passage struct {
	At        time.Duration // when it arrived, or was lost
	LinkIndex int           // as in Traffic
	Link      string
	Direction protocol.Direction
	Board     int // as in Traffic
	Fate      Fate
	// Data is the bytes as they arrived, or were lost.
	Data []byte
	// Sent is what the sender wrote, if a fault has made that differ from Data.
	Sent []byte
	// Delay is how long a Delayed frame was on its way.
	Delay time.Duration
	// Answer is the NACK or ERR that a Refused frame got.
	Answer protocol.Frame
}

// transit is what faults have done to some bytes on a wire.
type transit struct {
	data   []byte
	fate   Fate
	origin *faults.Origin // nil if no fault has hit them
}

func transitOf(p *faults.Parcel) transit {
	t := transit{data: p.Data, origin: p.Origin}
	if p.Injected {
		t.fate |= Injected
	} else if p.Added {
		t.fate |= Duplicated
	}
	if p.Late {
		t.fate |= Delayed
	}
	if p.Origin != nil && len(p.Data) < len(p.Origin.Data) {
		t.fate |= Truncated
	}
	if p.Origin != nil && !bytes.HasPrefix(p.Origin.Data, p.Data) {
		t.fate |= Corrupted
	}
	return t
}

// passage describes data, which is all or a part of what is in transit.
func (w *wire) passage(t *transit, data []byte, end Fate) Passage {
	l := w.link
	p := Passage{At: l.robot.now, LinkIndex: l.index, Link: l.Name, Direction: w.direction, Board: l.far, Fate: t.fate | end, Data: data}
	if t.fate&(Corrupted|Truncated) != 0 {
		p.Sent = t.origin.Data
	} else if _, isFrame := frametext.WholeFrame(data); t.fate&Injected != 0 && !isFrame && len(data) < len(t.data) {
		p.Sent = t.data
	}
	if t.fate&Delayed != 0 {
		p.Delay = p.At - t.origin.At
	}
	return p
}

// showEnd reports bytes that no board will report: each frame that they begin with, and then the rest.
func (w *wire) showEnd(t transit, end Fate) {
	r, rest := w.link.robot, t.data
	if !r.showsPassages {
		return
	}
	if t.fate&(Corrupted|Truncated) == 0 {
		for frame := range protocol.Frames(t.data) {
			r.showPassage(w.passage(&t, frame, end))
			rest = rest[len(frame):]
		}
	}
	if len(rest) > 0 {
		r.showPassage(w.passage(&t, rest, end))
	}
}

// reception follows bytes into a board, to learn what it makes of them.
type reception struct {
	// wire is the one that is delivering, or nil, and arriving is what it delivers.
	wire     *wire
	arriving transit
	reported bool // the board has accounted for what is arriving

	// handling is the frame that the board is acting on, and may yet refuse. Its Data
	// is a copy, and is empty if there is no such frame.
	handling Passage
}

// follow hands data to a board, and reports what becomes of it. data is the last piece of t, if t has any bytes.
func (n *node) follow(w *wire, data []byte, t transit) {
	if !n.running() {
		w.showEnd(t, Unheard)
		return
	}
	in := &n.robot.reception
	in.wire, in.arriving, in.reported = w, t, false
	n.input(w.port, data)
	n.robot.showHandled()
	in.wire, in.arriving = nil, transit{}
	if in.reported || n.board == nil {
		return
	}
	if _, isFrame := frametext.WholeFrame(t.data); isFrame {
		w.showEnd(t, Swallowed)
	} else if t.fate&^Delayed != 0 {
		w.showEnd(t, 0)
	}
}

// found describes bytes that a board's decoder has finished with, and what faults did to them.
func (w *wire) found(data []byte, end Fate) Passage {
	in := &w.link.robot.reception
	if in.wire == w && end != Unfinished && bytes.Contains(in.arriving.data, data) {
		// A mere part of a whole frame is what is left once the frame has been swallowed.
		if _, isFrame := frametext.WholeFrame(in.arriving.data); !isFrame || len(data) == len(in.arriving.data) {
			in.reported = true
			return w.passage(&in.arriving, data, end)
		}
	}
	return w.passage(&transit{}, data, end)
}

// beginHandling keeps back a frame that a board has received, until it is clear whether the board refuses it.
func (w *wire) beginHandling(frame protocol.Frame) {
	r := w.link.robot
	r.showHandled()
	in := &r.reception
	in.handling.Data = append(in.handling.Data, frame...)
	in.handling = w.found(in.handling.Data, 0)
	if r.reception.wire == nil {
		r.showHandled() // a real board answers in its own time
	}
}

// noteAnswer ends the handling of a frame, since its board is writing on a link.
func (l *link) noteAnswer(frame protocol.Frame) {
	r := l.robot
	if handling := &r.reception.handling; len(handling.Data) > 0 && handling.LinkIndex == l.index {
		if t, known := r.config.Profile.Type(frame.ID()); known && (t == protocol.TypeNack || t == protocol.TypeErr) {
			handling.Fate, handling.Answer = handling.Fate|Refused, frame
		}
	}
	r.showHandled()
}

// showHandled reports the frame that a board was acting on, if there is one.
func (r *Robot) showHandled() {
	if handling := &r.reception.handling; len(handling.Data) > 0 {
		r.showPassage(*handling)
		handling.Data = handling.Data[:0]
	}
}

// showSkipped is a board's Config.OnSkip.
func (n *node) showSkipped(port int, data []byte, unfinished bool) {
	l, outward := n.linkAt(port)
	end := Skipped
	if unfinished {
		end = Unfinished
	}
	n.robot.showHandled()
	n.robot.showPassage(l.wire(protocol.Both&^outward).found(data, end))
}
