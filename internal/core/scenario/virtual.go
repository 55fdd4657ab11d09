package scenario

import (
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/host"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// Simulation is what a run on virtual time may be given. The zero value is enough.
type Simulation struct {
	// Outside carries out exec steps, while the clock stands still.
	Outside Outside
	// Configure sees each robot's config before the robot is built. It can
	// add observers, and set OnFrame and OnEvent.
	Configure func(index int, config *sim.Config)
	// Finished sees each robot once the run has ended.
	Finished func(index int, robot *sim.Robot)
	// Stopped, asked now and then, ends the run early if it reports true.
	Stopped func() bool
	// Pace, if set, is called with each time before the robots move to it. It may wait.
	Pace func(to time.Duration)
}

// Simulate plays a scenario that was loaded for BuiltInHost, as fast as it can.
func (s *Scenario) Simulate(plan Plan, simulation Simulation) (*Result, error) {
	run := s.NewRun(plan)
	return run.Simulate(run.Configs(), simulation)
}

// Simulate plays the run as fast as it can, on robots built from its Configs.
func (r *Run) Simulate(configs []sim.Config, simulation Simulation) (*Result, error) {
	stage := &virtualStage{stopped: simulation.Stopped, pace: simulation.Pace}
	for i, config := range configs {
		bench, err := r.newBench(i, config, simulation)
		if err != nil {
			return nil, err
		}
		stage.benches = append(stage.benches, bench)
	}
	if err := stage.Advance(0, false); err != nil {
		return nil, err
	}
	result := r.Play(stage, simulation.Outside)
	if simulation.Finished != nil {
		for i, bench := range stage.benches {
			simulation.Finished(i, bench.Robot)
		}
	}
	return result, nil
}

// newBench builds the robot at an index, with the built-in host on each link.
func (r *Run) newBench(index int, config sim.Config, simulation Simulation) (*sim.Bench, error) {
	if simulation.Configure != nil {
		own := config.Observers // which Configure must not be able to replace
		config.Observers = nil
		simulation.Configure(index, &config)
		config.Observers = slices.Concat(own, config.Observers)
	}
	robot, err := sim.New(config)
	if err != nil {
		return nil, err
	}
	r.Prepare(index, robot)
	var peers []sim.Peer
	for _, h := range r.probes[index].hosts {
		peers = append(peers, watchedHost{h, r.probes[index]})
	}
	return sim.NewBench(robot, peers...), nil
}

// watchedHost lets a probe judge what the host has seen as soon as it has.
type watchedHost struct {
	*host.Host
	probe *probe
}

func (w watchedHost) Input(at time.Duration, data []byte) {
	w.Host.Input(at, data)
	if w.probe.scope.readsHost || len(w.probe.sequence.steps) > 1 {
		w.probe.onChange()
	}
}

// How far a fleet moves at a time. Each robot is judged at its own exact
// times; these only set how soon the next step can begin, and how soon a
// broken rule ends the run.
const (
	closeStride = 10 * time.Millisecond
	longStride  = time.Second
)

// Stride is the furthest that a stage on virtual time moves a fleet in one Advance.
func Stride(closely bool) time.Duration {
	if closely {
		return closeStride
	}
	return longStride
}

type virtualStage struct {
	benches    []*sim.Bench
	now        time.Duration
	stopped    func() bool
	pace       func(time.Duration)
	closeMoves int
}

func (v *virtualStage) Now() time.Duration { return v.now }

func (v *virtualStage) Advance(to time.Duration, closely bool) error {
	if first := v.benches[0]; closely && len(v.benches) == 1 {
		to = min(to, first.NextDue(), first.Robot.NextStep())
	} else {
		to = min(to, v.now+Stride(closely))
	}
	for v.pace != nil && v.now < to {
		v.now = min(to, v.now+closeStride)
		v.pace(v.now)
		sim.AdvanceTogether(v.benches, v.now)
	}
	sim.AdvanceTogether(v.benches, to)
	v.now = to
	if closely {
		v.closeMoves++
	}
	const closeMovesPerAsk = 100 // asking after each would take longer than the move
	if v.stopped != nil && (!closely || v.closeMoves%closeMovesPerAsk == 0) && v.stopped() {
		return ErrStopped
	}
	return nil
}

func (v *virtualStage) Totals() *metrics.Totals {
	totals := &metrics.Totals{Seconds: v.now.Seconds()}
	for _, bench := range v.benches {
		bench.Robot.AddTo(totals)
	}
	return totals
}

func (v *virtualStage) Do(robot int, act func()) {
	act()
	v.benches[robot].Exchange()
}
