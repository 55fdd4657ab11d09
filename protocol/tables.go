package protocol

import (
	"slices"
	"strconv"
)

// Table gives names to the codes of one field.
type Table struct {
	names []string
	codes []int
}

// numbered returns a table whose codes count from 0.
func numbered(names ...string) *Table {
	table := &Table{}
	for code, name := range names {
		table.add(name, code)
	}
	return table
}

func (t *Table) add(name string, code int) {
	t.names, t.codes = append(t.names, name), append(t.codes, code)
}

// With returns a copy of the table that has one more name.
func (t *Table) With(name string, code int) *Table {
	return &Table{append(slices.Clip(t.names), name), append(slices.Clip(t.codes), code)}
}

// Names lists the table's names. The caller must not change the slice.
func (t *Table) Names() []string { return t.names }

// Code returns the code of a name, or false if the table lacks it.
func (t *Table) Code(name string) (int, bool) {
	if i := slices.Index(t.names, name); i >= 0 {
		return t.codes[i], true
	}
	return 0, false
}

// Has reports whether a code has a name.
func (t *Table) Has(code int) bool { return slices.Contains(t.codes, code) }

// Name returns the name of a code, or its digits if it has none.
func (t *Table) Name(code int) string {
	if i := slices.Index(t.codes, code); i >= 0 {
		return t.names[i]
	}
	return strconv.Itoa(code)
}

// Tables that the protocol text states.
var (
	Modes             = numbered("idle", "teleop", "skill", "calibrate")
	LogLevels         = numbered("debug", "info", "warn", "error")
	SkillStates       = numbered("none", "loading", "loaded", "running", "error")
	PairStatuses      = numbered("SIGNED", "REJECTED", "TIMEOUT", "BUSY", "NO_IDENTITY")
	ProvisionStatuses = numbered("STORED", "BAD_CONFIG", "STORE_FAILED")
	Expressions       = numbered("neutral", "blink", "happy", "sleepy", "surprised", "thinking", "listening",
		"speaking", "sad", "dizzy", "low_battery", "charging", "paired", "reward")
)

// Mode is a board's mode (section 2.2).
type Mode int

// The modes.
const (
	ModeIdle Mode = iota
	ModeTeleop
	ModeSkill
	ModeCalibrate
)

func (m Mode) String() string { return Modes.Name(int(m)) }

// LogLevel is the severity of a LOG line (section 2.10).
type LogLevel int

// The log levels.
const (
	LevelDebug LogLevel = iota
	LevelInfo
	LevelWarn
	LevelError
)

// SkillState is the state of the rule runtime (section 2.8).
type SkillState int

// The skill states.
const (
	SkillNone SkillState = iota
	SkillLoading
	SkillLoaded
	SkillRunning
	SkillError
)

// PairStatus is the outcome of a pairing challenge (section 2.9).
type PairStatus int

// The pairing outcomes.
const (
	PairSigned PairStatus = iota
	PairRejected
	PairTimeout
	PairBusy
	PairNoIdentity
)

// ProvisionStatus is the outcome of provisioning (section 2.9).
type ProvisionStatus int

// The provisioning outcomes.
const (
	ProvisionStored ProvisionStatus = iota
	ProvisionBadConfig
	ProvisionStoreFailed
)

// Names in Profile.Errors. The codes of CodeBadIndex and CodeInternal are
// assumed; the others are in statedErrors.
const (
	CodeBadType     = "BAD_TYPE"
	CodeBadLength   = "BAD_LENGTH"
	CodeBadIndex    = "BAD_INDEX"
	CodeWrongMode   = "WRONG_MODE"
	CodeBusy        = "BUSY"
	CodeBadChunk    = "BAD_CHUNK"
	CodeInternal    = "INTERNAL"
	CodeUnsupported = "UNSUPPORTED"
)

var statedErrors = Table{
	names: []string{CodeBadType, CodeBadLength, CodeWrongMode, CodeBusy, CodeBadChunk, CodeUnsupported},
	codes: []int{1, 2, 4, 5, 6, 8},
}

// Names in Profile.DisplayOps.
const (
	OpFace       = "FACE"
	OpText       = "TEXT"
	OpClear      = "CLEAR"
	OpNotify     = "NOTIFY"
	OpPairPrompt = "PAIR_PROMPT"
	OpBrightness = "BRIGHTNESS"
)

// Names in Profile.Events. A board sends these by itself, as it does button_a and button_b.
const (
	EventTalkStart  = "talk_start"
	EventTalkEnd    = "talk_end"
	EventTouch      = "touch"
	EventTap        = "tap"
	EventShake      = "shake"
	EventPickup     = "pickup"
	EventTilt       = "tilt"
	EventLowBattery = "low_battery"
	EventCharging   = "charging"
	EventCharged    = "charged"
	EventPaired     = "paired"
)

// MotionAxes names the six values of a motion reading, in their assumed order.
var MotionAxes = []string{"accel_x", "accel_y", "accel_z", "gyro_x", "gyro_y", "gyro_z"}

// Names in Profile.ChargerBits, whose codes are bit numbers.
const (
	BitExternalPower = "external_power"
	BitCharging      = "charging"
	BitCharged       = "charged"
	BitFault         = "fault"
)

var statedChargerBits = Table{names: []string{BitCharging, BitCharged}, codes: []int{1, 2}}

// statedKinds is the SENSE kind of each sensor role that section 2.6 lists.
var statedKinds = map[string]int{
	"motion": 3, "distance": 2, "battery": 2, "temperature": 2,
	"line": 0, "light": 0, "button": 4, "touch": 4, "encoder": 1,
}
