package metrics

import (
	"fmt"
	"time"
)

// Timing is something that a host takes time to do.
type Timing int

// The timings, which are kept in milliseconds.
const (
	HelloAck Timing = iota
	PingGap
	PingRoundTrip
	Recovery
	Lag
	CPUBurst
	timingCount
)

// Counter is something that happens a number of times.
type Counter int

// The counters.
const (
	Sent Counter = iota
	Received
	SafetyStops
	NacksSent
	ErrsSent
	NacksReceived
	ErrsReceived
	Reconnects
	Reboots
	FaultDrops
	Overruns
	LinkDownDrops
	Written
	// Only a live run as a whole has these.
	QueueDrops
	BrokerDrops
	LagDrops
	counterCount
)

// RobotCounters is how many of the counters, from the first, each robot has.
const RobotCounters = QueueDrops

// Definition names a timing or a counter, for thresholds, reports and docs.
type Definition struct {
	Name, Doc string
}

// Timings is indexed by Timing.
var Timings = [timingCount]Definition{
	HelloAck:      {"hello_ack_ms", "From a session's first HELLO to the host's HELLO_ACK. A robot that has never had a session has waited since power-on."},
	PingGap:       {"ping_gap_ms", "Between a host's PINGs, within one session. The wait for the first, and one left open, count once they are over 300 ms."},
	PingRoundTrip: {"ping_rtt_ms", "From a board's PING to the host's PONG; it needs the profile's `board_ping`."},
	Recovery:      {"recovery_ms", "From the loss of an acknowledged session, or the end of the fault that caused it, to the next HELLO_ACK."},
	Lag:           {"lag_ms", "How late the simulator itself ran its robots, in a live run."},
	CPUBurst:      {"cpu_burst_ms", "The CPU time that a host command used at one instant of the virtual clock, after its start-up. It has no samples on the real clock."},
}

// Counters is indexed by Counter.
var Counters = [counterCount]Definition{
	Sent:          {"frames_sent", "Frames that the primary board wrote to hosts."},
	Received:      {"frames_received", "Frames that reached it from hosts, damaged ones included."},
	SafetyStops:   {"safety_stops", "Safety stops, on any board."},
	NacksSent:     {"nacks_sent", "NACKs that boards sent."},
	ErrsSent:      {"errs_sent", "ERRs that boards sent."},
	NacksReceived: {"nacks_received", "NACKs that boards received."},
	ErrsReceived:  {"errs_received", "ERRs that boards received."},
	Reconnects:    {"reconnects", "Sessions on a host link after its first."},
	Reboots:       {"reboots", "Boots of any board after its first."},
	FaultDrops:    {"fault_drops", "Frames that a fault threw away."},
	Overruns:      {"overruns", "Frames dropped because a UART was too slow for them."},
	LinkDownDrops: {"link_down_drops", "Frames for every host that one link missed, for being down."},
	Written:       {"frames_written", "Writes to hosts that were left after faults."},
	QueueDrops:    {"queue_drops", "Frames dropped because a host or broker did not read them."},
	BrokerDrops:   {"broker_drops", "Messages that the broker inside dropped for a slow subscriber, or for a `$share` group with no member connected."},
	LagDrops:      {"lag_drops", "Frames never made, in time that the simulator skipped; an estimate."},
}

// Set is the metrics of one robot, or the sum of many. The zero value is empty.
type Set struct {
	Timings [timingCount]Histogram
	// Unanswered counts the samples of each timing whose wait the host never ended.
	Unanswered [timingCount]uint64
	Counters   [counterCount]uint64
}

// Time adds a sample to a timing.
func (s *Set) Time(timing Timing, took time.Duration) {
	s.Timings[timing].Add(float64(took) / float64(time.Millisecond))
}

// Answered counts the samples of a timing whose wait the host ended.
func (s *Set) Answered(timing Timing) uint64 { return s.Timings[timing].Count - s.Unanswered[timing] }

// Merge adds other to s.
func (s *Set) Merge(other *Set) {
	for i := range s.Timings {
		s.Timings[i].Merge(&other.Timings[i])
		s.Unanswered[i] += other.Unanswered[i]
	}
	for i, count := range other.Counters {
		s.Counters[i] += count
	}
}

// Summary is the figures of a timing that reports give, in milliseconds.
type Summary struct {
	Count uint64  `json:"count"`
	Min   float64 `json:"min"`
	P50   float64 `json:"p50"`
	P95   float64 `json:"p95"`
	P99   float64 `json:"p99"`
	Max   float64 `json:"max"`
	// Unanswered is the part of Count whose wait the host never ended.
	Unanswered uint64 `json:"unanswered,omitempty"`
}

// Summary returns the figures that reports give, which are zero for an empty histogram.
func (h *Histogram) Summary() Summary {
	if h.Count == 0 {
		return Summary{}
	}
	return Summary{Count: h.Count, Min: h.Min, P50: h.Percentile(50), P95: h.Percentile(95), P99: h.Percentile(99), Max: h.Max}
}

func (s Summary) String() string {
	text := fmt.Sprintf("p50 %.1f, p95 %.1f, p99 %.1f, max %.1f, of %d", s.P50, s.P95, s.P99, s.Max, s.Count)
	if s.Unanswered > 0 {
		text += fmt.Sprintf(", with %d unanswered", s.Unanswered)
	}
	return text
}

// SummariesByName returns the timings that have samples.
func (s *Set) SummariesByName() map[string]Summary {
	summaries := map[string]Summary{}
	for i := range s.Timings {
		if h := &s.Timings[i]; h.Count > 0 {
			summary := h.Summary()
			summary.Unanswered = s.Unanswered[i]
			summaries[Timings[i].Name] = summary
		}
	}
	return summaries
}

// CountersByName returns every counter.
func (s *Set) CountersByName() map[string]uint64 {
	counters := map[string]uint64{}
	for i, count := range s.Counters {
		counters[Counters[i].Name] = count
	}
	return counters
}
