package fleet

import (
	"fmt"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

// Ready is the content of the ready file.
type Ready struct {
	Seed   uint64       `json:"seed"`
	Broker string       `json:"broker,omitempty"` // the one inside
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
		ready.Robots = append(ready.Robots, describe(&robot))
	}
	return ready
}

// Move gives the robot another id, and the topics that go with it.
func (r *ReadyRobot) Move(id string) {
	r.RobotID = id
	if r.Up != "" {
		r.Up, r.Down = protocol.UpTopic(id), protocol.DownTopic(id)
	}
}

func describe(robot *sim.Config) ReadyRobot {
	return ReadyRobot{Name: robot.Name(), BodyHash: fmt.Sprintf("0x%x", robot.Body.Hash), RobotID: robot.ID()}
}
