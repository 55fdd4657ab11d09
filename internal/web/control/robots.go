package control

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"slices"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

const maxAddedAtOnce = 10_000

// Brief is a robot in a list, kept short for large fleets.
type Brief struct {
	Name         string  `json:"name"`
	Connected    bool    `json:"connected"`
	Acknowledged bool    `json:"acknowledged"`
	Mode         string  `json:"mode"`
	Charge       float64 `json:"soc"`
	Speed        float64 `json:"speed"`
	Faults       int     `json:"faults"`

	// The rest are left out for a robot that is well.

	// Quiet is the whole seconds for which its host has sent nothing, once that is
	// too long. Silent says that nothing excuses it.
	Quiet  int  `json:"quiet,omitempty"`
	Silent bool `json:"silent,omitempty"`
	// Unplugged says that a link has the fault disconnect.
	Unplugged bool `json:"unplugged,omitempty"`
	// SafetyStop says that a board has made a safety stop, and has had no command or PING since.
	SafetyStop bool `json:"safety_stop,omitempty"`
}

func briefOf(name string, robot *sim.Robot) Brief {
	hundredths := func(x float64) float64 { return math.Round(x*100) / 100 }
	truth, inForce := robot.Physics(), robot.Faults()
	quiet, silent := robot.HostSilence()
	brief := Brief{
		Name: name, Connected: robot.Connected(), Acknowledged: robot.Acknowledged(), Mode: modeOf(robot, 0),
		Charge: hundredths(truth.Cell().SoC), Speed: hundredths(truth.Speed()), Faults: len(inForce),
		Quiet: int(quiet.Seconds()), Silent: silent,
		Unplugged: slices.ContainsFunc(inForce, func(f *sim.Injection) bool { return f.Do == "disconnect" }),
	}
	for i := range robot.Body().Boards {
		// In teleop, only a safety stop halts the timer.
		if b := robot.Board(i); b != nil && b.SafetyDue() == sim.Never && b.Status().Mode == protocol.ModeTeleop {
			brief.SafetyStop = true
		}
	}
	return brief
}

func (s *Server) listRobots(r request) ([]Brief, error) {
	members, err := s.chosen(r)
	list := make([]Brief, 0, len(members))
	for _, member := range members {
		member.Do(func(robot *sim.Robot) { list = append(list, briefOf(member.Name, robot)) })
	}
	return list, err
}

func (s *Server) member(name string) (*fleet.Member, error) {
	members := s.Fleet.Members()
	if at := slices.IndexFunc(members, func(m *fleet.Member) bool { return m.Name == name }); at >= 0 {
		return members[at], nil
	}
	return nil, statusError{http.StatusNotFound, fmt.Errorf("there is no robot %q; GET /api/robots lists them", name)}
}

// chosen returns the robots that the query names, or all.
func (s *Server) chosen(r request) (members []*fleet.Member, err error) {
	names := r.query["robot"]
	if names == nil {
		return s.Fleet.Members(), nil
	}
	for _, name := range names {
		member, err := s.member(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(members, member) {
			members = append(members, member)
		}
	}
	return members, nil
}

// reserveNumber keeps later robots from taking this robot's number, or one of another shard.
func (s *Server) reserveNumber(config *sim.Config) {
	for _, key := range numberKeys(config.Body) {
		s.nextNumber[key] = max(s.nextNumber[key], config.Number+max(1, s.Roster.Shard.Count))
	}
}

// numberKeys returns the body's name, which with a number gives a robot's name, and
// its hash, which with a number gives a robot's id. A number is used once with each.
func numberKeys(body *bodies.Body) [2]string { return [2]string{body.Name, string(body.Hash[:])} }

func (s *Server) freeNumber(body *bodies.Body) int {
	keys := numberKeys(body)
	return cmp.Or(max(s.nextNumber[keys[0]], s.nextNumber[keys[1]]), s.Roster.Shard.Index)
}

// template returns the config to copy for new robots of a body: one of this run, or a built-in.
// The caller holds s.adding.
func (s *Server) template(name string) (sim.Config, error) {
	first := s.Fleet.First()
	known := bodies.BuiltInNames()
	for _, member := range first {
		body := member.Config.Body
		if name == "" || name == body.Name || body.BuiltIn && name == body.File {
			return member.Config, nil
		} else if !slices.Contains(known, body.Name) {
			known = append(known, body.Name)
		}
	}
	config := first[0].Config
	if _, isBuiltIn := bodies.BuiltIn(name); !isBuiltIn {
		return config, fmt.Errorf("%q is neither a body of this run nor a built-in; %s", name, suggest.Fix(name, known))
	}
	stem := yamlfile.Stem(name)
	if s.builtIns[stem] == nil {
		body, err := bodies.Load(nil, name, bodies.Options{})
		if err != nil {
			return config, err
		}
		s.builtIns[stem] = s.Roster.Adapt(body)
	}
	config.Body = s.builtIns[stem]
	return config, nil
}

func (s *Server) addRobots(r request) (added []fleet.ReadyRobot, err error) {
	var name string
	var count int64
	if err := r.read(func(root *yamlfile.Node) {
		root.Only("body", "count")
		name, count = root.Get("body").Str(), root.Get("count").Int(1, maxAddedAtOnce)
	}); err != nil {
		return nil, err
	}
	s.adding.Lock()
	defer s.adding.Unlock()
	template, err := s.template(name)
	if err != nil {
		return nil, err
	}
	for range cmp.Or(count, 1) {
		config := s.Roster.Sibling(template, s.freeNumber(template.Body))
		config.RobotID = cmp.Or(s.Roster.SpareID(s.joined), config.RobotID)
		s.Watch(&config)
		var member *fleet.Member
		if err = s.Connect(&config); err == nil {
			member, err = s.Fleet.Add(config)
		}
		if err != nil && added != nil {
			err = fmt.Errorf("%d were added, and then: %w", len(added), err)
		}
		if err != nil {
			return nil, conflict(err)
		}
		s.reserveNumber(&config)
		s.joined++
		added = append(added, member.ReadyRobot)
	}
	return added, nil
}

func (s *Server) removeRobot(r request) (Clock, error) {
	member, err := s.member(r.PathValue("name"))
	if err == nil {
		err = conflict(s.Fleet.Remove(member))
	}
	return s.clock(), err
}
