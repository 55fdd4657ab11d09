package decode

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// maxColumns bounds the memory of a table with no body. It allows for every index of one byte.
const maxColumns = 4096

// quantity says what a series holds. A table's columns come in this order.
type quantity uint8

const (
	boardTime quantity = iota
	command
	ticks
	motion
	reading
)

// seriesKey identifies a series by its quantity, the index of its part or board, and
// its number of columns. Keys sort in the order of the table.
type seriesKey uint32

func keyOf(q quantity, index, width int) seriesKey {
	return seriesKey(q)<<24 | seriesKey(index)<<8 | seriesKey(width)
}

func (k seriesKey) quantity() quantity { return quantity(k >> 24) }

func (k seriesKey) index() int { return int(uint16(k >> 8)) }

// anyKind is the kind of a series that takes readings of all kinds.
const anyKind = -1

// series is the columns that one entry or reading fills.
type series struct {
	first int // its first column
	kind  int // the SENSE kind that it takes
	// The wire holds a column's value × scale + offset.
	scale, offset float64
}

// column is one value of a wide table.
type column struct {
	key    seriesKey
	header string
	series *series

	value float64 // the latest, in the wire's units
	cell  []byte  // the same, as it is written
	row   int64   // the last row in which a frame gave it; 0 for none
}

// set gives the column a value in the wire's units.
func (c *column) set(value float64, row int64) {
	unchanged := c.row != 0 && value == c.value
	c.value, c.row = value, row
	if unchanged {
		return
	}
	if s := c.series; s.scale != 1 || s.offset != 0 {
		// Digits beyond a float32's would show only the rounding of this division.
		if value = (value - s.offset) / s.scale; value != math.Trunc(value) {
			value = float64(float32(value))
		}
	}
	if c.cell = c.cell[:0]; isFinite(value) {
		c.cell = appendFloat(c.cell, value)
	}
}

// columns names and holds the values of a wide table. With a body they are all known
// from the start. Without one, each is added when a frame first holds it.
type columns struct {
	profile *protocol.Profile
	body    *bodies.Body
	all     []column
	series  map[seriesKey]*series
}

// newColumns returns the columns of a body, which may be nil, that the given types fill.
func newColumns(profile *protocol.Profile, body *bodies.Body, types *TypeSet) *columns {
	c := &columns{profile: profile, body: body, series: map[seriesKey]*series{}}
	if body == nil {
		return c
	}
	printed := func(t protocol.Type) bool {
		id, exists := profile.ID(t)
		return exists && (types == nil || types[id])
	}
	streams := make([]bool, len(body.Boards))
	for i, part := range body.Actuators {
		if printed(protocol.TypeCmdActuator) {
			c.add(keyOf(command, i, 1), part.Key+".command")
		}
		if printed(protocol.TypeEnc) && part.Encoder {
			c.add(keyOf(ticks, i, 1), part.Key+".ticks")
			streams[part.Board] = true
		}
	}
	for i, part := range body.Sensors {
		if printed(protocol.TypeSense) {
			c.addSensor(i, part.Key, part.Class)
			streams[part.Board] = true
		}
	}
	for i, board := range body.Boards {
		if streams[i] {
			c.add(keyOf(boardTime, i, 1), board.Key+"."+timeField)
		}
	}
	return c
}

func (c *columns) add(key seriesKey, headers ...string) *series {
	s := &series{first: len(c.all), kind: anyKind, scale: 1}
	for _, header := range headers {
		c.all = append(c.all, column{key: key, header: csvName(header), series: s})
	}
	c.series[key] = s
	return s
}

// addSensor gives a sensor the names and units of the values that a scenario reads as host.NAME.
func (c *columns) addSensor(index int, name string, class bodies.SensorClass) *series {
	kind := sensors.Of(class)
	role, reported := c.profile.SenseRoles[string(class)]
	hasUnit := reported && (kind.Shape == sensors.Scalar || kind.Shape == sensors.Inertial)
	q, suffixes := reading, []string{"value"}
	if kind.Shape == sensors.Inertial {
		q, suffixes = motion, protocol.MotionAxes
	}
	var headers []string
	for _, suffix := range suffixes {
		header := name + "." + suffix
		if unit, _ := kind.UnitOf(suffix); hasUnit && unit != "" {
			header += " (" + cmp.Or(shownUnits[unit], unit) + ")"
		}
		headers = append(headers, header)
	}
	s := c.add(keyOf(q, index, len(headers)), headers...)
	if reported {
		s.kind = role.Kind
	}
	if hasUnit {
		s.scale, s.offset = role.Scale, kind.ZeroOnWire(role.Scale, role.Offset)
	}
	return s
}

// shownUnits has the units that a header spells differently from package sensors.
var shownUnits = map[string]string{"K": "°C", "%": "0 to 1"}

// find returns the series of a part, or nil if the table can have none.
func (c *columns) find(q quantity, index, width int) *series {
	if index < 0 || index > math.MaxUint16 {
		return nil
	}
	key := keyOf(q, index, width)
	if s := c.series[key]; s != nil || c.body != nil || len(c.all)+width > maxColumns {
		return s
	}
	switch {
	case q == boardTime:
		return c.add(key, timeField)
	case q == command:
		return c.add(key, fmt.Sprintf("actuator%d.command", index))
	case q == ticks:
		return c.add(key, fmt.Sprintf("actuator%d.ticks", index))
	case q == motion:
		return c.addSensor(index, fmt.Sprintf("sensor%d", index), bodies.Motion)
	case width == 1:
		return c.add(key, fmt.Sprintf("sensor%d.value", index))
	}
	headers := make([]string, width)
	for i := range headers {
		headers[i] = fmt.Sprintf("sensor%d.value[%d]", index, i)
	}
	return c.add(key, headers...)
}

// order lists the columns' indexes as the table shows them.
func (c *columns) order() []int {
	order := make([]int, len(c.all))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(c.all[a].key, c.all[b].key) })
	return order
}
