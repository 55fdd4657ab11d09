package control

import (
	"cmp"
	"math"
	"slices"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/sim"
)

// Body is what does not change about a robot. Lengths are in m, and angles in rad.
type Body struct {
	Name       string            `json:"name"`
	Radius     float64           `json:"radius"`
	Track      float64           `json:"track"`
	Wheeled    bool              `json:"wheeled"`
	InScenario bool              `json:"in_scenario"` // so it cannot be driven by hand
	Links      []string          `json:"links"`
	Transports []string          `json:"transports"` // its host links, as named in faults and values
	Boards     []Board           `json:"boards"`
	Actuators  []Actuator        `json:"actuators"`
	Sensors    []Sensor          `json:"sensors"`
	Units      map[string]string `json:"units"`
	Faults     []FaultKind       `json:"faults"`
	World      World             `json:"world"`
}

// Part is named ID in steps and faults, and Key in the names of values.
type Part struct {
	ID  string `json:"id"`
	Key string `json:"key"`
}

// Board is a microcontroller. Bus is a secondary's link to the primary.
type Board struct {
	Part
	Firmware string             `json:"firmware"`
	Roles    []bodies.BoardRole `json:"roles"`
	Bus      *Part              `json:"bus"`
}

// Actuator is a part that takes commands from Min to Max.
type Actuator struct {
	Part
	Kind string `json:"kind"`
	Min  int    `json:"min"`
	Max  int    `json:"max"`
	// FullRPM is the unloaded speed at a command of Max, as rated; 0 for a servo.
	FullRPM float64 `json:"full_rpm"`
	// RadPerUs is how far a servo turns for each µs of pulse; 0 for any other kind.
	RadPerUs float64 `json:"rad_per_us"`
	Board    string  `json:"board"`
	// Simulated is false for an unknown kind, which holds its command and does nothing.
	Simulated bool `json:"simulated"`
	// Wheel is "left" or "right" if it drives the chassis.
	Wheel      string     `json:"wheel,omitempty"`
	Quantities []Quantity `json:"quantities"`
}

// Sensor is a part and its mount. Ray marks a range finder that looks level.
type Sensor struct {
	Part
	Class string  `json:"class"`
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	Yaw   float64 `json:"yaw"`
	Ray   bool    `json:"ray"`
	Role  string  `json:"role"`
	Board string  `json:"board"`
	Range *Range  `json:"range,omitempty"`
	// Quantities is empty for a role that is not simulated.
	Quantities []Quantity `json:"quantities"`
}

// Range is how far a range finder sees, and what it reads when nothing is that near.
type Range struct {
	Max      float64 `json:"max"`
	NoTarget float64 `json:"no_target"`
}

type point = [2]float64

// World is the ground plan.
type World struct {
	Walls  [][2]point `json:"walls"`
	Solids [][]point  `json:"solids"`
	Table  []point    `json:"table"`
	Lines  []Tape     `json:"lines"`
	Lamps  []point    `json:"lamps"`
	Dock   *Dock      `json:"dock"`
}

// Tape is a line on the floor.
type Tape struct {
	Points []point `json:"points"`
	Closed bool    `json:"closed"`
	Width  float64 `json:"width"`
}

// Dock is where a robot charges.
type Dock struct {
	At      point   `json:"at"`
	Heading float64 `json:"heading"`
	Reach   float64 `json:"reach"`
}

// each converts every item. Its result is never nil, since JSON would write that as null.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func pointOf(v physics.Vector) point { return point{v.X, v.Y} }

func worldOf(w *physics.World) World {
	world := World{
		Walls:  each(w.Walls, func(s physics.Segment) [2]point { return [2]point{pointOf(s.From), pointOf(s.To)} }),
		Solids: each(w.Solids, func(p physics.Path) []point { return each(p, pointOf) }),
		Table:  each(w.Table.Outline, pointOf),
		Lines:  each(w.Lines, func(l physics.FloorLine) Tape { return Tape{each(l.Path, pointOf), l.Closed, l.Width} }),
		Lamps:  each(w.Lamps, func(l physics.Lamp) point { return pointOf(l.At) }),
	}
	if w.Dock.Reach > 0 {
		world.Dock = &Dock{pointOf(w.Dock.Position()), w.Dock.Heading, w.Dock.Reach}
	}
	return world
}

