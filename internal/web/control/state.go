package control

import (
	"math"
	"strconv"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

// maxNeighbours bounds the size of a State in a crowded world.
const maxNeighbours = 100

// State is the truth about one robot at one instant.
type State struct {
	fleet.ReadyRobot
	Clock
	// Values has what scenarios can read, under the same names.
	Values      map[string]Value `json:"values"`
	DisplayText string           `json:"display_text"`
	Boards      []BoardState     `json:"boards"`
	Faults      []Fault          `json:"faults"`
	// HostRead has the readings that have reached a host since the time HostReadSince, named as in Values.
	HostRead      map[string]HostReading `json:"host_read"`
	HostReadSince float64                `json:"host_read_since"`
	// HostQuiet and HostSilent are Brief's Quiet and Silent.
	HostQuiet  int  `json:"host_quiet"`
	HostSilent bool `json:"host_silent"`
	// DisplayOffset is the calibration's offset_px.
	DisplayOffset point       `json:"display_offset"`
	Pairing       *Pairing    `json:"pairing"`
	Neighbours    []Neighbour `json:"neighbours"`
}

// Pairing is the last challenge. Its Status is "WAITING", or that of its PAIR_RESULT.
type Pairing struct {
	Status string   `json:"status"`
	Ended  *float64 `json:"ended"`
}

// Neighbour is another robot of a shared world.
type Neighbour struct {
	Name    string  `json:"name"`
	At      point   `json:"at"`
	Heading float64 `json:"heading"`
	Radius  float64 `json:"radius"`
}

// BoardState is what Values lacks about a board.
type BoardState struct {
	ID   string `json:"id"`
	Mode string `json:"mode"`
	// SafetyMs is the time left before a safety stop, if that timer is running.
	SafetyMs *int64 `json:"safety_ms"`
	// Stopped is true from a safety stop until the next command, PING or change of mode.
	Stopped        bool     `json:"stopped"`
	SafetyStops    int      `json:"safety_stops"`
	LastSafetyStop *float64 `json:"last_safety_stop"`
}

// Value is a number, a flag, a name or null, as its unit says.
type Value struct {
	number float64
	unit   sim.Unit
}

// MarshalJSON implements json.Marshaler.
func (v Value) MarshalJSON() ([]byte, error) {
	switch {
	case math.IsNaN(v.number) || math.IsInf(v.number, 0):
		return []byte("null"), nil
	case v.unit.IsFlag:
		return strconv.AppendBool(nil, v.number != 0), nil
	case v.unit.Names != nil:
		return strconv.AppendQuote(nil, v.unit.Format(v.number)), nil
	}
	return strconv.AppendFloat(nil, v.number, 'f', -1, 64), nil
}

func modeOf(robot *sim.Robot, board int) string {
	if b := robot.Board(board); b != nil {
		return b.Status().Mode.String()
	}
	return "off"
}

// robotValues lists one robot's values, which is a quarter of the work of a State.
type robotValues struct {
	member *fleet.Member
	list   []*sim.Value
	units  valueUnits
}

// valuesOf remembers its last answer, since a page asks about one robot again and again.
func (s *Server) valuesOf(member *fleet.Member) *robotValues {
	values := s.lastAsked.Load()
	if values == nil || values.member != member {
		list := member.Config.Values()
		values = &robotValues{member, list, unitsOf(list)}
		s.lastAsked.Store(values)
	}
	return values
}

func (s *Server) robotState(r request) (state State, err error) {
	member, err := s.member(r.PathValue("name"))
	if err != nil {
		return state, err
	}
	values := s.valuesOf(member)
	state = State{ReadyRobot: member.ReadyRobot, Clock: s.clock(), Values: make(map[string]Value, len(values.list)), HostRead: map[string]HostReading{}}
	member.Do(func(robot *sim.Robot) {
		state.Time, state.Faults = robot.Now().Seconds(), appendFaults([]Fault{}, robot)
		state.Move(robot.ID())
		quiet, silent := robot.HostSilence()
		state.HostQuiet, state.HostSilent = int(quiet.Seconds()), silent
		for _, value := range values.list {
			if _, taken := state.Values[value.Name]; !taken {
				state.Values[value.Name] = Value{value.Get(robot), value.Unit}
			}
		}
		for i := range robot.Body().Boards {
			if b := robot.Board(i); b != nil && b.Display().Text != "" {
				state.DisplayText = b.Display().Text
			}
			state.Boards = append(state.Boards, boardState(robot, i))
		}
		if member.Witness != nil {
			state.addWitnessed(member, values.units, robot.Now())
		}
		if primary := robot.Board(0); primary != nil {
			state.DisplayOffset = primary.Display().Offset
			if primary.Status().AwaitsConsent {
				state.Pairing = &Pairing{Status: "WAITING"}
			}
		}
		state.Neighbours = each(s.Fleet.Neighbours(member, maxNeighbours), func(n fleet.Neighbour) Neighbour {
			return Neighbour{n.Name, pointOf(n.Pose.Position()), n.Pose.Heading, n.Config.Body.Physics.Chassis.Radius}
		})
	})
	return state, nil
}

func boardState(robot *sim.Robot, index int) BoardState {
	state := BoardState{ID: robot.Body().Boards[index].ID, Mode: modeOf(robot, index)}
	if left, running := robot.SafetyLeft(index); running {
		state.SafetyMs = new(left.Milliseconds())
	}
	if board := robot.Board(index); board != nil {
		state.Stopped = board.Status().Mode == protocol.ModeTeleop && board.SafetyDue() == sim.Never
	}
	return state
}

func (state *State) addWitnessed(member *fleet.Member, units valueUnits, now time.Duration) {
	readings := member.Witness.Readings(now)
	state.HostRead, state.HostReadSince = units.hostRead(&member.Config, readings, now), readings.Since.Seconds()
	for i := range state.Boards {
		if stops, has := member.Witness.SafetyStops[state.Boards[i].ID]; has {
			state.Boards[i].SafetyStops, state.Boards[i].LastSafetyStop = stops.Value, new(stops.At.Seconds())
		}
	}
	if ended := member.Witness.Pairing; ended.Value != "" {
		state.Pairing = &Pairing{ended.Value, new(ended.At.Seconds())}
	}
}
