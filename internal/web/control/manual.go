package control

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

// leaseTime is how long a drive or a hold outlasts the last request for it. It is
// on the wall clock, as the client is, whatever the pace of the run.
const leaseTime = time.Second

// lease names what a client keeps up: a robot's drive, or its hold of one sensor.
type lease struct {
	member *fleet.Member
	kind   sim.InputKind
	index  int
}

// leases undo the inputs of a client that has stopped repeating them.
type leases struct {
	mutex  sync.Mutex
	timers map[lease]*time.Timer
}

// apply gives a robot a Drive or a Hold. Unless another follows within leaseTime,
// the robot then gets the same input with no commands and a Number of 0, which ends it.
func (l *leases) apply(member *fleet.Member, in sim.Input) (err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	in.At = sim.Present
	if member.Do(func(robot *sim.Robot) { err = robot.Apply(in) }); err != nil {
		return conflict(err)
	}
	key := lease{member, in.Kind, in.Index}
	if earlier := l.timers[key]; earlier != nil {
		earlier.Stop()
		delete(l.timers, key)
	}
	if len(in.Commands) == 0 && in.Number == 0 {
		return nil
	}
	var timer *time.Timer
	timer = time.AfterFunc(leaseTime, func() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		if l.timers[key] == timer {
			delete(l.timers, key)
			end := sim.Input{At: sim.Present, Kind: key.kind, Index: key.index}
			member.Do(func(robot *sim.Robot) { _ = robot.Apply(end) }) // An end is never refused.
		}
	})
	if l.timers == nil {
		l.timers = map[lease]*time.Timer{}
	}
	l.timers[key] = timer
	return nil
}

// forget keeps every lease from touching a run that is ending.
func (l *leases) forget() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	clear(l.timers)
}

// readCommands gives every actuator a command: 0 if values does not name it.
func readCommands(values *yamlfile.Node, actuators []bodies.Actuator) []protocol.Entry {
	ids, commands := each(actuators, func(a bodies.Actuator) string { return a.ID }), make([]protocol.Entry, len(actuators))
	for i := range commands {
		commands[i].Index = i
	}
	for _, field := range values.Map() {
		i := slices.Index(ids, yamlfile.Choice(field.Key, "actuator", ids))
		if number, ok := field.Value.AsNumber(); i >= 0 && (!ok || number != 0) { // 0 also lets a servo go limp.
			commands[i].Value = int(field.Value.Int(int64(actuators[i].Min), int64(actuators[i].Max)))
		}
	}
	return commands
}

func (s *Server) drive(r request) (Clock, error) {
	member, err := s.member(r.PathValue("name"))
	if err != nil {
		return Clock{}, err
	}
	in := sim.Input{Kind: sim.Drive}
	if r.Method == http.MethodPost {
		if member.InScenario {
			return Clock{}, conflict(fmt.Errorf("%s is in the scenario, which would take a drive by hand for its host's work", member.Name))
		}
		err = r.read(func(root *yamlfile.Node) { in.Commands = readCommands(root, member.Config.Body.Actuators) })
		if err == nil && len(in.Commands) == 0 {
			err = errors.New(`there is nothing to drive; name the body's actuators, like {"left": 600, "right": 600}`)
		}
	}
	if err == nil {
		err = s.leases.apply(member, in)
	}
	return s.clock(), err
}

func (s *Server) hold(r request) (Clock, error) {
	member, err := s.member(r.PathValue("name"))
	if err != nil {
		return Clock{}, err
	}
	body, id := member.Config.Body, r.query.Get("button")
	var buttons []string
	for _, sensor := range body.Sensors {
		if sensors.Of(sensor.Class).Shape == sensors.Switch {
			buttons = append(buttons, sensor.ID)
		}
	}
	if !slices.Contains(buttons, id) {
		return Clock{}, fmt.Errorf("unknown button %q; %s", id, suggest.Fix(id, buttons))
	}
	err = s.leases.apply(member, sim.Input{Kind: sim.Hold, Index: body.SensorIndex(id), Number: sim.Truth(r.Method == http.MethodPost)})
	return s.clock(), err
}
