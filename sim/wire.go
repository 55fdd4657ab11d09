package sim

import (
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

const (
	bitsPerByte = 10 // 8N1: a start bit, eight data bits and a stop bit
	// uartBuffer is how many bytes may wait for a UART before frames are dropped.
	uartBuffer = 4096
)

// wire is one direction of a link. On a UART, a write arrives 10 bits a byte
// after the line is free; on other links, at once.
type wire struct {
	link      *link
	direction protocol.Direction
	baud      int // 0 for no limit

	freeAt  time.Duration
	queue   []packet // by due time
	queued  int      // bytes
	spare   [][]byte // buffers of delivered packets
	dropped uint64
}

type packet struct {
	due  time.Duration
	data []byte
}

func (w *wire) send(data []byte) {
	if w.baud == 0 {
		w.link.deliver(w.direction, data)
		return
	}
	if w.queued+len(data) > uartBuffer {
		if w.dropped++; w.dropped == 1 {
			w.link.record(Overrun, "the UART cannot carry this much at %d baud, and is dropping frames", w.baud)
		}
		return
	}
	w.freeAt = max(w.freeAt, w.link.robot.now) + time.Duration(len(data))*bitsPerByte*time.Second/time.Duration(w.baud)
	w.enqueue(w.freeAt, data)
}

func (w *wire) enqueue(due time.Duration, data []byte) {
	var buffer []byte
	if last := len(w.spare) - 1; last >= 0 {
		buffer, w.spare = w.spare[last], w.spare[:last]
	}
	w.queue = append(w.queue, packet{due, append(buffer, data...)})
	w.queued += len(data)
}

func (w *wire) nextDue() time.Duration {
	if len(w.queue) == 0 {
		return Never
	}
	return w.queue[0].due
}

func (w *wire) deliverDue() {
	for w.nextDue() <= w.link.robot.now {
		data := w.queue[0].data
		w.queue, w.queued = slices.Delete(w.queue, 0, 1), w.queued-len(data)
		w.link.deliver(w.direction, data)
		w.spare = append(w.spare, data[:0])
	}
}

// Dropped counts the frames lost inside the robot, to a UART too slow for them.
func (r *Robot) Dropped() (frames uint64) {
	for i := range r.links {
		frames += r.links[i].toHost.dropped + r.links[i].toBoard.dropped
	}
	return frames
}
