package control

import (
	"cmp"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

const (
	defaultStep = 20 * time.Millisecond
	longestStep = 60 // s
)

// Clock is the simulated time, in seconds.
type Clock struct {
	Time   float64 `json:"time"`
	Paused bool    `json:"paused"`
}

// Status is the whole run so far.
type Status struct {
	Clock
	Seed uint64 `json:"seed"`
	// Intended and Achieved count frames, so that a client can work out recent rates.
	Intended uint64                     `json:"intended"`
	Achieved uint64                     `json:"achieved"`
	Figures  map[string]float64         `json:"figures"`
	Counters map[string]uint64          `json:"counters"`
	Timings  map[string]metrics.Summary `json:"timings"`
	Recent   Recent                     `json:"recent"`
	// Virtual says that the clock is not tied to real time.
	Virtual bool `json:"virtual"`
}

func (s *Server) clock() Clock { return Clock{s.Fleet.Now().Seconds(), s.Fleet.Clock().Paused()} }

func (s *Server) status(request) (Status, error) {
	t, clock := s.Fleet.Totals(), s.clock()
	return Status{
		Clock: clock, Seed: s.Fleet.Ready.Seed, Intended: t.Intended(), Achieved: t.Achieved(),
		Figures: t.FiguresByName(), Counters: t.CountersByName(), Timings: t.SummariesByName(),
		Recent: s.recent.of(t, time.Now(), clock.Time), Virtual: s.Fleet.Clock().IsVirtual(),
	}, nil
}

func (s *Server) pause(r request) (Clock, error) {
	s.Fleet.Clock().Step(r.Context(), 0)
	return s.clock(), nil
}

func (s *Server) resume(request) (Clock, error) {
	s.Fleet.Clock().Resume()
	return s.clock(), nil
}

func (s *Server) step(r request) (Clock, error) {
	var length time.Duration
	err := r.read(func(root *yamlfile.Node) {
		root.Only("for")
		length = time.Duration(root.Get("for").Quantity("s", 1e-6, longestStep)*1e9 + 0.5)
	})
	if err == nil {
		s.Fleet.Clock().Step(r.Context(), cmp.Or(length, defaultStep))
	}
	return s.clock(), err
}
