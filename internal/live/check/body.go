package check

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/suggest"
)

// DescribeBody gives a body's hash, boards and index maps.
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
		row("actuator_idx", "id", "kind", "board", "local index")
	}
	for i, part := range body.Actuators {
		row(strconv.Itoa(i), part.ID, string(part.Kind), body.Boards[part.Board].ID, strconv.Itoa(part.Local))
	}
	if len(body.Sensors) > 0 {
		fmt.Fprintln(table)
		row("sensor_idx", "id", "role", "board", "local index")
	}
	for i, part := range body.Sensors {
		row(strconv.Itoa(i), part.ID, part.Role, body.Boards[part.Board].ID, strconv.Itoa(part.Local))
	}
	_ = table.Flush() // a strings.Builder cannot fail
	return text.String()
}
