package mqttclient

import (
	"fmt"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/dev/mqttsink"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// BenchmarkFleetTick is one robot's two frames and their write, in a fleet of
// 2,000. The sink shares the process, so its work is included.
func BenchmarkFleetTick(b *testing.B) {
	sink := transporttest.Must(mqttsink.Listen("0", nil))(b)
	b.Cleanup(func() { _ = sink.Close() })
	robots := openFleet(b, sink, 2000)
	frames := [][]byte{make([]byte, 60), make([]byte, 30)}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		robots[i%len(robots)].Send(frames...)
	}
}

// openFleet opens count links at once, and waits until the sink has every greeting.
func openFleet(t testing.TB, sink *mqttsink.Sink, count int) []*transporttest.Robot {
	target := transporttest.Must(ParseTarget(sink.URL(), ""))(t)
	robots := make([]*transporttest.Robot, count)
	for i := range robots {
		robots[i] = open(t, New(target, fmt.Sprint("robot-", i)), fmt.Sprintf("0x%064x", i))
	}
	transporttest.Await(t, "every greeting", func() bool { return sink.Messages() == uint64(count) })
	return robots
}
