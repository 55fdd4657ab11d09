package control

import (
	"math"
	"strconv"

	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/sim"
)

// State is the truth about one robot at one instant.
type State struct {
	fleet.ReadyRobot
	Clock
	// Values has what scenarios can read, under the same names.
	Values      map[string]Value `json:"values"`
	DisplayText string           `json:"display_text"`
	Boards      []BoardState     `json:"boards"`
	Faults      []Fault          `json:"faults"`
}

// BoardState is what Values lacks about a board.
type BoardState struct {
	ID   string `json:"id"`
	Mode string `json:"mode"`
	// SafetyMs is the time left before a safety stop, if that timer is running.
	SafetyMs *int64 `json:"safety_ms"`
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

func (s *Server) robotState(r request) (state State, err error) {
	member, err := s.member(r.PathValue("name"))
	if err != nil {
		return state, err
	}
	values := member.Config.Values()
	state = State{ReadyRobot: member.ReadyRobot, Clock: s.clock(), Values: make(map[string]Value, len(values))}
	member.Do(func(robot *sim.Robot) {
		state.Time, state.Faults = robot.Now().Seconds(), appendFaults([]Fault{}, robot)
		state.Move(robot.ID())
		for _, value := range values {
			if _, taken := state.Values[value.Name]; !taken {
				state.Values[value.Name] = Value{value.Get(robot), value.Unit}
			}
		}
		for i, spec := range robot.Body().Boards {
			board := BoardState{ID: spec.ID, Mode: modeOf(robot, i)}
			if left, running := robot.SafetyLeft(i); running {
				board.SafetyMs = new(left.Milliseconds())
			}
			if b := robot.Board(i); b != nil && b.Display().Text != "" {
				state.DisplayText = b.Display().Text
			}
			state.Boards = append(state.Boards, board)
		}
	})
	return state, nil
}
