package fleet

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/run/pace"
	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/sim"
)

// Member is one robot of a fleet. Its fields do not change.
type Member struct {
	ReadyRobot
	Config sim.Config
	// InScenario is set if a scenario judges the robot.
	InScenario bool
	Witness    *Witness // nil without Options.Witnessed

	physics *physics.Robot
	runner  *pace.Runner
	links   []transport.Link
	// stepper and safety are nil on the real clock.
	stepper *Stepper
	safety  *safetyWatch
}

// Do advances the robot to the present, calls act with its lock held, and
// carries out its effects. It does nothing once the robot has been removed.
func (m *Member) Do(act func(*sim.Robot)) {
	m.stepper.lock()
	defer m.stepper.unlock()
	m.runner.Do(func(robot *sim.Robot, now time.Duration) {
		robot.Advance(max(0, now))
		act(robot)
	})
}

// Members lists the robots, oldest first. Do not change the slice.
func (f *Fleet) Members() []*Member {
	f.membersMutex.Lock()
	defer f.membersMutex.Unlock()
	return f.members
}

// First lists the robots that the run began with, though they may have left.
func (f *Fleet) First() []*Member { return f.first }

func (f *Fleet) setMembers(members []*Member) {
	f.membersMutex.Lock()
	defer f.membersMutex.Unlock()
	f.members = members
}

// join builds a robot, opens its links, and notes their addresses in entry.
// index is how many robots have joined before it.
func (f *Fleet) join(config sim.Config, index int, entry *ReadyRobot) (*Member, error) {
	if f.options.Log != nil {
		Watch(&config, f.options.Log, f.options.Trace)
	}
	var witness *Witness
	if f.options.Witnessed {
		witness = newWitness(&config)
	}
	var safety *safetyWatch
	if f.stepper != nil {
		safety = f.stepper.watch(&config)
	}
	links, err := f.openLinks(index, entry)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", entry.Name, err)
	}
	robot, err := sim.New(config)
	if err != nil {
		return nil, errors.Join(err, f.closeLinks(links))
	}
	if safety != nil {
		f.stepper.add(safety, robot)
	}
	inScenario := f.options.Prepare != nil && index < len(f.options.Robots)
	if inScenario {
		f.options.Prepare(index, robot)
	}
	member := &Member{
		ReadyRobot: *entry, Config: config, InScenario: inScenario, Witness: witness, physics: robot.Physics(),
		runner: f.pool.Add(robot, links), links: links, stepper: f.stepper, safety: safety,
	}
	f.links, f.joined = append(f.links, links...), index+1
	f.setMembers(append(f.Members(), member))
	return member, nil
}

// change calls do with f.changing held, unless robots can no longer join or leave.
func (f *Fleet) change(do func() error) error {
	f.changing.Lock()
	defer f.changing.Unlock()
	f.stepper.lock()
	defer f.stepper.unlock()
	switch {
	case f.closed:
		return errors.New("the run has ended")
	case f.options.Robots[0].Arena != nil:
		return errors.New("robots cannot join or leave a shared world")
	}
	return do()
}

// Add puts another robot in a running fleet, with its clock at the present.
func (f *Fleet) Add(config sim.Config) (member *Member, err error) {
	err = f.change(func() error {
		t := f.options.Transports
		if t.PTYLink != "" && len(f.options.Robots) == 1 {
			return errors.New("--pty-link names the port of one robot, so no more can join; use --pty")
		}
		if err := t.checkFileLimit(len(f.Members()) + 1); err != nil {
			return err
		}
		// The time is read under the lock, or the wait for it would count as lag.
		config.Epoch = f.Now().Truncate(time.Millisecond)
		member, err = f.join(config, f.joined, new(newReadyRobot(&config)))
		return err
	})
	return member, err
}

// Remove takes a robot out of a running fleet, and closes its links.
func (f *Fleet) Remove(member *Member) error {
	return f.change(func() error {
		at := slices.Index(f.Members(), member)
		switch {
		case at < 0:
			return nil
		case member.InScenario:
			return fmt.Errorf("%s is in the scenario, so it cannot leave", member.Name)
		}
		f.setMembers(slices.Delete(slices.Clone(f.Members()), at, at+1))
		member.runner.Remove()
		if f.stepper != nil {
			f.stepper.forget(member.safety)
		}
		f.links = slices.DeleteFunc(f.links, func(link transport.Link) bool { return slices.Contains(member.links, link) })
		return f.closeLinks(member.links)
	})
}
