package run

import (
	"cmp"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/supervisor"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// burstResolution keeps the histogram of bursts small. They are not measured more finely.
const burstResolution = 100 * time.Microsecond

// hostState says whether the host's CPU time counts in bursts.
type hostState int

const (
	hostAbsent   hostState = iota // not started, or told to end
	hostStarting                  // no robot has heard from it
	hostHeard                     // one first did at the present instant
	hostRunning
)

// burstMeter adds up the host's CPU time at one instant. That has a round for each
// time that the host runs, and the robots read what it has sent between two rounds.
type burstMeter struct {
	host   hostState
	hasRun bool
	burst  supervisor.Burst
	// afterMode is the blocking time that is known to have come after a CMD_MODE, if hasMode.
	afterMode time.Duration
	hasMode   bool
	// lastRound is the blocking time of the last round. If that was long, the links held sentEarly
	// bytes in the middle of it, and sentAtEnd at its end, when more may have been on their way.
	lastRound            time.Duration
	sentEarly, sentAtEnd int
	// unread has the bytes that waited for the robots, at times when this round was computing.
	unread []int
}

func (s *supervisedStage) sampleUnread() {
	s.bursts.unread = append(s.bursts.unread, s.stepper.Unread())
}

func (m *burstMeter) addRound(round supervisor.Burst, links *fleet.Stepper) {
	m.hasRun, m.lastRound, m.sentEarly = true, round.Blocking, 0
	m.burst.CPU += round.CPU
	if m.burst.Blocking += round.Blocking; m.hasMode {
		m.afterMode += round.Blocking
	}
	if samples := len(m.unread); samples > 0 {
		m.sentEarly, m.sentAtEnd, m.unread = m.unread[samples/2], links.Unread(), m.unread[:0]
	}
}

// noteHeard says what the robots have had from the last round.
func (m *burstMeter) noteHeard(polled fleet.Polled) {
	if polled.HasMode && !m.hasMode {
		sentLate := max(m.sentAtEnd, polled.Bytes) - m.sentEarly
		if m.hasMode = true; m.sentEarly > 0 && sentLate <= polled.BytesAfterMode {
			m.afterMode = m.lastRound
		}
	}
	if m.host == hostStarting {
		m.host = hostHeard
	}
}

// takeBurst measures and judges the CPU time that the host has used at the present instant.
func (s *supervisedStage) takeBurst() {
	m := s.bursts
	if !m.hasRun {
		return
	}
	s.bursts = burstMeter{host: m.host, unread: m.unread}
	if m.host == hostHeard { // most of this was its start
		s.bursts.host, m.burst = hostRunning, supervisor.Burst{CPU: m.afterMode, Blocking: m.afterMode}
	}
	if s.bursts.host != hostRunning || s.ended {
		return
	}
	s.Clock().Time(metrics.CPUBurst, m.burst.CPU.Round(burstResolution))
	if s.judgesBursts {
		s.breach = cmp.Or(s.breach, s.stepper.JudgeBurst(m.burst.Blocking, m.afterMode))
	}
}
