// Package fleet puts a live run together: it builds the robots, opens their
// ports and starts the clock.
package fleet

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/live/bluez"
	"github.com/isaac-tools/isaac-sim/internal/live/broker"
	"github.com/isaac-tools/isaac-sim/internal/live/logbook"
	"github.com/isaac-tools/isaac-sim/internal/live/pace"
	"github.com/isaac-tools/isaac-sim/internal/live/ptyport"
	"github.com/isaac-tools/isaac-sim/internal/live/transport"
	"github.com/isaac-tools/isaac-sim/sim"
)

// Options describe a run.
type Options struct {
	// Robots have their Links set to those of Transports.
	Robots     []sim.Config
	Transports Transports
	// AwaitHost keeps each robot off the broker inside until a client has
	// subscribed to it, as if the host ran the broker.
	AwaitHost bool
	// Prepare, if set, sees each robot before its clock starts.
	Prepare func(index int, robot *sim.Robot)
	// Serve is needed by robots that persist or call a voice service.
	Serve func(*pace.Runner, *sim.Robot, sim.Effect)
	Log   *logbook.Book // nil for none
	Trace bool          // log every frame
}

// Fleet is the robots of a live run.
type Fleet struct {
	// Ready says where the robots can be reached.
	Ready Ready

	options Options
	pool    *pace.Pool
	runners []*pace.Runner
	links   []transport.Link
	hub     *ptyport.Hub
	broker  *broker.Broker
	adapter *bluez.Adapter
	// clientPrefix keeps this run's MQTT client ids apart from any other's.
	clientPrefix string
}

// Start opens every port and sets the robots going.
func Start(options Options) (*Fleet, error) {
	f := &Fleet{options: options, pool: pace.NewPool(len(options.Robots), options.Robots[0].Arena != nil), Ready: *NewReady(options.Robots)}
	f.pool.Serve = options.Serve
	err := options.Transports.checkFileLimit(len(options.Robots))
	if err == nil {
		err = f.openShared()
	}
	for i := 0; err == nil && i < len(options.Robots); i++ {
		err = f.add(i)
	}
	if err != nil {
		return nil, errors.Join(err, f.closeTransports())
	}
	f.pool.Start()
	return f, nil
}

func (f *Fleet) add(index int) error {
	config := f.options.Robots[index]
	if f.options.Log != nil {
		Watch(&config, f.options.Log, f.options.Trace)
	}
	entry := &f.Ready.Robots[index]
	first := len(f.links)
	for _, link := range config.Links {
		opened, err := f.open(link, index, entry)
		if err != nil {
			return fmt.Errorf("%s: %w", entry.Name, err)
		}
		if device, ok := opened.(*bluez.Link); ok {
			config.OnMTU = device.SetMTU
		}
		f.links = append(f.links, opened)
	}
	robot, err := sim.New(config)
	if err != nil {
		return err
	}
	if f.options.Prepare != nil {
		f.options.Prepare(index, robot)
	}
	f.runners = append(f.runners, f.pool.Add(robot, f.links[first:]))
	return nil
}

// Now is the time that every robot has reached.
func (f *Fleet) Now() time.Duration { return f.pool.Now() }

// Each calls act with every robot in turn, at the present.
func (f *Fleet) Each(act func(*sim.Robot)) {
	for _, runner := range f.runners {
		runner.Do(func(robot *sim.Robot, now time.Duration) {
			robot.Advance(now)
			act(robot)
		})
	}
}

// Do calls act while the robot at an index stands at the present, and then
// carries out its effects.
func (f *Fleet) Do(index int, act func()) {
	f.runners[index].Do(func(robot *sim.Robot, now time.Duration) {
		robot.Advance(max(0, now))
		act()
	})
}

// Close stops the robots and leaves nothing behind.
func (f *Fleet) Close() error {
	f.pool.Stop()
	return f.closeTransports()
}

func (f *Fleet) closeTransports() error {
	// A link may linger for its host, so they close side by side.
	errs := make([]error, len(f.links))
	var closing sync.WaitGroup
	for i, link := range f.links {
		closing.Go(func() { errs[i] = link.Close() })
	}
	closing.Wait()
	if f.hub != nil {
		errs = append(errs, f.hub.Close())
	}
	if f.adapter != nil {
		errs = append(errs, f.adapter.Close())
	}
	if f.broker != nil {
		errs = append(errs, f.broker.Close())
	}
	return errors.Join(errs...)
}
