package check

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/physics"
)

// DescribeBody gives a body's hash, boards and index maps, and what was made of each part.
func DescribeBody(body *bodies.Body) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	row := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = plaintext.Line(cell)
		}
		fmt.Fprintln(table, "  "+strings.Join(cells, "\t"))
	}
	source := plaintext.Line(body.File)
	if body.BuiltIn {
		source += " (built in)"
	}
	fmt.Fprintf(table, "%s: a valid body, %q\n  hash 0x%x\n\n", source, body.Name, body.Hash)
	row("board", "firmware", "fw_crc", "reached by")
	for i, board := range body.Boards {
		reach := suggest.Join(board.Transports)
		if i > 0 {
			reach = fmt.Sprintf("uart %s, %d baud", board.Bus.ID, board.Bus.Baud)
		}
		row(board.ID, fmt.Sprintf("%s %s", board.Firmware, board.Revision), fmt.Sprintf("0x%08x", board.FirmwareCRC), reach)
	}
	if len(body.Actuators) > 0 {
		fmt.Fprintln(table)
		row("actuator_idx", "id", "kind", "board", "local index", "simulated as")
	}
	for i, part := range body.Actuators {
		row(strconv.Itoa(i), part.ID, string(part.Kind), body.Boards[part.Board].ID, strconv.Itoa(part.Local), describeActuator(&body.Physics.Actuators[i]))
	}
	if len(body.Sensors) > 0 {
		fmt.Fprintln(table)
		row("sensor_idx", "id", "role", "board", "local index", "simulated as")
	}
	for i, part := range body.Sensors {
		row(strconv.Itoa(i), part.ID, part.Role, body.Boards[part.Board].ID, strconv.Itoa(part.Local), describeSensor(&body.Physics.Sensors[i], part.RateHz))
	}
	if len(body.OwnKeys) > 0 {
		fmt.Fprintf(table, "\n  hashed, and otherwise ignored: %s\n", plaintext.Line(suggest.Join(body.OwnKeys)))
	}
	_ = table.Flush() // a strings.Builder cannot fail
	return text.String()
}

func describeActuator(spec *physics.ActuatorSpec) string {
	if spec.Kind == physics.Inert {
		return "nothing"
	}
	return spec.Model + map[physics.Wheel]string{physics.LeftWheel: ", on the left wheel", physics.RightWheel: ", on the right wheel"}[spec.Wheel]
}

func describeSensor(spec *physics.SensorSpec, rateHz float64) string {
	if spec.Kind == physics.InertSensor {
		return "nothing"
	}
	text := spec.Model
	if spec.X != 0 || spec.Y != 0 {
		text += fmt.Sprintf(", at [%dmm, %dmm]", int(math.Round(1e3*spec.X)), int(math.Round(1e3*spec.Y)))
	}
	if spec.Distance.Gaze != physics.Level {
		text += map[physics.Gaze]string{physics.Downward: ", facing down", physics.Upward: ", facing up"}[spec.Distance.Gaze]
	} else if spec.Kind == physics.Distance || spec.Directivity > 0 {
		text += fmt.Sprintf(", facing %.0f°", spec.Yaw*180/math.Pi)
	}
	if rateHz > 0 {
		text += fmt.Sprintf(", at %g Hz", rateHz)
	}
	return text
}
