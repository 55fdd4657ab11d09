package sim

import (
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/faults"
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
}

// send takes one whole frame.
func (w *wire) send(frame []byte) {
	switch {
	case w.link.muted:
		w.link.robot.metrics.Counters[metrics.FaultDrops]++
	case len(w.faults) > 0:
		p := faults.Parcel{Data: frame}
		if size, ok := protocol.FrameSize(frame); ok && size == len(frame) {
			p.Type, p.Typed = w.link.robot.config.Profile.Type(protocol.Frame(frame).ID())
		}
		w.pass(0, p)
	case w.baud == 0 && len(w.queue) == 0:
		w.link.deliver(w.direction, frame)
	default:
		w.transmit(faults.Parcel{Data: frame})
	}
}

// sendStream takes bytes that may be cut anywhere, as a host's are.
func (w *wire) sendStream(data []byte) {
	if len(w.faults) == 0 {
		w.send(data)
	} else {
		w.framer.cut(w.link.robot.now, data, w.send)
	}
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
		r.metrics.Counters[counter]++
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
		data, thenDown := w.queue[0].data, w.queue[0].thenDown
		if len(w.queue) > shortQueue {
			w.queue = w.queue[1:]
		} else {
			w.queue = slices.Delete(w.queue, 0, 1)
		}
		w.queued -= len(data)
		w.link.deliver(w.direction, data)
		w.spare = append(w.spare, data[:0])
		if thenDown > 0 {
			w.link.closeFor(thenDown)
		}
	}
	// Only a fault makes a host link queue, and a fleet cannot afford to keep what a burst took.
	if w.baud == 0 && len(w.faults) == 0 && len(w.queue) == 0 && w.spare != nil {
		w.queue, w.spare, w.link.robot.releaseBuffers = nil, nil, true
	}
}

// shortQueue is the length up to which a queue is shifted in place, which
// allocates nothing; a longer one would take quadratic time.
const shortQueue = 32

// reset loses all that is on its way, as the end of a session does.
func (w *wire) reset() {
	w.queue, w.queued, w.freeAt, w.framer = w.queue[:0], 0, 0, framer{}
	for _, f := range w.faults {
		f.held, f.heldBytes = nil, 0
	}
}
