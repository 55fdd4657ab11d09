package refhost

import (
	"fmt"
	"io"

	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// Tally is what the host has measured of all its robots.
type Tally struct {
	Robots     int     `json:"robots"`
	Seconds    float64 `json:"seconds"`
	Frames     int     `json:"frames"`
	Unreadable int     `json:"unreadable"`
	// Lost counts the gaps in seq.
	Lost      int             `json:"lost"`
	RoundTrip metrics.Summary `json:"ping_rtt_ms"`

	roundTrips metrics.Histogram
}

// TallyFile is the kind of file that holds a Tally as JSON.
var TallyFile = &outputs.Kind{Name: "a host's report", Text: true, Matches: func(content io.Reader) bool {
	var found struct {
		Robots, Unreadable, Lost *int
		RoundTrip                *struct{} `json:"ping_rtt_ms"`
	}
	return report.DecodeSingle(content, &found) && found.Robots != nil && found.Unreadable != nil && found.Lost != nil && found.RoundTrip != nil
}}

func (t *Tally) add(p *peer) {
	t.Frames, t.Unreadable, t.Lost = t.Frames+p.Frames, t.Unreadable+p.Unreadable, t.Lost+p.lost
	t.roundTrips.Merge(&p.roundTrips)
	p.roundTrips = metrics.Histogram{}
}

// tally adds the sessions in progress to those that have ended.
func (s *station) tally() Tally {
	whole := s.ended
	for _, p := range s.peers {
		whole.add(p)
	}
	// The round trips have moved out of the peers, so the next call need not merge them again.
	s.ended.roundTrips = whole.roundTrips
	whole.Robots, whole.Seconds, whole.RoundTrip = len(s.line.heard), s.line.Now().Seconds(), whole.roundTrips.Summary()
	return whole
}

func (t Tally) String() string {
	text := fmt.Sprintf("%d robots: %d frames, %d lost (%.3f%%), %d unreadable",
		t.Robots, t.Frames, t.Lost, 100*float64(t.Lost)/float64(max(1, t.Frames+t.Lost)), t.Unreadable)
	if t.RoundTrip.Count > 0 {
		text += "; PING to PONG in ms: " + t.RoundTrip.String()
	}
	return text
}
