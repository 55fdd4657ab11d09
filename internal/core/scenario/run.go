package scenario

import (
	"fmt"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// Stage is where a run's robots are.
type Stage interface {
	Now() time.Duration
	// Advance lets time pass: up to the time to, or less. closely asks it to
	// return as soon as something may have changed. An error ends the run.
	Advance(to time.Duration, closely bool) error
	// Do calls act while the robot at an index stands at the present.
	Do(robot int, act func())
	// Totals adds up all robots, and what only the stage knows.
	Totals() *metrics.Totals
}

// Plan is what makes one run of a scenario differ from another.
type Plan struct {
	Seed  uint64
	Chaos Schedule
}

// Plan returns the run for a seed, with any chaos drawn from it.
func (s *Scenario) Plan(seed uint64) Plan { return Plan{seed, s.chaos.draw(seed)} }

// Run is one playing of a scenario. Build a robot from each of Configs, pass
// it to Prepare before its clock moves, and then Play.
type Run struct {
	*Scenario
	plan     Plan
	schedule []timedFault
	probes   []*probe
	everyone selection

	stage      Stage
	outside    Outside
	started    time.Duration
	hasStarted bool
	current    check // the step in progress
	acting     bool  // there has been an action since the last wait or check
	// overtime is when steps that outlast the duration fail; 0 until that has ended.
	overtime time.Duration

	// visit and visiting let each pass a probe to Stage.Do without allocating.
	visit    func()
	visiting struct {
		probe *probe
		act   func(*probe)
	}
}

// NewRun returns a run that has no robots yet.
func (s *Scenario) NewRun(plan Plan) *Run {
	r := &Run{Scenario: s, plan: plan, schedule: slices.Concat(s.timed, plan.Chaos)}
	r.visit = func() { r.visiting.act(r.visiting.probe) }
	r.current.Pos = s.root.Pos
	for i := range s.robots {
		r.probes, r.everyone = append(r.probes, newProbe(s, i)), append(r.everyone, i)
	}
	return r
}

// Configs describes the robots, with the observers through which the run sees them.
func (r *Run) Configs() []sim.Config {
	configs := r.Robots(r.plan.Seed)
	for i := range configs {
		configs[i].Observe(r.probes[i].observer())
	}
	return configs
}

// Prepare takes the robot built from Configs()[index].
func (r *Run) Prepare(index int, robot *sim.Robot) {
	r.probes[index].robot = robot
	r.placeFirstFaults(r.probes[index])
}

// Play runs the scenario to its verdict. The robots are left running. outside
// may be nil if no step needs it.
func (r *Run) Play(stage Stage, outside Outside) *Result {
	r.stage, r.outside = stage, outside
	result := r.NewResult(r.plan.Seed)
	err := r.play()
	r.each(r.everyone, func(p *probe) { p.watching = false })
	t, ended := r.totals(), stage.Now()
	if err == nil && r.options.Host != BuiltInHost {
		err = r.awaitComeback(t)
	}
	if err == nil {
		var missed error
		result.Thresholds, missed = r.checkThresholds(t)
		err = r.judgeEnd(t, missed)
	}
	result.Metrics, result.Simulated = t.Set, ended
	result.conclude(err, r)
	return result
}

func (r *Run) play() error {
	if err := r.awaitStart(); err != nil {
		return err
	}
	r.started, r.hasStarted = r.stage.Now(), true
	r.each(r.everyone, func(p *probe) {
		p.started, p.watching = p.robot.Now(), true
		if !r.startAtBoot {
			p.passOver()
		}
		r.scheduleFaults(p)
		p.onChange()
	})
	if err := r.playSteps(r.steps); err != nil {
		return err
	}
	if err := r.runOut(); err != nil {
		return err
	}
	// The host may have exited since the last look. An open-ended run will find that out later.
	if r.options.Host == HostCommand && !r.options.OpenEnded {
		if err := r.stage.Advance(r.stage.Now(), true); err != nil {
			return err
		}
	}
	return r.checkRulesWereKnown()
}

func (r *Run) awaitStart() error {
	if r.startAtBoot || r.options.OnDevice { // Device.Begin sees to the handshake
		return nil
	}
	r.current.text = beforeSteps
	waiting, limit := slices.Clone(r.everyone), r.options.HostTimeout
	return r.await(true, func() (time.Duration, error) {
		var still selection
		r.each(waiting, func(p *probe) {
			if !p.robot.Acknowledged() {
				still = append(still, p.index)
			}
		})
		switch waiting = still; {
		case len(waiting) == 0:
			return done, nil
		case limit == 0:
			return forever, nil
		case r.stage.Now() < limit:
			return limit - r.stage.Now(), nil
		case r.options.SkipWithoutHost:
			return done, skip("the host did not acknowledge HELLO")
		}
		return done, r.failureOn(waiting[0], r.current, fmt.Sprintf("every robot to be acknowledged within %v", limit), r.whyUnacknowledged(waiting))
	})
}

func (r *Run) whyUnacknowledged(waiting selection) string {
	why := fmt.Sprintf("%d of %d were not", len(waiting), len(r.probes))
	switch {
	case slices.ContainsFunc(r.schedule, func(t timedFault) bool { return t.at == 0 }):
		return why + "; faults at 0 s are in place from power-on, so \"start: boot\" may be what you need"
	case len(waiting) < len(r.probes) && r.options.Host != BuiltInHost:
		return why + "; the host acknowledged the others, so it is too slow for this many, or does not serve them all"
	case r.options.Host != BuiltInHost:
		return why + "; if the host did open the port or join the broker, the wire profile is the likely cause"
	}
	return why
}

// each calls act for the probes of robots, each at its present.
func (r *Run) each(robots selection, act func(*probe)) {
	for _, robot := range robots {
		r.visiting.probe, r.visiting.act = r.probes[robot], act
		r.stage.Do(robot, r.visit)
	}
}

// What a poll of await returns in place of a time to wait.
const (
	done    = time.Duration(-1)
	forever = 100 * 365 * 24 * time.Hour
)

// await lets time pass until poll is done. poll says how long it can wait at most.
func (r *Run) await(closely bool, poll func() (time.Duration, error)) error {
	var broken *Failure
	findBroken := func(p *probe) {
		if p.failure != nil && (broken == nil || p.failure.At < broken.At) {
			broken = p.failure
		}
	}
	for {
		r.each(r.everyone, findBroken)
		if broken != nil {
			return broken
		}
		wait, err := poll()
		if err != nil || wait == done {
			return err
		}
		now := r.stage.Now()
		to := now + max(wait, 1)
		switch end := r.started + r.duration; {
		case r.duration == 0 || !r.hasStarted:
		case now < end:
			to = min(to, end)
		case to > r.overtimeFrom(now):
			return r.failure(r.current, fmt.Sprintf("the steps to end within the duration, %v", r.duration), "this one had not")
		}
		if err := r.stage.Advance(to, closely); err != nil {
			return err
		}
	}
}

// overtimeFrom returns the time until which steps may run on once the duration has
// ended, counted from its first call. A live robot's clock is a little behind the
// stage's, so a step that ends with the run may take that much longer.
func (r *Run) overtimeFrom(now time.Duration) time.Duration {
	if r.overtime == 0 && r.hasClockOffset() {
		r.overtime = now + maxClockOffset
	}
	return r.overtime
}

func (r *Run) waitUntil(end time.Duration) error {
	return r.await(false, func() (time.Duration, error) {
		if left := end - r.stage.Now(); left > 0 {
			return left, nil
		}
		return done, nil
	})
}

// failure describes a check that is about no robot in particular.
func (r *Run) failure(c check, expected, actual string) *Failure {
	if len(r.probes) == 1 {
		return r.failureOn(0, c, expected, actual)
	}
	failure := c.failure(expected, actual)
	failure.At = r.stage.Now()
	return failure
}

func (r *Run) failureOn(robot int, c check, expected, actual string) (failure *Failure) {
	r.each(selection{robot}, func(p *probe) { failure = p.failureOf(c, expected, actual) })
	return failure
}
