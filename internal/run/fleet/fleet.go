// Package fleet builds the robots of a live run, opens their transports and
// starts the clock. Each transport is described by a driver, in its own file.
package fleet

import (
	"errors"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/console/logbook"
	"github.com/isaac-tools/isaac-sim/internal/run/pace"
	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/stepped"
	"github.com/isaac-tools/isaac-sim/sim"
)

// Options configures Start.
type Options struct {
	// Robots have their Links set to those of Transports.
	Robots     []sim.Config
	Transports Transports
	// AwaitHost keeps each robot off the built-in broker until a client has
	// subscribed to it, as if the host ran the broker.
	AwaitHost bool
	// Witnessed gives each Member a Witness.
	Witnessed bool
	// Prepare, if set, is called with each robot before its clock starts.
	Prepare func(index int, robot *sim.Robot)
	// Serve is needed by robots that persist or call a voice service.
	Serve func(*pace.Runner, *sim.Robot, sim.Effect)
	// Loop, if set, puts the fleet on the virtual clock and drives its links. See Fleet.Stepper.
	Loop  *stepped.Loop
	Log   *logbook.Logger // nil for none
	Trace bool            // log every frame
}

// Fleet holds the robots of a live run.
type Fleet struct {
	// Ready says where the robots can be reached.
	Ready Ready

	options  Options
	pool     *pace.Pool
	stepper  *Stepper  // nil on the real clock
	services []service // in the order of a robot's links
	attempts attempts
	first    []*Member // those that the run began with

	changing sync.Mutex // is held while robots join or leave, and guards the next three fields
	closed   bool
	joined   int // how many robots have ever joined
	links    []transport.Link

	membersMutex sync.Mutex
	members      []*Member // is only appended to, or replaced
}

// Start opens every port and starts the robots.
func Start(options Options) (*Fleet, error) {
	f := &Fleet{options: options, Ready: *NewReady(options.Robots)}
	if shared := options.Robots[0].Arena != nil; options.Loop == nil {
		f.pool = pace.NewPool(len(options.Robots), shared)
	} else {
		f.pool = pace.NewVirtualPool(shared)
		f.stepper = newStepper(f.pool, options.Loop)
	}
	f.pool.Serve = options.Serve
	err := options.Transports.checkFileLimit(len(options.Robots))
	if err == nil {
		err = f.startTransports()
	}
	for i := 0; err == nil && i < len(options.Robots); i++ {
		var member *Member
		member, err = f.join(options.Robots[i], i, &f.Ready.Robots[i])
		f.first = append(f.first, member)
	}
	if err != nil {
		return nil, errors.Join(err, f.closeTransports())
	}
	f.pool.Start()
	for _, s := range f.services {
		if s.settle != nil {
			s.settle()
		}
	}
	return f, nil
}

// Clock returns the run's clock, which can be paused and stepped.
func (f *Fleet) Clock() *pace.Pool { return f.pool }

// Now returns the time that every robot has reached.
func (f *Fleet) Now() time.Duration { return f.pool.Now() }

// Each calls act with every robot in turn, as Member.Do does.
func (f *Fleet) Each(act func(*sim.Robot)) {
	for _, member := range f.Members() {
		member.Do(act)
	}
}

// Do calls act as Member.Do does, for the robot at an index of First.
func (f *Fleet) Do(index int, act func()) {
	f.first[index].Do(func(*sim.Robot) { act() })
}

// Close stops the robots and closes their transports.
func (f *Fleet) Close() error {
	f.changing.Lock()
	defer f.changing.Unlock()
	f.stepper.lock()
	defer f.stepper.unlock()
	f.closed = true
	f.pool.Stop()
	return f.closeTransports()
}
