package fleet

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/run/pace"
	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/sim"
)

// Member is one robot of a fleet. Its fields do not change.
type Member struct {
	ReadyRobot
	Config sim.Config

	runner *pace.Runner
	links  []transport.Link
}

// Do calls act while the robot stands at the present, and then carries out its
// effects. It does nothing once the robot has gone.
func (m *Member) Do(act func(*sim.Robot)) {
	m.runner.Do(func(robot *sim.Robot, now time.Duration) {
		robot.Advance(max(0, now))
		act(robot)
	})
}

// roll is who is in the fleet now.
type roll struct {
	changing sync.Mutex // held while robots join or leave
	closed   bool
	joined   int // ever

	mutex   sync.Mutex
	members []*Member // only appended to, or replaced
}

// Members lists the robots, oldest first. Do not change the slice.
func (f *Fleet) Members() []*Member {
	f.roll.mutex.Lock()
	defer f.roll.mutex.Unlock()
	return f.roll.members
}

// First lists the robots that the run began with, though they may have left.
func (f *Fleet) First() []*Member { return f.first }

func (f *Fleet) setMembers(members []*Member) {
	f.roll.mutex.Lock()
	defer f.roll.mutex.Unlock()
	f.roll.members = members
}

// join builds the index-th robot ever, opens its links, and notes in entry where they are.
func (f *Fleet) join(config sim.Config, index int, entry *ReadyRobot) (*Member, error) {
	if f.options.Log != nil {
		Watch(&config, f.options.Log, f.options.Trace)
	}
	member := &Member{Config: config}
	for _, link := range config.Links {
		opened, err := f.open(link, index, entry)
		if err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w", entry.Name, err), closeLinks(member.links))
		}
		member.links = append(member.links, opened)
	}
	robot, err := sim.New(config)
	if err != nil {
		return nil, errors.Join(err, closeLinks(member.links))
	}
	if f.options.Prepare != nil && index < len(f.options.Robots) {
		f.options.Prepare(index, robot)
	}
	member.ReadyRobot, member.runner = *entry, f.pool.Add(robot, member.links)
	f.links, f.roll.joined = append(f.links, member.links...), index+1
	f.setMembers(append(f.Members(), member))
	return member, nil
}

// change runs a change of the roll, if there can be one.
func (f *Fleet) change(do func() error) error {
	f.roll.changing.Lock()
	defer f.roll.changing.Unlock()
	switch {
	case f.roll.closed:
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
		// Only now: the wait for another robot to leave would count as lag.
		config.Epoch = f.Now().Truncate(time.Millisecond)
		member, err = f.join(config, f.roll.joined, new(describe(&config)))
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
		case f.options.Prepare != nil && slices.Contains(f.first, member):
			return fmt.Errorf("%s is in the scenario, so it cannot leave", member.Name)
		}
		f.setMembers(slices.Delete(slices.Clone(f.Members()), at, at+1))
		member.runner.Remove()
		f.links = slices.DeleteFunc(f.links, func(link transport.Link) bool { return slices.Contains(member.links, link) })
		return closeLinks(member.links)
	})
}
