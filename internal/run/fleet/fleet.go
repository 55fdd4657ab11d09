// Package fleet puts a live run together: it builds the robots, opens their
// ports and starts the clock.
package fleet

import (
	"errors"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/console/logbook"
	"github.com/isaac-tools/isaac-sim/internal/run/pace"
	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/bluez"
	"github.com/isaac-tools/isaac-sim/internal/transport/broker"
	"github.com/isaac-tools/isaac-sim/internal/transport/ptyport"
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
	Log   *logbook.Logger // nil for none
	Trace bool            // log every frame
}

// Fleet is the robots of a live run.
type Fleet struct {
	// Ready says where the robots can be reached.
	Ready Ready

	options Options
	pool    *pace.Pool
	first   []*Member // those that the run began with
	roll    roll
	links   []transport.Link
	hub     *ptyport.Hub
	broker  *broker.Broker
	adapter *bluez.Adapter
	dials   dials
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
		var member *Member
		member, err = f.join(options.Robots[i], i, &f.Ready.Robots[i])
		f.first = append(f.first, member)
	}
	if err != nil {
		return nil, errors.Join(err, f.closeTransports())
	}
	f.pool.Start()
	if f.adapter != nil {
		f.adapter.Settle()
	}
	return f, nil
}

// Clock is the run's clock, to pause and step.
func (f *Fleet) Clock() *pace.Pool { return f.pool }

// Now is the time that every robot has reached.
func (f *Fleet) Now() time.Duration { return f.pool.Now() }

// Each calls act with every robot in turn, at the present.
func (f *Fleet) Each(act func(*sim.Robot)) {
	for _, member := range f.Members() {
		member.Do(act)
	}
}

// Do calls act while the robot at an index stands at the present, and then
// carries out its effects.
func (f *Fleet) Do(index int, act func()) {
	f.first[index].Do(func(*sim.Robot) { act() })
}

// Close stops the robots and leaves nothing behind.
func (f *Fleet) Close() error {
	f.roll.changing.Lock()
	defer f.roll.changing.Unlock()
	f.roll.closed = true
	f.pool.Stop()
	return f.closeTransports()
}

func (f *Fleet) closeTransports() error {
	errs := []error{closeLinks(f.links)}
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

// closeLinks closes links side by side, since each may linger for its host.
func closeLinks(links []transport.Link) error {
	errs := make([]error, len(links))
	var closing sync.WaitGroup
	for i, link := range links {
		closing.Go(func() { errs[i] = link.Close() })
	}
	closing.Wait()
	return errors.Join(errs...)
}
