package sim

import (
	"bytes"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

const (
	bitsPerByte = 10 // 8N1: a start bit, eight data bits and a stop bit
	// uartBuffer is how many bytes may wait for a UART before frames are dropped.
	uartBuffer = 4096
	// faultBuffer bounds what a fault can keep waiting, unless it says otherwise.
	faultBuffer = 1 << 20
)

// wire is one direction of a link. Frames pass its faults, and then the line:
// on a UART a write arrives 10 bits a byte after the line is free, and on
// other links at once.
type wire struct {
	link      *link
	direction protocol.Direction
	baud      int // 0 for no limit
	// receiver is the board at the end, or nil for a host, and port is that board's.
	receiver *node
	port     int

	faults []*wireFault // in the order that they began
	framer framer

	freeAt  time.Duration
	queue   []packet // by due time
	queued  int      // bytes
	spare   [][]byte // buffers of delivered packets
	overran bool
}

type packet struct {
	due      time.Duration
	data     []byte
	thenDown time.Duration // as in faults.Parcel
	// marked is what faults did to the parcel, if they did anything and anyone is watching. Only
	// the last piece of a parcel has its bytes.
	marked *transit
}

// transitFrom returns what a packet's mark says, or a plain transit of its data.
func transitFrom(data []byte, marked *transit) transit {
	if marked != nil {
		return *marked
	}
	return transit{data: data}
}

// lose counts and reports a parcel that goes no further.
func (w *wire) lose(p *faults.Parcel, counter metrics.Counter, end Fate) {
	w.link.robot.metrics.Counters[counter]++
	w.showEnd(transitOf(p), end)
}

// send takes one whole frame.
func (w *wire) send(frame []byte) {
	switch {
	case w.link.muted:
		w.lose(&faults.Parcel{Data: frame}, metrics.FaultDrops, LinkLost)
	case len(w.faults) > 0:
		p := faults.Parcel{Data: frame}
		if whole, ok := frametext.WholeFrame(frame); ok {
			p.Type, p.Typed = w.link.robot.config.Profile.Type(whole.ID())
		}
		w.pass(0, p)
	case w.baud == 0 && len(w.queue) == 0:
		w.deliver(frame, nil)
	default:
		w.transmit(faults.Parcel{Data: frame})
	}
}

// sendStream takes bytes that may be cut anywhere, as a host's are.
func (w *wire) sendStream(data []byte) {
	if len(w.faults) == 0 {
		w.send(data)
		return
	}
	w.showEnd(transit{data: w.framer.expire(w.link.robot.now)}, Unfinished)
	w.framer.cut(data, w.send)
}

// transmit puts a parcel on the line.
func (w *wire) transmit(p faults.Parcel) {
	r := w.link.robot
	limit, counter := p.Buffer, metrics.FaultDrops
	if limit == 0 && w.baud > 0 {
		limit, counter = uartBuffer, metrics.Overruns
	} else if limit == 0 {
		limit = faultBuffer
	}
	if w.queued+len(p.Data) > limit {
		w.lose(&p, counter, Overflowed)
		if counter == metrics.Overruns && !w.overran {
			w.overran = true
			w.link.record(Overrun, "the UART cannot carry this much at %d baud, and is dropping frames", w.baud)
		}
		return
	}
	w.freeAt = max(w.freeAt, r.now)
	if p.PieceSize == 0 {
		p.PieceSize = len(p.Data)
	}
	first := len(w.queue)
	for piece := range slices.Chunk(p.Data, p.PieceSize) {
		took := max(w.lineTime(len(piece)), p.PieceGap)
		if p.BytesPerSecond > 0 {
			took = max(took, time.Duration(float64(len(piece))/p.BytesPerSecond*float64(time.Second)))
		}
		w.freeAt += took
		w.enqueue(piece)
	}
	if p.ThenDown > 0 {
		w.queue[len(w.queue)-1].thenDown = p.ThenDown
	}
	if r.showsPassages && (p.Origin != nil || p.Injected) {
		markPieces(w.queue[first:], &p)
	}
}

// markPieces notes on the pieces of a parcel what faults did to it.
func markPieces(pieces []packet, p *faults.Parcel) {
	p.Late = p.Origin != nil && (p.Late || p.BytesPerSecond > 0 || p.PieceGap > 0)
	early, last := new(transit), transitOf(p)
	last.data = bytes.Clone(p.Data)
	for i := range pieces {
		pieces[i].marked = early
	}
	pieces[len(pieces)-1].marked = &last
}

func (w *wire) lineTime(bytes int) time.Duration {
	if w.baud == 0 {
		return 0
	}
	return time.Duration(bytes) * bitsPerByte * time.Second / time.Duration(w.baud)
}

func (w *wire) enqueue(data []byte) {
	var buffer []byte
	if last := len(w.spare) - 1; last >= 0 {
		buffer, w.spare = w.spare[last], w.spare[:last]
	}
	w.queue = append(w.queue, packet{due: w.freeAt, data: append(buffer, data...)})
	w.queued += len(data)
}

// hurry lets what is queued go at the line's own speed, once a fault that
// slowed it has ended.
func (w *wire) hurry() {
	w.freeAt = w.link.robot.now
	for i := range w.queue {
		w.freeAt += w.lineTime(len(w.queue[i].data))
		w.queue[i].due = w.freeAt
	}
}

// flush delivers at once all that is on its way.
func (w *wire) flush() {
	for _, f := range w.faults {
		f.release(Never)
	}
	w.hurry()
	w.deliverDue()
}

func (w *wire) nextDue() time.Duration {
	due := Never
	if len(w.queue) > 0 {
		due = w.queue[0].due
	}
	for _, f := range w.faults {
		if len(f.held) > 0 {
			due = min(due, f.held[0].due)
		}
	}
	return due
}

func (w *wire) deliverDue() {
	now := w.link.robot.now
	for _, f := range w.faults {
		f.release(now)
	}
	for len(w.queue) > 0 && w.queue[0].due <= now {
		next := w.queue[0]
		if len(w.queue) > shortQueue {
			w.queue = w.queue[1:]
		} else {
			w.queue = slices.Delete(w.queue, 0, 1)
		}
		w.queued -= len(next.data)
		w.deliver(next.data, next.marked)
		w.spare = append(w.spare, next.data[:0])
		if next.thenDown > 0 {
			w.link.closeFor(next.thenDown)
		}
	}
	// Only a fault makes a host link queue, and a fleet cannot afford to keep what a burst took.
	if w.baud == 0 && len(w.faults) == 0 && len(w.queue) == 0 && w.spare != nil {
		w.queue, w.spare, w.link.robot.releaseBuffers = nil, nil, true
	}
}

// deliver hands bytes to whatever is at the end of the wire. marked is as in packet.
func (w *wire) deliver(data []byte, marked *transit) {
	switch r := w.link.robot; {
	case w.receiver != nil && r.showsPassages:
		w.receiver.follow(w, data, transitFrom(data, marked))
	case w.receiver != nil:
		w.receiver.input(w.port, data)
	case w.link.up:
		r.metrics.Counters[metrics.Written]++
		w.link.showHostBytes(protocol.ToHost, data)
		w.link.countNotifications(len(data))
		w.link.emit(Write, data)
		if r.showsPassages {
			w.showEnd(transitFrom(data, marked), 0)
		}
	default:
		w.showEnd(transitFrom(data, marked), LinkLost)
	}
}

// shortQueue is the length up to which a queue is shifted in place, which
// allocates nothing; a longer one would take quadratic time.
const shortQueue = 32

// reset loses all that is on its way, as the end of a session does.
func (w *wire) reset() {
	for i := range w.queue {
		w.showEnd(transitFrom(w.queue[i].data, w.queue[i].marked), LinkLost)
	}
	for _, f := range w.faults {
		for i := range f.held {
			w.showEnd(transitOf(&f.held[i].Parcel), LinkLost)
		}
		f.held, f.heldBytes = nil, 0
	}
	w.showEnd(transit{data: w.framer.partial}, LinkLost)
	w.queue, w.queued, w.freeAt, w.framer = w.queue[:0], 0, 0, framer{}
}
