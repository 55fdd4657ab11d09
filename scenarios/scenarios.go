// Package scenarios plays scenario files on virtual time, against the built-in
// host, and holds the built-in ones. docs/scenarios.md gives the format.
package scenarios

import (
	"io/fs"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// Options configures Load. The zero value allows only built-in bodies, worlds and skills.
type Options struct {
	// FS holds the files that the scenario names. It is given slash-separated
	// paths that may be absolute or hold "..".
	FS fs.FS
	// Profile is the wire profile; nil for the default one.
	Profile *protocol.Profile
}

// Scenario is a valid scenario file. It is read-only, so goroutines can share it.
type Scenario struct {
	Name string
	// Seed is the file's own seed, or 0 if it has none.
	Seed     uint64
	Warnings []string

	loaded *scenario.Scenario
}

// Load reads a scenario, and checks every name in it against its bodies. file
// is the name that errors show, and that paths inside are relative to.
func Load(file string, data []byte, options Options) (*Scenario, error) {
	loaded, err := scenario.Load(file, data, scenario.Options{FS: options.FS, Profile: options.Profile})
	if err != nil {
		return nil, err
	}
	return &Scenario{loaded.Name, loaded.Seed, loaded.Warnings, loaded}, nil
}

// Plan is one run of a scenario: a seed, and the chaos that is drawn from it.
type Plan struct{ drawn scenario.Plan }

// Plan returns the run for a seed.
func (s *Scenario) Plan(seed uint64) Plan { return Plan{s.loaded.Plan(seed)} }

// Simulation lets a caller watch a run. The zero value is enough.
type Simulation struct {
	// Configure sees each robot's config before the robot is built. It can add
	// observers, and set OnFrame and OnEvent.
	Configure func(index int, config *sim.Config)
	// Finished sees each robot once the run has ended.
	Finished func(index int, robot *sim.Robot)
	// Stopped is asked now and then, and ends the run early if it reports true.
	Stopped func() bool
}

// Status is a run's verdict.
type Status string

// The verdicts of a run on virtual time.
const (
	Passed      = Status(scenario.Passed)
	Failed      = Status(scenario.Failed)
	Skipped     = Status(scenario.Skipped)
	Interrupted = Status(scenario.Interrupted)
)

// Result is the outcome of one run.
type Result struct {
	Status Status
	// Reason says why the run was skipped or interrupted, and Failure why it failed.
	Reason    string
	Failure   *Failure
	Simulated time.Duration
	Metrics   metrics.Set
}

// Failure is what went wrong, and the robot's state at that moment.
type Failure struct {
	File             string
	Line             int
	Check            string // the step, rule or threshold, as written
	Robot            string // "" if it is about no one robot
	At               time.Duration
	Expected, Actual string
	Faults           []string // those in force
	Frames           []string // the last few, decoded
}

func (f *Failure) Error() string { return (*scenario.Failure)(f).Error() }

// Simulate plays a run as fast as the processor allows. An `exec` step fails it,
// since no program is started. An error means that a robot could not be built.
func (s *Scenario) Simulate(plan Plan, simulation Simulation) (*Result, error) {
	result, err := s.loaded.Simulate(plan.drawn, scenario.Simulation{
		Configure: simulation.Configure, Finished: simulation.Finished, Stopped: simulation.Stopped,
	})
	if err != nil {
		return nil, err
	}
	return &Result{Status(result.Status), result.Reason, (*Failure)(result.Failure), result.Simulated, result.Metrics}, nil
}
