package sim

import (
	"bytes"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// framer cuts a host's bytes into frames for faults to act on. Unlike a
// decoder, it passes on the bytes between frames too.
type framer struct {
	partial []byte
	arrived time.Duration
}

// expire notes that bytes have come, and gives up an unfinished frame that has
// waited too long for them, as the board would have done.
func (f *framer) expire(now time.Duration) (discarded []byte) {
	if now-f.arrived >= protocol.PartialFrameTimeout {
		discarded = f.take()
	}
	f.arrived = now
	return discarded
}

func (f *framer) cut(data []byte, yield func([]byte)) {
	data = append(f.take(), data...)
	for len(data) > 0 {
		size, ok := protocol.FrameSize(data)
		if protocol.CouldBeginFrame(data) && (!ok || size > len(data)) {
			f.partial = data
			return
		}
		if !ok {
			if size = 1 + bytes.IndexByte(data[1:], protocol.Magic[0]); size == 0 {
				size = len(data)
			}
		}
		yield(data[:size])
		data = data[size:]
	}
}

// take gives up the start of an unfinished frame.
func (f *framer) take() (partial []byte) {
	partial, f.partial = f.partial, nil
	return partial
}
