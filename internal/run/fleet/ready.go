package fleet

import (
	"fmt"
	"maps"
	"slices"

	"github.com/isaac-tools/isaac-sim/sim"
)

// Ready is the content of the ready file.
type Ready struct {
	Seed   uint64       `json:"seed"`
	Broker string       `json:"broker,omitempty"` // the built-in one
	MQTT   string       `json:"mqtt,omitempty"`   // the one that robots dial
	HTTP   string       `json:"http,omitempty"`
	BLEBus string       `json:"ble_bus,omitempty"` // a D-Bus address
	Robots []ReadyRobot `json:"robots"`
}

// ReadyRobot says where one robot is.
type ReadyRobot struct {
	Name       string `json:"name"`
	BodyHash   string `json:"body_hash"`
	RobotID    string `json:"robot_id"`
	PTY        string `json:"pty,omitempty"`
	TCP        string `json:"tcp,omitempty"`
	Up         string `json:"up,omitempty"`
	Down       string `json:"down,omitempty"`
	BLEAddress string `json:"ble_address,omitempty"`
}

// NewReady describes robots that are on no transport yet.
func NewReady(robots []sim.Config) *Ready {
	ready := &Ready{Seed: robots[0].Seed}
	for _, robot := range robots {
		ready.Robots = append(ready.Robots, newReadyRobot(&robot))
	}
	return ready
}

// Move gives the robot another id, and the topics that go with it.
func (r *ReadyRobot) Move(id string) {
	r.RobotID = id
	if r.Up != "" {
		r.setTopics()
	}
}

func newReadyRobot(robot *sim.Config) ReadyRobot {
	return ReadyRobot{Name: robot.Name(), BodyHash: fmt.Sprintf("0x%x", robot.Body.Hash), RobotID: robot.ID()}
}

// description is what users and host programs are told about one transport.
type description struct {
	// robotRows and runRows are lines of the summary. The first of robotRows is
	// the robot's address, which is "" if the robot is not on the transport.
	robotRows, runRows []row
	// setup, if not "", is a paragraph that a run's summary has in place of runRows.
	setup string
	// advice says how to attach a host, and hostArgs attach `isaac-sim host`.
	// They are empty if that command cannot use the transport.
	advice   string
	hostArgs []string

	placeholders map[string]string
	env          []string // variables, as NAME=value, beyond those of the placeholders
}

// describe describes the transports that a robot is on.
func (r *Ready) describe(robot *ReadyRobot) (all []description) {
	for _, d := range new(Transports).drivers() {
		if d.describe != nil {
			all = append(all, d.describe(r, robot))
		}
	}
	return slices.DeleteFunc(all, func(d description) bool { return d.robotRows[0].value == "" })
}

// Addresses lists the robot's address on each transport that it is on.
func (r *ReadyRobot) Addresses() (addresses []string) {
	for _, d := range new(Ready).describe(r) {
		addresses = append(addresses, d.robotRows[0].value)
	}
	return addresses
}

// Placeholders returns the values of the placeholders that say who and where a
// robot is, and any other variables that a program needs to reach it.
func (r *Ready) Placeholders(robot int) (values map[string]string, env []string) {
	entry := &r.Robots[robot]
	values = map[string]string{"robot": entry.Name, "robot_id": entry.RobotID, "body_hash": entry.BodyHash}
	for _, d := range r.describe(entry) {
		maps.Copy(values, d.placeholders)
		env = append(env, d.env...)
	}
	maps.DeleteFunc(values, func(_, value string) bool { return value == "" })
	return values, env
}
