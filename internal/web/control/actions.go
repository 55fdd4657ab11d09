package control

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/scenarios"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/faults"
)

// Fault is a fault in force on a robot.
type Fault struct {
	Robot string `json:"robot"`
	// Text is the whole fault, as a scenario would write it.
	Text  string  `json:"fault"`
	On    string  `json:"on"`
	Do    string  `json:"do"`
	Name  string  `json:"name,omitempty"`
	Since float64 `json:"since"`
	Hits  int     `json:"hits"`
}

func appendFaults(list []Fault, robot *sim.Robot) []Fault {
	for _, f := range robot.Faults() {
		list = append(list, Fault{robot.Name(), f.String(), f.On, f.Kind.Name, f.Name, f.Began.Seconds(), f.Hits})
	}
	return list
}

// play has one of the scenario package's remote calls act on the chosen robots.
func (s *Server) play(r request, call func([]byte, []scenarios.Remote) error, text []byte) error {
	members, err := s.chosen(r)
	if err != nil {
		return err
	}
	err = call(text, each(members, func(m *fleet.Member) scenarios.Remote { return scenarios.Remote{Config: m.Config, Do: m.Do} }))
	if errors.Is(err, scenarios.ErrNoHost) {
		return conflict(err)
	} else if errors.Is(err, scenarios.ErrNoFault) {
		return statusError{http.StatusNotFound, err}
	}
	return err
}

func (s *Server) act(r request) (Clock, error) {
	err := s.play(r, scenarios.Act, r.body)
	return s.clock(), err
}

func (s *Server) listFaults(r request) ([]Fault, error) {
	members, err := s.chosen(r)
	list := []Fault{}
	for _, member := range members {
		member.Do(func(robot *sim.Robot) { list = appendFaults(list, robot) })
	}
	return list, err
}

func (s *Server) addFault(r request) ([]Fault, error) {
	if err := s.play(r, scenarios.Inject, r.body); err != nil {
		return nil, err
	}
	return s.listFaults(r)
}

func (s *Server) clearFaults(r request) ([]Fault, error) {
	name := cmp.Or(r.query.Get("name"), faults.AnyName)
	step, _ := json.Marshal(map[string]string{"clear": name}) // strings cannot fail
	if err := s.play(r, scenarios.Act, step); err != nil {
		return nil, err
	}
	return s.listFaults(r)
}
