package host

import (
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// lateSeqs is how far back a seq may be and still count as late or repeated,
// not as a gap of nearly 256.
const lateSeqs = 16

// Quality is how well a link has carried a board's frames.
type Quality struct {
	// Lost counts the gaps in seq. One of 240 frames or more is undercounted.
	Lost int
	// RoundTrip is from each PING to its first PONG, in milliseconds.
	RoundTrip metrics.Histogram

	nextSeq  byte
	counting bool
	pings    [8]time.Duration // when the last few were sent; 0 once answered
	pinged   int
}

func (q *Quality) notePing(at time.Duration) {
	q.pings[q.pinged%len(q.pings)] = at
	q.pinged++
}

// note takes a frame that could be read.
func (q *Quality) note(at time.Duration, seq byte, m protocol.Message) {
	switch m := m.(type) {
	case *protocol.Hello:
		q.counting = false // the board may have rebooted
	case *protocol.Pong:
		for i, sent := range q.pings {
			if sent > 0 && uint32(sent/time.Millisecond) == m.TimeMs {
				q.RoundTrip.Add(float64(at-sent) / float64(time.Millisecond))
				q.pings[i] = 0
			}
		}
	}
	switch gap := int(seq - q.nextSeq); {
	case !q.counting:
		q.counting = true
	case gap == 255: // repeated
		return
	case gap >= 256-lateSeqs:
		q.Lost = max(0, q.Lost-1)
		return
	default:
		q.Lost += gap
	}
	q.nextSeq = seq + 1
}
