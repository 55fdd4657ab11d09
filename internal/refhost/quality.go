package refhost

import (
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// lateSeqs is how far back a seq may be and still count as late or repeated,
// not as a gap of nearly 256.
const lateSeqs = 16

// quality measures how well a link has carried a board's frames.
type quality struct {
	// lost counts the gaps in seq. One of 240 frames or more is undercounted.
	lost int
	// roundTrips has the time from each PING to its first PONG, in milliseconds.
	roundTrips metrics.Histogram

	nextSeq  byte
	counting bool
	pings    [8]time.Duration // when the last few were sent; 0 once answered
	pinged   int
}

// observe is a host.Config.OnFrame.
func (q *quality) observe(at time.Duration, direction protocol.Direction, frame protocol.Frame, m protocol.Message) {
	if direction == protocol.ToHost && m != nil {
		q.received(at, frame.Seq(), m)
	} else if _, isPing := m.(*protocol.Ping); isPing {
		q.pings[q.pinged%len(q.pings)] = at
		q.pinged++
	}
}

func (q *quality) received(at time.Duration, seq byte, m protocol.Message) {
	switch m := m.(type) {
	case *protocol.Hello:
		q.counting = false // the board may have rebooted
	case *protocol.Pong:
		for i, sent := range q.pings {
			if sent > 0 && uint32(sent/time.Millisecond) == m.TimeMs {
				q.roundTrips.Add(float64(at-sent) / float64(time.Millisecond))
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
		q.lost = max(0, q.lost-1)
		return
	default:
		q.lost += gap
	}
	q.nextSeq = seq + 1
}