var wheelNames = map[physics.Wheel]string{physics.LeftWheel: "left", physics.RightWheel: "right"}

func fullRPM(actuator bodies.Actuator, spec *physics.ActuatorSpec) float64 {
	switch actuator.Kind {
	case bodies.DCMotor:
		return spec.Motor.NoLoadSpeed * 30 / math.Pi
	case bodies.Stepper:
		return float64(actuator.Max) * 60 / spec.Stepper.StepsPerRev
	}
	return 0
}

func radPerUs(actuator bodies.Actuator, spec *physics.ActuatorSpec) float64 {
	if actuator.Kind != bodies.Servo {
		return 0
	}
	return spec.Servo.Travel / spec.Servo.PulseSpan / 1e6
}

func transportsOf(links []sim.Link) []string {
	names := each(links, func(l sim.Link) string { return l.Transport.Kind().Name })
	slices.Sort(names)
	return slices.Compact(names)
}

func (s *Server) robotBody(r request) (Body, error) {
	member, err := s.member(r.PathValue("name"))
	if err != nil {
		return Body{}, err
	}
	config := &member.Config
	spec := config.Body.Physics
	body := Body{
		Name: config.Body.Name, Radius: spec.Chassis.Radius, Track: spec.Chassis.Track, Transports: transportsOf(config.Links),
		Links: each(config.Links, func(l sim.Link) string { return l.Name }), Actuators: []Actuator{}, Sensors: []Sensor{},
		Units: map[string]string{}, Faults: faultKindsOf(config), World: worldOf(cmp.Or(config.World, physics.DefaultWorld())),
		InScenario: member.InScenario,
	}
	for i, b := range config.Body.Boards {
		board := Board{Part: Part{b.ID, b.Key}, Firmware: string(b.Firmware), Roles: append([]bodies.BoardRole{}, b.Roles...)}
		if i > 0 {
			board.Bus = &Part{faults.BusName(b.Bus), b.Bus.Key}
		}
		body.Boards = append(body.Boards, board)
	}
	units := s.valuesOf(member).units
	for i, a := range config.Body.Actuators {
		body.Wheeled = body.Wheeled || spec.Actuators[i].Wheel != physics.NoWheel
		body.Actuators = append(body.Actuators, Actuator{
			Part: Part{a.ID, a.Key}, Kind: string(a.Kind), Min: a.Min, Max: a.Max, FullRPM: fullRPM(a, &spec.Actuators[i]), RadPerUs: radPerUs(a, &spec.Actuators[i]),
			Simulated: actuatorValues[a.Kind] != nil, Board: body.Boards[a.Board].ID, Wheel: wheelNames[spec.Actuators[i].Wheel], Quantities: units.ofActuator(&a),
		})
	}
	for i, sensor := range config.Body.Sensors {
		mount := &spec.Sensors[i]
		described := Sensor{
			Part: Part{sensor.ID, sensor.Key}, Class: string(sensor.Class), X: mount.X, Y: mount.Y, Yaw: mount.Yaw,
			Role: sensor.Role, Board: body.Boards[sensor.Board].ID, Quantities: units.ofSensor(&sensor, config.Profile),
		}
		if sensor.Class == bodies.Distance {
			described.Ray, described.Range = mount.Distance.Gaze == physics.Level, &Range{mount.Distance.MaxRange, mount.Distance.NoTarget}
		}
		body.Sensors = append(body.Sensors, described)
	}
	for name, unit := range units {
		if unit.Symbol != "" {
			body.Units[name] = unit.Symbol
		}
	}
	return body, nil
}
