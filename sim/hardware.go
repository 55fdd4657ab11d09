package sim

import (
	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// hardware is a robot's physics, seen as boards.Hardware.
type hardware Robot

// commandUnits is one step of CMD_ACTUATOR's value, in the units of physics.
var commandUnits = map[bodies.ActuatorKind]float64{bodies.DCMotor: 1e-3, bodies.Servo: 1e-6, bodies.Stepper: 1}

func (h *hardware) Drive(actuator, value int) {
	h.physics.Command(actuator, float64(value)*commandUnits[h.config.Body.Actuators[actuator].Kind])
}

func (h *hardware) Ticks(actuator int) int { return int(h.physics.Ticks(actuator)) }

func (h *hardware) Sample(sensor int, values *[protocol.MaxValues]float64) bool {
	return h.physics.Sample(sensor, values) && (len(h.active) == 0 || (*Robot)(h).distort(sensor, values))
}

func (h *hardware) Charger() boards.ChargerPins { return boards.ChargerPins(h.physics.Charger()) }
