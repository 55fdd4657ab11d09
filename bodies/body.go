// Package bodies loads body files, which say what boards, actuators and sensors
// a robot has, and holds the built-in ones. docs/bodies.md gives the format.
package bodies

import (
	"fmt"
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/physics"
)

// Body is a valid body file. Robots share one, so treat it as read-only.
type Body struct {
	Name        string
	File        string   // as shown to users
	BuiltIn     bool     // File is a built-in's name, not a path
	BaseFile    string   // the file at the bottom of any extends chain
	BaseBuiltIn bool     // BaseFile is a built-in's name, not a path
	Hash        [32]byte // sim.body_hash if given, else computed

	Boards    []Board    // the first is the primary
	Actuators []Actuator // by global index
	Sensors   []Sensor   // by global index

	// Calibration is the stored tree at first boot, never nil. Its values are
	// float64, bool, string, []any and map[string]any.
	Calibration map[string]any
	// CalibrationAt is where Calibration was written, as "file:line". It is for
	// the error of boards.CheckCalibration, since this package does not encode the tree.
	CalibrationAt string

	Physics  *physics.Spec // its parts are in the same order
	Warnings []string      // each "file:line: text"
	OwnKeys  []string      // keys that the simulator does not use but hashes, in alphabetical order
}

// RequireTransport returns an error, which gives the line to write, unless the
// primary board has transport.
func (b *Body) RequireTransport(transport Transport) error {
	primary := &b.Boards[0]
	if primary.Has(transport) {
		return nil
	}
	line := fmt.Sprintf("transport: [%s]", suggest.Join(append(slices.Clone(primary.Transports), transport)))
	fix := fmt.Sprintf("write %q in its entry", line)
	if primary.at.InBuiltIn() {
		fix = fmt.Sprintf(`in a file with "extends: %s", add "boards: [{id: %s, %s}]"`, b.BaseFile, primary.ID, line)
	}
	return yamlfile.Problem{Pos: primary.at, Text: fmt.Sprintf("the primary board %q has no %s transport; %s", primary.ID, transport, fix)}
}

// Board is one microcontroller.
type Board struct {
	ID         string
	Key        string // its name in the names of values; see Identifier
	Transports []Transport
	Roles      []BoardRole

	Firmware        Firmware
	Revision        Revision
	FirmwareCRC     uint32
	HardwareRev     int
	HardwareVariant int

	Actuators []int // the global index of each local index
	Sensors   []int // the global index of each local index
	Bus       Bus   // zero for the primary

	at yamlfile.Pos // its entry in the body file
}

// Has reports whether a host can reach the board over transport.
func (b *Board) Has(transport Transport) bool { return slices.Contains(b.Transports, transport) }

// HasRole reports whether the board has the hardware for role.
func (b *Board) HasRole(role BoardRole) bool { return slices.Contains(b.Roles, role) }

// Bus is the UART that links a secondary board to the primary.
type Bus struct {
	ID   string
	Key  string // its name in the names of values; see Identifier
	Baud int
}

// BoardRole is hardware on a board that is neither an actuator nor a sensor.
type BoardRole string

// The board roles.
const (
	Display    BoardRole = "display"
	Identity   BoardRole = "identity"
	Speaker    BoardRole = "speaker"
	Microphone BoardRole = "microphone"
)

// Firmware names the program whose behaviour a board follows.
type Firmware string

// The firmwares.
const (
	Isaac          Firmware = "isaac"
	ESP32Scaffold  Firmware = "esp32-scaffold"
	PythonScaffold Firmware = "python-scaffold"
)

// Revision is a revision of the protocol document. Later ones compare greater.
type Revision int

// The revisions.
const (
	Rev10 Revision = 10 + iota
	Rev11
	Rev12
	Rev13
)

func (r Revision) String() string { return fmt.Sprintf("%d.%d", r/10, r%10) }

// Actuator is a part that CMD_ACTUATOR drives.
type Actuator struct {
	ID      string
	Key     string       // its name in the names of values; see Identifier
	Kind    ActuatorKind // as written, if it is none of the constants
	Role    string
	Board   int // index into Body.Boards
	Local   int // its index on that board
	Encoder bool

	// Min and Max limit a command: thousandths of full power for a DC motor,
	// microseconds for a servo, steps a second for a stepper.
	Min, Max int
}

// ActuatorKind says what a command's value means.
type ActuatorKind string

// The kinds of actuator that are simulated.
const (
	DCMotor ActuatorKind = "dc_motor"
	Servo   ActuatorKind = "servo"
	Stepper ActuatorKind = "stepper"
)

// Sensor is a part that SENSE reports.
type Sensor struct {
	ID     string
	Key    string      // its name in the names of values; see Identifier
	Role   string      // as written
	Class  SensorClass // "" for a role that is not simulated
	Board  int         // index into Body.Boards
	Local  int         // its index on that board
	RateHz float64     // 0 for the default
}

// SensorClass is what a sensor measures: its role, without any direction.
// SensorClasses lists them all, and each converts to its physics.SensorKind.
type SensorClass string

// The classes of sensor that loaders or boards treat specially.
const (
	Motion             = SensorClass(physics.IMU)
	Distance           = SensorClass(physics.Distance)
	Button             = SensorClass(physics.Button)
	Touch              = SensorClass(physics.Touch)
	Encoder            = SensorClass(physics.Encoder)
	Battery            = SensorClass(physics.BatteryVoltage)
	BatterySoC         = SensorClass(physics.BatterySoC)
	BatteryTemperature = SensorClass(physics.BatteryTemperature)
	ChargerState       = SensorClass(physics.ChargerState)
)

// SensorIndex returns the global index of the sensor with an id, or -1.
func (b *Body) SensorIndex(id string) int {
	return slices.IndexFunc(b.Sensors, func(s Sensor) bool { return s.ID == id })
}
