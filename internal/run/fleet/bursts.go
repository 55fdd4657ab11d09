package fleet

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

// harmlessBurst is the longest burst that is never blamed, however close a safety stop
// was. The noise in a measured CPU time is far smaller, so it cannot decide a verdict.
const harmlessBurst = 100 * time.Millisecond

// clockDrift is how far a safety stop may seem to move because the board's clock is not exact.
const clockDrift = time.Millisecond

// safetyWatch follows how close one robot is to a safety stop, to tell whether a
// burst of the host's CPU, which takes no virtual time, would have caused one.
type safetyWatch struct {
	robot *sim.Robot
	// heardAt is the last instant at which the host sent it anything.
	heardAt time.Duration
	// risk is as it was at heardAt, before the first of those bytes.
	risk risk
	// faults counts those in force, and faultEnded is when one last ended.
	faults     int
	faultEnded time.Duration

	// breach is what a burst will have done, unless the board of suspected stops anyway.
	breach    *scenario.Breach
	suspected risk
}

// risk is the board that is closest to a safety stop.
type risk struct {
	board int
	due   time.Duration // of its safety stop; sim.Never if no board is in teleop
	// allowed is how long the host could stand still without being to blame.
	allowed time.Duration
}

// watch adds an observer to a robot that is about to be built.
func (s *Stepper) watch(config *sim.Config) *safetyWatch {
	w := &safetyWatch{heardAt: -protocol.SafetyTimeout, faultEnded: -protocol.SafetyTimeout}
	profile, hostLinks := cmp.Or(config.Profile, protocol.DefaultProfile()), len(config.Links)
	config.Observe(sim.Observer{Event: w.onEvent, HostBytes: func(at time.Duration, _ int, direction protocol.Direction, data []byte) {
		if direction != protocol.ToBoard {
			return
		}
		if s.polled.Bytes += len(data); at != w.heardAt {
			w.risk, w.heardAt = w.riskAt(at), at
		}
	}})
	config.Observe(sim.Observer{Frame: func(t sim.Traffic) {
		switch isFromHost := t.Direction == protocol.ToBoard && t.LinkIndex < hostLinks; {
		case isFromHost && profile.Is(t.Frame, protocol.TypeCmdMode):
			s.polled.HasMode, s.polled.BytesAfterMode = true, 0
		case isFromHost:
			s.polled.BytesAfterMode += len(t.Frame)
		}
	}})
	return w
}

// add starts judging a robot, once it has been built.
func (s *Stepper) add(w *safetyWatch, robot *sim.Robot) {
	w.robot, s.watches = robot, append(s.watches, w)
}

// forget stops judging a robot that has left.
func (s *Stepper) forget(w *safetyWatch) {
	isIt := func(other *safetyWatch) bool { return other == w }
	s.watches, s.suspects = slices.DeleteFunc(s.watches, isIt), slices.DeleteFunc(s.suspects, isIt)
}

func (w *safetyWatch) onEvent(event sim.Event) {
	switch event.Kind {
	case sim.FaultBegan:
		w.faults++
	case sim.FaultEnded:
		w.faults, w.faultEnded = w.faults-1, event.At
	case boards.SafetyStop, sim.Booted:
		if w.breach != nil && event.Board == w.robot.Body().Boards[w.suspected.board].ID {
			w.breach = nil
		}
	}
}

// safetyDue returns when a board's safety stop will come, or sim.Never.
func (w *safetyWatch) safetyDue(board int) time.Duration {
	if left, running := w.robot.SafetyLeft(board); running {
		return w.robot.Now() + left
	}
	return sim.Never
}

// obeysHost reports whether a board is being kept going by its host, or has been
// taken out of teleop. One that has lost its power, or has hung, is neither.
func (w *safetyWatch) obeysHost(board int) bool {
	firmware := w.robot.Board(board)
	return w.safetyDue(board) != sim.Never || firmware != nil && firmware.Status().Mode != protocol.ModeTeleop
}

// riskAt returns the risk at an instant in which the host has not yet been heard.
func (w *safetyWatch) riskAt(now time.Duration) risk {
	r := risk{due: sim.Never, allowed: sim.Never}
	for board := range w.robot.Body().Boards {
		if due := w.safetyDue(board); due < r.due {
			r = risk{board, due, due - now}
		}
	}
	// Time that a fault may have used up, by losing what the host sent, is not held against it.
	if w.faults > 0 || now-w.faultEnded < protocol.SafetyTimeout {
		r.allowed = max(r.allowed, w.heardAt+protocol.SafetyTimeout-now)
	}
	return r
}

// JudgeBurst is called at the end of each instant, with the CPU time that held up the host in it,
// and the part of that which is known to have come after it put a board in teleop. It returns a breach once it is clear that a burst would by itself have
// caused a safety stop. That is when the host has kept the board going, so it may be
// at a later instant. It returns nil otherwise.
func (s *Stepper) JudgeBurst(blocking, afterMode time.Duration) *scenario.Breach {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if blocking > harmlessBurst {
		s.findSuspects(blocking, true)
	}
	if afterMode > harmlessBurst { // that started a safety timer
		s.findSuspects(afterMode, false)
	}
	var first *scenario.Breach
	s.suspects = slices.DeleteFunc(s.suspects, func(w *safetyWatch) bool {
		if w.breach == nil {
			return true
		}
		if w.safetyDue(w.suspected.board) <= w.suspected.due+clockDrift {
			return false
		}
		if first == nil && w.obeysHost(w.suspected.board) {
			first = w.breach
		}
		w.breach = nil
		return true
	})
	return first
}

func (s *Stepper) findSuspects(blocking time.Duration, beforeSending bool) {
	now := s.pool.Now()
	for _, w := range s.watches {
		r := w.risk
		if w.heardAt != now || !beforeSending {
			r = w.riskAt(now)
		}
		if blocking <= r.allowed || w.breach != nil {
			continue
		}
		s.suspects, w.suspected = append(s.suspects, w), r
		w.breach = &scenario.Breach{
			Rule: "the host's bursts of CPU", Robot: w.robot.Name(), At: now,
			Expected: "no burst of CPU long enough to cause a safety stop; a threshold on cpu_burst_ms.max takes the place of this rule",
			Actual: fmt.Sprintf("the host computed for %d ms without a pause, while %s was %d ms from a safety stop; "+
				"that takes no time on the virtual clock, but in real time the stop would have come, unless another thread or goroutine went on sending",
				blocking.Milliseconds(), w.robot.Name(), (r.due - now).Milliseconds()),
		}
	}
}
