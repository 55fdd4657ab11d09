package refhost

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// What one key press changes, in thousandths of full power.
const (
	speedStep = 200
	turnStep  = 100
	fullPower = 1000
	// jogSteps is how many presses take an actuator through its range.
	jogSteps = 20
)

// steering is what the keys have asked of one robot. With wheels, they set its
// speed and turn; without, they pick an actuator and jog it.
type steering struct {
	driven      bool // a command was sent, so the host must stop it on leaving
	started     bool // Options.Drive has been applied, or skipped
	speed, turn int
	picked      int
	jogged      map[int]int
}

func hasWheels(body *bodies.Body) bool {
	return slices.ContainsFunc(body.Physics.Actuators, func(a physics.ActuatorSpec) bool { return a.Wheel != physics.NoWheel })
}

func (s *station) onKey(k key) {
	p := s.shown
	s.steered = s.steered || p != nil
	switch {
	case p == nil:
		s.screen.notice("no robot is attached yet")
		return
	case k == keyStop:
		p.steering = steering{picked: p.picked}
		s.send(p, &protocol.CmdStop{})
	case s.line.Now() < p.trustedAt && !p.bodyInTopic:
		s.screen.notice("waiting for the robot's HELLO")
	case p.body == nil:
		s.screen.notice("this robot's body is not known, so neither are its wheels; start again with --body FILE")
	case hasWheels(p.body):
		s.drive(p, p.steer(k, p.body))
	case len(p.body.Actuators) > 0:
		s.drive(p, p.jog(k, p.body))
	}
	p.flush()
}

func (s *station) drive(p *peer, entries []protocol.Entry) {
	// The mode is sent each time: the board may have rebooted since the last.
	if entries != nil && s.send(p, &protocol.CmdMode{Mode: protocol.ModeTeleop}, &protocol.CmdActuator{Entries: entries}) {
		p.driven, s.drove = true, true
	}
}

func (st *steering) steer(k key, body *bodies.Body) (entries []protocol.Entry) {
	limit := func(power int) int { return max(-fullPower, min(power, fullPower)) }
	st.speed = limit(st.speed + map[key]int{keyUp: speedStep, keyDown: -speedStep}[k])
	st.turn = limit(st.turn + map[key]int{keyLeft: turnStep, keyRight: -turnStep}[k])
	powers := map[physics.Wheel]int{physics.LeftWheel: st.speed - st.turn, physics.RightWheel: st.speed + st.turn}
	for i, part := range body.Physics.Actuators {
		if power, isWheel := powers[part.Wheel]; isWheel {
			entries = append(entries, protocol.Entry{Index: i, Value: limit(power) * body.Actuators[i].Max / fullPower})
		}
	}
	return entries
}

func (st *steering) jog(k key, body *bodies.Body) []protocol.Entry {
	count := len(body.Actuators)
	if k == keyLeft || k == keyRight {
		st.picked = (st.picked + map[key]int{keyLeft: count - 1, keyRight: 1}[k]) % count
		return nil
	}
	part := body.Actuators[st.picked%count]
	value, moved := st.jogged[st.picked]
	if !moved {
		value = (part.Min + part.Max) / 2
	}
	value += map[key]int{keyUp: 1, keyDown: -1}[k] * ((part.Max - part.Min) / jogSteps)
	if st.jogged == nil {
		st.jogged = map[int]int{}
	}
	st.jogged[st.picked] = max(part.Min, min(value, part.Max))
	return []protocol.Entry{{Index: st.picked, Value: st.jogged[st.picked]}}
}

func (s *station) keyHelp() string {
	switch p := s.shown; {
	case p == nil || p.body == nil || len(p.body.Actuators) == 0:
		return "q quits"
	case hasWheels(p.body):
		return fmt.Sprintf("↑↓ speed %d   ←→ turn %d   space stops   q quits", p.speed, p.turn)
	default:
		return fmt.Sprintf("←→ pick %s   ↑↓ move %d   space stops   q quits", frametext.PartName(p.names.Actuators, p.picked), p.jogged[p.picked])
	}
}

// startDriving sends Options.Drive, if there is any.
func (s *station) startDriving(p *peer) {
	p.started = true
	if s.steered && p == s.shown {
		return
	}
	entries, err := driveCommand(s.Drive, p.body)
	if err != nil && p == s.shown {
		s.screen.notice(err.Error())
	}
	s.drive(p, entries)
}

// driveCommand turns actuator ids or indexes into entries. body may be nil.
func driveCommand(values map[string]int, body *bodies.Body) (entries []protocol.Entry, err error) {
	var names []string
	if body != nil {
		names = framespec.PartNames(body, 0).Actuators
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		index := slices.Index(names, name)
		if index < 0 {
			if index, err = strconv.Atoi(name); err != nil && body == nil {
				return nil, fmt.Errorf("--drive: the robot's body is not known, so neither is %q; add --body FILE", name)
			} else if err != nil || index < 0 {
				return nil, fmt.Errorf("--drive: there is no actuator %q; %s", name, suggest.Fix(name, names))
			}
		}
		entries = append(entries, protocol.Entry{Index: index, Value: values[name]})
	}
	return entries, nil
}
