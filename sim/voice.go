package sim

import (
	"slices"

	"github.com/isaac-tools/isaac-sim/boards"
)

// Microphone is what a robot hears, at 16 kHz.
type Microphone interface {
	// Listen fills in the next samples, which start as silence. It must not block.
	Listen(samples []int16, firstOfCapture bool)
}

// Clip is a Microphone that plays its samples from the start in each capture.
type Clip struct {
	Samples []int16
	next    int
}

// Listen implements Microphone.
func (c *Clip) Listen(samples []int16, firstOfCapture bool) {
	if firstOfCapture {
		c.next = 0
	}
	c.next += copy(samples, c.Samples[c.next:])
}

// voiceReply ends a call. A board that has rebooted or called again since does not get it.
func (r *Robot) voiceReply(call int, reply []int16, err error) {
	if primary := &r.nodes[0]; r.calling && call == r.calls {
		reply = slices.Clone(reply)
		primary.giveAnswer(func(board *boards.Board) { board.VoiceReply(primary.now(), reply, err) })
	}
}
