package faults

import (
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// Class is a set of the kinds of thing that a fault can be on.
type Class uint8

// The classes of target.
const (
	Link Class = 1 << iota
	Board
	Sensor
	Actuator
	Cell
)

// Kind defines one fault, for files, APIs and the reference alike.
type Kind struct {
	Name   string
	On     Class
	Doc    string
	Params []Param
	// PerFrame kinds take the keys of Filter.
	PerFrame bool
	// Lasts is the default of "for"; 0 means to the end of the run.
	Lasts time.Duration
	// Instant kinds happen once, and take no "for".
	Instant bool

	// silences says that no handshake gets through what the fault selects.
	silences bool
}

// Param is one setting of a kind.
type Param struct {
	Name string
	// Unit is an SI symbol of package units, or one of the constants below.
	Unit     string
	Min, Max float64
	Choices  []string
	// Default is as a file would write it, or Required, or "" for none.
	Default string
	Doc     string
}

// Units of a Param that are not physical ones.
const (
	Whole   = "number"
	Choice  = "name"
	Bytes   = "bytes"
	Frame   = "frame"
	Reading = "reading" // in the unit of the sensor
	Change  = "change"  // likewise, but a difference
)

// Required is the Default of a Param that must be given.
const Required = "required"

const (
	hour  = 3600
	large = 1e9
)

// Regions of a frame that Corrupt can hit.
const (
	InBody    = "body"
	InMagic   = "magic"
	InLength  = "length"
	InType    = "type"
	InSeq     = "seq"
	InPayload = "payload"
	InCRC     = "crc"
	InAny     = "any"
)

// Faults of links.
var (
	Drop    = &Kind{Name: "drop", On: Link, PerFrame: true, silences: true, Doc: "Frames are lost."}
	Corrupt = &Kind{Name: "corrupt", On: Link, PerFrame: true, silences: true, Doc: "Bits flip.", Params: []Param{
		{Name: "bits", Unit: Whole, Min: 1, Max: 8, Default: "1", Doc: "how many in a frame"},
		{
			Name: "in", Unit: Choice, Default: InBody, Doc: "where; `body` is all but the magic and the length",
			Choices: []string{InBody, InMagic, InLength, InType, InSeq, InPayload, InCRC, InAny},
		},
	}}
	Truncate = &Kind{Name: "truncate", On: Link, PerFrame: true, silences: true, Doc: "Frames lose their end.", Params: []Param{keep}}
	Garbage  = &Kind{Name: "garbage", On: Link, PerFrame: true, Doc: "Random bytes come before frames.", Params: []Param{
		{Name: "size", Unit: Whole, Min: 1, Max: 4096, Default: "16", Doc: "bytes each time"},
	}}
	Duplicate = &Kind{Name: "duplicate", On: Link, PerFrame: true, Doc: "Frames arrive more than once.", Params: []Param{
		{Name: "copies", Unit: Whole, Min: 1, Max: 16, Default: "1", Doc: "extra copies"},
	}}
	Reorder = &Kind{Name: "reorder", On: Link, PerFrame: true, Doc: "A frame is held back until the next has passed.", Params: []Param{
		{Name: "hold", Unit: "s", Min: 1e-3, Max: hour, Default: "500ms", Doc: "the longest that it waits"},
	}}
	Delay = &Kind{Name: "delay", On: Link, PerFrame: true, Doc: "Frames arrive late, in their order; those not selected overtake them.", Params: []Param{
		{Name: "by", Unit: "s", Max: hour, Default: "100ms", Doc: "the delay"},
		{Name: "jitter", Unit: "s", Max: hour, Default: "0s", Doc: "up to this much more or less, evenly spread"},
	}}
	Throttle = &Kind{Name: "throttle", On: Link, PerFrame: true, Doc: "The line is slow, and drops what does not fit its buffer.", Params: []Param{
		{Name: "to", Unit: "B/s", Min: 1, Max: large, Default: Required, Doc: "its speed, such as `2kB/s` or `9600baud`"},
		{Name: "buffer", Unit: Whole, Min: protocol.MaxFrame, Max: 1 << 20, Default: "4096", Doc: "bytes that can wait"},
	}}
	Split = &Kind{Name: "split", On: Link, PerFrame: true, Doc: "Bytes trickle in. On MQTT each piece is a message.", Params: []Param{
		{Name: "size", Unit: Whole, Min: 1, Max: protocol.MaxFrame, Default: "1", Doc: "bytes in a piece"},
		{Name: "gap", Unit: "s", Min: 1e-6, Max: 10, Default: "0.1ms", Doc: "between pieces"},
	}}
	Disconnect = &Kind{
		Name: "disconnect", On: Link, silences: true,
		Doc: "The cable is pulled: a serial port really goes and comes back behind its link, and a connection really closes.",
		Params: []Param{
			{Name: "jitter", Unit: "s", Max: hour, Default: "250ms", Doc: "on MQTT, the robot dials again at a random time up to this long after the fault"},
		},
	}
	HalfOpen = &Kind{
		Name: "half_open", On: Link, silences: true,
		Doc: "The link looks up at both ends but carries nothing. When the fault ends, the dead session is closed and a new one begins.",
	}
	Inject = &Kind{
		Name: "inject", On: Link | Board, Instant: true, silences: true,
		Doc: "Bytes appear on a link, past any other faults, as soon as it is up. On a board, they go out on its links towards the host.",
		Params: []Param{
			{Name: "bytes", Unit: Bytes, Doc: "raw bytes"},
			{Name: "frame", Unit: Frame, Doc: "or a frame, written as for `send`"},
			{Name: "dir", Unit: Choice, Choices: []string{"to_host", "to_board"}, Doc: "by default to_host, unless the frame's type only goes to boards"},
		},
	}
)

// Faults that a radio brings.
var (
	SmallMTU = &Kind{
		Name: "small_mtu", On: Link,
		Doc: "BLE connections agree on a smaller MTU. A connection keeps its MTU for life, so each change closes the one in progress.",
		Params: []Param{{
			Name: "mtu", Unit: Whole, Min: protocol.SmallestMTU, Max: protocol.FullMTU - 1, Default: "23",
			Doc: "a write or notification carries 3 bytes less",
		}},
	}
	OutOfRange = &Kind{
		Name: "out_of_range", On: Link, silences: true,
		Doc: "On BLE, the robot cannot be heard. Frames wait, and arrive late if it is back within the timeout; otherwise they are lost with the connection.",
		Params: []Param{
			{Name: "timeout", Unit: "s", Min: 0.1, Max: 32, Default: "2s", Doc: "the connection's supervision timeout"},
		},
	}
	DisconnectMidFrame = &Kind{
		Name: "disconnect_mid_frame", On: Link, PerFrame: true, silences: true,
		Doc: "The start of a frame arrives, and then the link to the host closes.",
		Params: []Param{
			keep, {Name: "down", Unit: "s", Min: 1e-3, Max: hour, Default: "500ms", Doc: "how long it stays closed"},
		},
	}
)

var keep = Param{Name: "keep", Unit: Whole, Min: 1, Max: protocol.MaxFrame - 1, Doc: "bytes that survive; random by default"}

// Faults of boards.
var (
	Reboot = &Kind{
		Name: "reboot", On: Board, Lasts: 200 * time.Millisecond, silences: true,
		Doc: "The board is off for the time of `for`, and boots afresh. Its serial port stays; its MQTT session and BLE connection go.",
	}
	Brownout = &Kind{
		Name: "brownout", On: Board, Lasts: 500 * time.Millisecond, silences: true,
		Doc: "As `reboot`, but the serial port goes too, and the board reports the cause in a LOG warning once it is acknowledged.",
	}
	Hang = &Kind{
		Name: "hang", On: Board, silences: true,
		Doc: "The firmware stops: input is lost, nothing is sent, and the actuators keep running with no safety stop.",
	}
	ClockSkew = &Kind{Name: "clock_skew", On: Board, Doc: "The board's clock, and so its t_ms, rates and timers, runs fast or slow.", Params: []Param{
		{Name: "by", Unit: "%", Min: -0.9, Max: 9, Default: Required, Doc: "positive is fast"},
	}}
	ClockWrap = &Kind{Name: "clock_wrap", On: Board, Instant: true, Doc: "t_ms jumps to just before 2^32, until the next boot.", Params: []Param{
		{Name: "in", Unit: "s", Max: 24 * hour, Default: "1s", Doc: "the time left until it wraps"},
	}}
	StoreFailure = &Kind{
		Name: "store_failure", On: Board,
		Doc: "The primary's non-volatile memory fails: nothing is stored, PROVISION gets STORE_FAILED, and a challenge NO_IDENTITY.",
	}
	WrongHash = &Kind{Name: "wrong_hash", On: Board, Doc: "HELLO carries another body hash. Add a `reboot` to have one sent.", Params: []Param{
		{Name: "hash", Unit: Bytes, Min: 32, Max: 32, Doc: "by default, the true one inverted"},
		{Name: "byte", Unit: Whole, Max: 31, Doc: "only this byte of it is sent, counting from 0; the rest are the true ones"},
	}}
	ProtoVer = &Kind{Name: "proto_ver", On: Board, Doc: "HELLO carries another protocol version.", Params: []Param{
		{Name: "version", Unit: Whole, Max: 255, Default: "2", Doc: "the version"},
	}}
)

var (
	axis = Param{
		Name: "axis", Unit: Choice, Doc: "for a motion sensor",
		Choices: []string{"accel", "gyro", "accel_x", "accel_y", "accel_z", "gyro_x", "gyro_y", "gyro_z"},
	}
	amount = Param{Name: "by", Unit: Change, Min: -large, Max: large, Default: Required, Doc: "the amount"}
)

// Faults of sensors.
var (
	Noise = &Kind{Name: "noise", On: Sensor, Doc: "Gaussian noise is added.", Params: []Param{
		axis, {Name: "sigma", Unit: Change, Max: large, Default: Required, Doc: "its standard deviation"},
	}}
	Bias  = &Kind{Name: "bias", On: Sensor, Doc: "A constant is added.", Params: []Param{axis, amount}}
	Drift = &Kind{Name: "drift", On: Sensor, Doc: "An error grows steadily.", Params: []Param{
		axis, amount, {Name: "per", Unit: "s", Min: 1e-3, Max: large, Default: "1s", Doc: "the time in which it grows by that"},
	}}
	Stuck = &Kind{Name: "stuck", On: Sensor, Doc: "The reading stops changing.", Params: []Param{
		axis, {Name: "value", Unit: Reading, Min: -large, Max: large, Doc: "by default, the first reading under the fault"},
	}}
	Dropout = &Kind{Name: "dropout", On: Sensor, Doc: "Readings are left out of SENSE.", Params: []Param{
		{Name: "rate", Unit: "%", Max: 1, Default: "100%", Doc: "the share of them"},
	}}
	Spike = &Kind{Name: "spike", On: Sensor, Doc: "Single readings jump.", Params: []Param{
		axis, amount, {Name: "rate", Unit: "%", Max: 1, Default: "5%", Doc: "the share of them"},
	}}
)

func share(doc string) []Param {
	return []Param{{Name: "by", Unit: "%", Max: 1, Default: "50%", Doc: doc}}
}

// Faults of actuators.
var (
	Stall        = &Kind{Name: "stall", On: Actuator, Doc: "The shaft is held still, and stall current flows."}
	Weak         = &Kind{Name: "weak", On: Actuator, Doc: "Torque is lost; for a servo, speed.", Params: share("the share lost")}
	Reversed     = &Kind{Name: "reversed", On: Actuator, Doc: "The wires are swapped."}
	Disconnected = &Kind{Name: "disconnected", On: Actuator, Doc: "A wire is off: no current, and no torque."}
	Slip         = &Kind{Name: "slip", On: Actuator, Doc: "A wheel slips, so its encoder claims too much.", Params: share("the share of its turning that is wasted")}
	LostTicks    = &Kind{Name: "lost_ticks", On: Actuator, Doc: "The encoder misses ticks, for good.", Params: share("the share missed")}
)

// Faults of power.
var (
	Load = &Kind{Name: "load", On: Cell, Doc: "An extra current is drawn.", Params: []Param{
		{Name: "current", Unit: "A", Max: 100, Default: Required, Doc: "the current"},
	}}
	Ageing = &Kind{Name: "ageing", On: Cell, Doc: "The cell is worn.", Params: []Param{
		{Name: "capacity", Unit: "%", Min: 0.01, Max: 1, Default: "70%", Doc: "as a share of the new cell's"},
		{Name: "resistance", Unit: "%", Min: 1, Max: 100, Default: "200%", Doc: "likewise"},
	}}
	Temperature = &Kind{Name: "temperature", On: Cell, Doc: "The cell and the air around it jump to a temperature. Afterwards the air returns at once, and the cell slowly.", Params: []Param{
		{Name: "to", Unit: "K", Min: 233.15, Max: 358.15, Default: Required, Doc: "the temperature"},
	}}
	ChargerFault = &Kind{Name: "charger_fault", On: Cell, Doc: "The charger stops, and sets its fault bit."}
)

// Kinds lists every fault.
var Kinds = []*Kind{
	Drop, Corrupt, Truncate, Garbage, Duplicate, Reorder, Delay, Throttle, Split, Disconnect, HalfOpen, Inject,
	DisconnectMidFrame, SmallMTU, OutOfRange,
	Reboot, Brownout, Hang, ClockSkew, ClockWrap, StoreFailure, WrongHash, ProtoVer,
	Noise, Bias, Drift, Stuck, Dropout, Spike,
	Stall, Weak, Reversed, Disconnected, Slip, LostTicks,
	Load, Ageing, Temperature, ChargerFault,
}

// FilterParams are the settings that choose frames, for a PerFrame kind.
var FilterParams = []Param{
	{Name: "dir", Unit: Choice, Choices: []string{"both", "to_host", "to_board"}, Default: "both", Doc: "on a bus, to_host is towards the primary; each direction counts its own frames"},
	{Name: "type", Unit: Choice, Doc: "a message type, or a list of them; by default all"},
	{Name: "rate", Unit: "%", Max: 1, Default: "100%", Doc: "the chance that a frame is hit"},
	{Name: "burst", Unit: Whole, Min: 1, Max: large, Default: "1", Doc: "frames in a row that each hit takes"},
	{Name: "nth", Unit: Whole, Min: 1, Max: large, Doc: "hit only this frame, counting from 1"},
	{Name: "every", Unit: Whole, Min: 1, Max: large, Doc: "hit each frame whose count is a multiple of this; with `nth`, from that one on"},
}
