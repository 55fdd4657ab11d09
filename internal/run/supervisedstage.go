package run

import (
	"context"
	"errors"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/run/hostproc"
	"github.com/isaac-tools/isaac-sim/internal/run/pace"
	"github.com/isaac-tools/isaac-sim/internal/supervisor"
	"github.com/isaac-tools/isaac-sim/internal/transport/stepped"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// These are lengths of virtual time.
const (
	// reactionTime is how far a close Advance moves after a step has set a program
	// going. Time must move, or a loop of such steps would never end.
	reactionTime = time.Millisecond
	// A host that answers every answer would hold the clock still for ever. After
	// maxRounds exchanges at one instant, it gets one in each backlogTime until it rests.
	maxRounds   = 200
	backlogTime = time.Millisecond
	// writeStride is the most that recordings and speaker files keep unwritten.
	writeStride = 10 * time.Second
)

// These are lengths of wall time, for an open-ended run.
const (
	// lookInterval is how often it looks for outsiders, who may connect or signal at any time.
	lookInterval = 4 * time.Millisecond
	// writeInterval is how often it writes its files.
	writeInterval = 500 * time.Millisecond
	// shortestSleep is the least wait that is worth a sleep.
	shortestSleep = 500 * time.Microsecond
)

// supervisedStage plays a scenario on live robots and a supervised host, which share
// a virtual clock. It is a scenario.Stage and a launcher. Only the goroutine that
// made it may use it.
type supervisedStage struct {
	*fleet.Fleet
	run     *Run
	ctx     context.Context
	tree    *supervisor.Tree
	loop    *stepped.Loop
	stepper *fleet.Stepper
	// finishSaves is a method value, kept so that Flush allocates nothing.
	finishSaves func()

	now time.Duration
	due time.Duration // of the robots and links, as of the last settle
	// woken is set while a program may have something to do that the tree does not know of.
	woken bool
	// isBacklogged is set while the links hold an exchange that was put off to a later instant.
	isBacklogged bool
	heard        bool // a robot has had bytes from the host, since this Advance began to move
	// err is the supervisor's, and is final.
	err error

	bursts       burstMeter
	judgesBursts bool
	breach       *scenario.Breach // one that Advance has yet to return

	writtenTo time.Duration
	// steered is set while the user can pause the clock and outsiders can reach the run.
	steered           bool
	throttle          pace.Throttle
	lookedAt, wroteAt time.Time
	// ended is set once the results are in, and time passes only to let programs end.
	ended     bool
	stoppedAt time.Time // when the tree first saw that the run had ended
}

func newSupervisedStage(r *Run) (s *supervisedStage, err error) {
	o := &r.options
	s = &supervisedStage{
		run: r, finishSaves: r.peripherals.FinishSaves, steered: o.Scenario.IsOpenEnded(), throttle: pace.Throttle{Speed: o.Speed},
		judgesBursts: !o.JudgesBursts && !o.Scenario.JudgesBursts(),
	}
	if s.tree, err = supervisor.New(supervisor.Options{Seed: o.Plan.Seed, Date: o.Commands.Date, Stopped: s.hasOverstayed, Computing: s.sampleUnread}); err != nil {
		return nil, explainUnsupported(err)
	}
	if s.loop, err = stepped.New(); err != nil {
		s.tree.Close()
		return nil, err
	}
	return s, nil
}

// attach gives the stage its robots, which were started on its loop, and the context that stops it.
func (s *supervisedStage) attach(ctx context.Context, robots *fleet.Fleet) {
	s.ctx, s.Fleet, s.stepper = ctx, robots, robots.Stepper()
}

// hasOverstayed reports whether programs are still busy, well after the run was
// stopped. Until then they are left to handle SIGTERM.
func (s *supervisedStage) hasOverstayed() bool {
	if s.ctx == nil || s.ctx.Err() == nil {
		return false
	}
	if s.stoppedAt.IsZero() {
		s.stoppedAt = time.Now()
	}
	return time.Since(s.stoppedAt) > hostproc.StopGrace
}

// Now implements scenario.Stage.
func (s *supervisedStage) Now() time.Duration { return s.now }

// Totals implements scenario.Stage.
func (s *supervisedStage) Totals() *metrics.Totals {
	s.takeBurst()
	return s.Fleet.Totals()
}

// Advance implements scenario.Stage. Where it returns depends only on virtual time and on the frames.
func (s *supervisedStage) Advance(to time.Duration, closely bool) error {
	// One robot is followed through each change, and a fleet in strides.
	follows := closely && len(s.First()) == 1
	moves := to > s.now
	to = min(to, s.now+scenario.Stride(closely))
	if stirred := s.settle(); stirred && follows {
		to = min(to, s.now+reactionTime)
	}
	if follows {
		to = min(to, s.stepper.NextChange())
	}
	for s.heard = false; ; {
		if !moves || s.isStopped() { // this may be the run's last instant
			s.takeBurst()
		}
		if err := s.check(); err != nil {
			return err
		}
		switch {
		case s.now >= to || follows && s.heard:
			return nil
		case s.isStopped():
			return scenario.ErrStopped
		}
		s.move(to)
		s.settle()
	}
}

// check returns what ends the run at the present instant, if anything does.
func (s *supervisedStage) check() error {
	switch breach := s.breach; {
	case s.err != nil:
		return s.err
	case breach != nil:
		s.breach = nil
		return breach
	case s.ctx.Err() != nil:
		return scenario.ErrStopped
	}
	return s.run.programs.checkHost()
}

// isStopped reports whether the run has been stopped, or has lasted its Duration.
func (s *supervisedStage) isStopped() bool {
	duration := s.run.options.Duration
	return s.ctx.Err() != nil || duration > 0 && s.now >= duration
}

// settle lets the robots and the programs answer each other until all are waiting. It
// reports whether either had been given something to do, since the last call.
func (s *supervisedStage) settle() (stirred bool) {
	stirred, s.due = s.stepper.Flush(s.finishSaves, s.tree)
	stirred, s.woken = stirred || s.woken, false
	runs := stirred || s.tree.NextDue() <= s.now || s.tree.IsPaced() || s.steered && s.isTimeToLook()
	rounds := maxRounds
	if s.isBacklogged {
		rounds, s.due, s.isBacklogged = 1, s.now, false
	}
	for ; s.err == nil && (runs || s.due <= s.now); rounds-- {
		if runs && !s.runPrograms() {
			break
		}
		if s.isBacklogged = rounds == 0; s.isBacklogged {
			s.due = s.now + backlogTime
			break
		}
		if polled := s.stepper.Poll(); polled.Bytes > 0 {
			s.heard = true
			s.tree.Heard()
			s.bursts.noteHeard(polled)
		}
		runs, s.due = s.stepper.Flush(s.finishSaves, s.tree)
	}
	return stirred
}

// runPrograms runs them until they are all waiting, and reports whether that worked.
func (s *supervisedStage) runPrograms() bool {
	err := s.tree.Settle()
	switch s.bursts.addRound(s.tree.TakeBurst(), s.stepper); {
	case err == nil:
		return true
	case errors.Is(err, supervisor.ErrStopped):
		s.err = scenario.ErrStopped
	default:
		s.err = explainUnsupported(err)
	}
	return false
}

// move takes the clock to the next instant at which anything is due, or to the time
// to if that is sooner. While it has to wait for the wall clock, it may stay where it is.
func (s *supervisedStage) move(to time.Duration) {
	to = min(to, s.due, s.tree.NextDue())
	if duration := s.run.options.Duration; duration > 0 && !s.ended {
		to = min(to, duration)
	}
	if s.steered {
		to = s.steer(to)
	}
	if to <= s.now {
		return
	}
	s.takeBurst()
	s.now = s.tree.Advance(to)
	s.stepper.MoveTo(s.now)
	if s.now >= s.writtenTo+writeStride {
		s.writeFiles()
	}
}

// steer returns how far towards a time the clock may move, given its speed and any
// pause. If that is not at all, it has waited a while.
func (s *supervisedStage) steer(to time.Duration) time.Duration {
	clock := s.Clock()
	if clock.Paused() {
		if to = clock.Permit(to); to <= s.now {
			s.writeFiles()
			clock.Rest(s.ctx)
			s.throttle.Restart(s.now)
			return s.now
		}
	}
	if s.throttle.Speed > 0 {
		if wait := s.throttle.Wait(to); wait >= shortestSleep {
			time.Sleep(min(wait, lookInterval))
			return s.now
		}
	}
	return clock.Permit(to)
}

// isTimeToLook reports whether to look for outsiders. It also writes the files, when that is due.
func (s *supervisedStage) isTimeToLook() bool {
	if time.Since(s.lookedAt) < lookInterval {
		return false
	}
	if s.lookedAt = time.Now(); s.lookedAt.Sub(s.wroteAt) >= writeInterval {
		s.wroteAt = s.lookedAt
		s.writeFiles()
	}
	return true
}

func (s *supervisedStage) writeFiles() {
	if s.writtenTo = s.now; !s.run.peripherals.Write() {
		s.run.end()
	}
}

// The remaining methods may be called on nil, which is the stage of a run that is not supervised.

// windDown says that the results are in. Time then passes freely, and is not recorded.
func (s *supervisedStage) windDown() {
	if s != nil {
		s.ended, s.steered = true, false
		s.run.peripherals.Mute()
	}
}

// paced returns the time that has passed at the real pace, or nil if none has.
func (s *supervisedStage) paced() *report.Paced {
	if s == nil {
		return nil
	}
	if length, address := s.tree.Paced(); length > 0 {
		return &report.Paced{Seconds: length.Seconds(), WaitingOn: address}
	}
	return nil
}

// held returns the time that has passed while a thread of the host was held.
func (s *supervisedStage) held() time.Duration {
	if s == nil {
		return 0
	}
	return s.tree.Held()
}

// whyBroken returns the error that has kept the supervisor from going on, unless
// the run was only stopped. Such a run has no verdict.
func (s *supervisedStage) whyBroken() error {
	if s == nil || errors.Is(s.err, scenario.ErrStopped) {
		return nil
	}
	return s.err
}

// close is called once the fleet has been closed.
func (s *supervisedStage) close() error {
	if s == nil {
		return nil
	}
	s.tree.Close()
	return s.loop.Close()
}
