package refhost

import (
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/host"
)

func TestLossAndLatency(t *testing.T) {
	var q quality
	h := host.New(host.Config{OnFrame: q.observe})
	h.LinkUp(0)
	h.Advance(250 * time.Millisecond)
	arrive := func(m protocol.Message, seqs ...byte) {
		for _, seq := range seqs {
			data, _ := protocol.DefaultProfile().Append(nil, seq, m)
			h.Input(257*time.Millisecond, data)
		}
	}
	arrive(&protocol.Enc{}, 250, 251, 254, 255, 1) // three lost, across the wrap
	arrive(&protocol.Enc{}, 1, 3, 2)               // one repeated, and one late
	arrive(&protocol.Hello{ProtoVer: 1}, 100)      // a reboot
	arrive(&protocol.Pong{TimeMs: 250}, 101, 102)  // from two boards
	if trips := q.roundTrips.Summary(); q.lost != 3 || trips.Count != 1 || trips.Max != 7 {
		t.Errorf("%d lost; round trips %v", q.lost, trips)
	}
}
