package metrics_test

import (
	"fmt"
	"time"

	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// The metrics of two robots add up exactly.
func Example() {
	var quick, slow metrics.Set
	quick.Time(metrics.HelloAck, 2*time.Millisecond)
	slow.Time(metrics.HelloAck, 40*time.Millisecond)
	quick.Merge(&slow)
	fmt.Println(quick.SummariesByName()["hello_ack_ms"])
	// Output: p50 2.0, p95 40.0, p99 40.0, max 40.0, of 2
}
