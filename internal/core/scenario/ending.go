package scenario

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/sim"
)

// NoChaosFired is the Reason of a run that was skipped because none of the
// faults that chaos drew did anything.
const NoChaosFired = "none of the faults that chaos drew fired: the run ended first, or nothing that they select came by"

// ChaosFailure is the failure of a file whose runs were all skipped for NoChaosFired.
// skipped is any one of those runs.
func (s *Scenario) ChaosFailure(skipped *Result) *Failure {
	failure := check{s.root.Get("chaos").Pos, "chaos"}.failure("a fault to fire in some run", NoChaosFired)
	failure.At = skipped.Simulated
	return failure
}

// runOut lets time pass after the last step, for as long as the run lasts.
func (r *Run) runOut() error {
	r.current = check{r.root.Pos, afterSteps}
	switch {
	case r.duration > 0:
		return r.waitUntil(r.started + r.duration)
	case len(r.steps) > 0:
		return r.await(false, func() (time.Duration, error) { return r.untilFaultsEnd(), nil })
	}
	// Rules and faults alone, in an open-ended run, hold until that ends.
	if err := r.await(false, func() (time.Duration, error) { return forever, nil }); !errors.Is(err, ErrStopped) {
		return err
	}
	return r.waitUntil(0) // one may have broken since the last look
}

// untilFaultsEnd is how long the faults in force have left, of those that end
// by themselves; done if there are none.
func (r *Run) untilFaultsEnd() time.Duration {
	left := done
	r.each(r.everyone, func(p *probe) {
		inForce := p.robot.Faults()
		for _, injection := range inForce {
			if injection.For > 0 {
				left = max(left, injection.Began+injection.For-p.robot.Now())
			}
		}
		for _, early := range p.early {
			if slices.Contains(inForce, early.Injection) {
				left = max(left, p.started+early.length-p.robot.Now())
			}
		}
	})
	return left
}

// judgeEnd gives the verdict on a run that reached its end. missed is the
// failure of its thresholds, if any. A fault that never fired is the likelier
// cause of that, but a run that failed is never a skip.
func (r *Run) judgeEnd(t *totals, missed error) error {
	untested := r.checkFaultsFired()
	if _, failed := errors.AsType[*Failure](untested); failed {
		return untested
	} else if err := cmp.Or(missed, r.checkRampEnded()); err != nil {
		return err
	}
	return cmp.Or(r.checkHost(t), untested)
}

// RampEnd is when the ramp switches on the last robot; 0 if there is no ramp.
func (s *Scenario) RampEnd() time.Duration {
	if s.roster.Ramp == 0 {
		return 0
	}
	return s.robots[len(s.robots)-1].BootAt
}

// checkRampEnded fails a run that ended before its last robot was switched on.
// An open-ended run does not fail, since the robots go on after the verdict.
func (r *Run) checkRampEnded() error {
	if !r.options.OpenEnded && r.stage.Now() < r.RampEnd() {
		return r.failure(r.current, "the ramp to switch on every robot", "the run ended first; the last one is due at "+Seconds(r.RampEnd()))
	}
	return nil
}

// checkFaultsFired fails a run in which a fault did nothing to any robot, or
// nothing that the run could have seen.
func (r *Run) checkFaultsFired() error {
	fired, watched := map[*faultSpec]bool{}, map[*faultSpec]bool{} // of those that were tried
	r.each(r.everyone, func(p *probe) {
		for spec, injections := range p.injections {
			fired[spec] = fired[spec] || slices.ContainsFunc(injections, hasFired)
			watched[spec] = watched[spec] || slices.ContainsFunc(injections, func(i *sim.Injection) bool { return hasFired(i) && r.wasWatched(p, i) })
		}
	})
	for _, spec := range r.faults {
		switch did, tried := fired[spec]; {
		case !tried || spec.optional || watched[spec]:
		case did:
			return r.failure(spec.check, "the run to go on after the fault", "it began as the run ended, so it tested nothing. Add a \"wait\" or a check after it")
		default:
			return r.failure(spec.check, "the fault to fire",
				"it never fired: the run ended first, or nothing that it selects came by. Add \"optional: true\" if that is fine")
		}
	}
	// A shard may hold none of the robots that chaos is aimed at.
	tried := slices.ContainsFunc(r.plan.Chaos, func(t timedFault) bool { return len(t.robots) > 0 })
	if tried && !slices.ContainsFunc(r.plan.Chaos, func(t timedFault) bool { return watched[t.faultSpec] }) {
		return skip(NoChaosFired)
	}
	return nil
}

// wasWatched reports whether a check was made, or time passed, after a fault began.
func (r *Run) wasWatched(p *probe, injection *sim.Injection) bool {
	least := closeStride
	if r.hasClockOffset() {
		least = maxClockOffset
	}
	return injection.Began <= p.checkedAt || injection.Began+least <= p.robot.Now()
}
