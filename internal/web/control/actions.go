package control

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/sim"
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
	// ID is a name that no other fault of the run has, such as "isaac-0#3".
	ID string `json:"id"`
}

func faultID(robot *sim.Robot, fault *sim.Injection) string {
	return robot.Name() + "#" + strconv.Itoa(fault.Serial)
}

func appendFaults(list []Fault, robot *sim.Robot) []Fault {
	for _, f := range robot.Faults() {
		list = append(list, Fault{robot.Name(), f.String(), f.On, f.Do, f.Name, f.Began.Seconds(), f.Hits, faultID(robot, f)})
	}
	return list
}

// apply passes text and the chosen robots to call, such as scenario.Act, and gives its error an HTTP status.
func apply[T string | []byte](s *Server, r request, call func(T, []scenario.Target) error, text T) error {
	members, err := s.chosen(r)
	if err != nil {
		return err
	}
	err = call(text, each(members, func(m *fleet.Member) scenario.Target { return scenario.Target{Config: m.Config, Do: m.Do} }))
	if errors.Is(err, scenario.ErrNoHost) {
		return conflict(err)
	} else if errors.Is(err, scenario.ErrNoFault) {
		return statusError{http.StatusNotFound, err}
	}
	return err
}

func (s *Server) act(r request) (Clock, error) {
	err := apply(s, r, scenario.Act, r.body)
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
	if err := apply(s, r, scenario.Inject, r.body); err != nil {
		return nil, err
	}
	return s.listFaults(r)
}

func (s *Server) clearFaults(r request) ([]Fault, error) {
	if name := cmp.Or(r.query.Get("name"), faults.AnyName); !s.endFaultWithID(r, name) {
		if err := apply(s, r, scenario.Clear, name); err != nil {
			return nil, err
		}
	}
	return s.listFaults(r)
}

// endFaultWithID reports whether one of the chosen robots had such a fault.
func (s *Server) endFaultWithID(r request, id string) (ended bool) {
	members, _ := s.chosen(r) // after an error there are none
	for _, member := range members {
		if !strings.HasPrefix(id, member.Name+"#") {
			continue
		}
		member.Do(func(robot *sim.Robot) {
			for _, fault := range robot.Faults() {
				if faultID(robot, fault) == id {
					robot.End(fault, robot.Now())
					ended = true
				}
			}
		})
	}
	return ended
}
