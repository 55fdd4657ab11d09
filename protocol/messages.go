package protocol

// Message is a pointer to one of the structs of this file.
type Message interface {
	Type() Type
}

// Entry is a value for one actuator: a command, or an encoder count.
type Entry struct {
	Index int
	Value int
}

// MaxValues is the most numbers that one reading holds.
const MaxValues = 6

// Reading is one sensor's value. Its Kind says how many of Values count.
type Reading struct {
	Index  int
	Kind   int
	Values [MaxValues]float64
}

// Hello announces a board on a link (section 2.1).
type Hello struct {
	ProtoVer        int
	BodyHash        [32]byte
	BoardID         string
	FirmwareCRC     uint32
	HasHardware     bool // the two fields of revision 1.2 are on the wire
	HardwareRev     int
	HardwareVariant int
}

// Type implements Message.
func (*Hello) Type() Type { return TypeHello }

// HelloAck answers Hello.
type HelloAck struct {
	ProtoVer   int
	HostTimeMs uint32
}

// Type implements Message.
func (*HelloAck) Type() Type { return TypeHelloAck }

// Ping asks for a Pong, and feeds a board's safety timer.
type Ping struct {
	TimeMs uint32
}

// Type implements Message.
func (*Ping) Type() Type { return TypePing }

// Pong answers Ping.
type Pong struct {
	TimeMs uint32 // echoed from the Ping
}

// Type implements Message.
func (*Pong) Type() Type { return TypePong }

// CmdActuator sets actuators (section 2.2): DC motors in thousandths of
// full power, servos in microseconds, steppers in steps a second.
type CmdActuator struct {
	Entries []Entry
}

// Type implements Message.
func (*CmdActuator) Type() Type { return TypeCmdActuator }

// CmdStop sets every actuator to zero.
type CmdStop struct{}

// Type implements Message.
func (*CmdStop) Type() Type { return TypeCmdStop }

// CmdMode changes the board's mode.
type CmdMode struct {
	Mode Mode
}

// Type implements Message.
func (*CmdMode) Type() Type { return TypeCmdMode }

// CmdDisplay is a display operation (section 2.3).
type CmdDisplay struct {
	Op   int // a code of Profile.DisplayOps
	Args []byte
}

// Type implements Message.
func (*CmdDisplay) Type() Type { return TypeCmdDisplay }

// CmdAudioPlay is one chunk of a clip to play (section 2.8).
type CmdAudioPlay struct {
	Chunk int
	Total int
	PCM   []int16
}

// Type implements Message.
func (*CmdAudioPlay) Type() Type { return TypeCmdAudioPlay }

// Sense carries sensor readings (section 2.6).
type Sense struct {
	TimeMs   uint32
	Readings []Reading
}

// Type implements Message.
func (*Sense) Type() Type { return TypeSense }

// Enc carries the encoder ticks of actuators, counted since boot.
type Enc struct {
	TimeMs  uint32
	Entries []Entry
}

// Type implements Message.
func (*Enc) Type() Type { return TypeEnc }

// Event reports something that happened on the board (section 2.5).
type Event struct {
	ID   int // a code of Profile.Events
	Args []byte
}

// Type implements Message.
func (*Event) Type() Type { return TypeEvent }

// AudioIn is one chunk of captured audio (section 2.8).
type AudioIn struct {
	Chunk int
	PCM   []int16
}

// Type implements Message.
func (*AudioIn) Type() Type { return TypeAudioIn }

// CalGet asks for CalData. The type itself is assumed.
type CalGet struct{}

// Type implements Message.
func (*CalGet) Type() Type { return TypeCalGet }

// CalSet is a part of the calibration tree to store (section 2.7).
type CalSet struct {
	CBOR []byte
}

// Type implements Message.
func (*CalSet) Type() Type { return TypeCalSet }

// CalData is the whole stored calibration tree.
type CalData struct {
	CBOR []byte
}

// Type implements Message.
func (*CalData) Type() Type { return TypeCalData }

// SkillLoad is one chunk of a rule bundle (section 2.8).
type SkillLoad struct {
	Chunk int
	Total int
	Data  []byte
}

// Type implements Message.
func (*SkillLoad) Type() Type { return TypeSkillLoad }

// SkillStatus answers SkillLoad.
type SkillStatus struct {
	State SkillState
	CRC   uint16
}

// Type implements Message.
func (*SkillStatus) Type() Type { return TypeSkillStatus }

// PairChallenge asks a board to sign a pairing (section 2.9).
type PairChallenge struct {
	RobotID  [32]byte
	Owner    [20]byte
	Nonce    [32]byte // big-endian
	ChainID  uint64
	Contract [20]byte
	TimeoutS int // 0 means 60
}

// Type implements Message.
func (*PairChallenge) Type() Type { return TypePairChallenge }

// PairResult answers PairChallenge.
type PairResult struct {
	DeviceKey [20]byte
	Signature [65]byte // r, s, v
	Digest    [32]byte
	Status    PairStatus
}

// Type implements Message.
func (*PairResult) Type() Type { return TypePairResult }

// Provision is network configuration to store (section 2.9). It holds secrets.
type Provision struct {
	CBOR []byte
}

// Type implements Message.
func (*Provision) Type() Type { return TypeProvision }

// ProvisionAck answers Provision.
type ProvisionAck struct {
	Status ProvisionStatus
	Text   string
}

// Type implements Message.
func (*ProvisionAck) Type() Type { return TypeProvisionAck }

// Log is a line of the board's log (section 2.10).
type Log struct {
	Level LogLevel
	Text  string
}

// Type implements Message.
func (*Log) Type() Type { return TypeLog }

// Nack names a frame that failed its CRC.
type Nack struct {
	Seq byte
}

// Type implements Message.
func (*Nack) Type() Type { return TypeNack }

// Err refuses a frame.
type Err struct {
	Code int // a code of Profile.Errors
	Text string
}

// Type implements Message.
func (*Err) Type() Type { return TypeErr }
