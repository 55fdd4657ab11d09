package framespec

import (
	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// PartNames returns the part ids in the order of one board's frames: global
// for the primary, board 0, and local for a secondary.
func PartNames(body *bodies.Body, board int) (names protocol.PartNames) {
	for _, part := range body.Actuators {
		if board == 0 || part.Board == board {
			names.Actuators = append(names.Actuators, part.ID)
		}
	}
	for _, part := range body.Sensors {
		if board == 0 || part.Board == board {
			names.Sensors = append(names.Sensors, part.ID)
		}
	}
	return names
}
