package protocol

// Message is a pointer to one of this package's message structs, such as *Ping.
// No other type can implement it, since a Profile has layouts only for these.
type Message interface {
	messageType() Type
}

// TypeOf returns the type of a message.
func TypeOf(m Message) Type { return m.messageType() }

func (*Hello) messageType() Type         { return TypeHello }
func (*HelloAck) messageType() Type      { return TypeHelloAck }
func (*Ping) messageType() Type          { return TypePing }
func (*Pong) messageType() Type          { return TypePong }
func (*CmdActuator) messageType() Type   { return TypeCmdActuator }
func (*CmdStop) messageType() Type       { return TypeCmdStop }
func (*CmdMode) messageType() Type       { return TypeCmdMode }
func (*CmdDisplay) messageType() Type    { return TypeCmdDisplay }
func (*CmdAudioPlay) messageType() Type  { return TypeCmdAudioPlay }
func (*Sense) messageType() Type         { return TypeSense }
func (*Enc) messageType() Type           { return TypeEnc }
func (*Event) messageType() Type         { return TypeEvent }
func (*AudioIn) messageType() Type       { return TypeAudioIn }
func (*CalGet) messageType() Type        { return TypeCalGet }
func (*CalSet) messageType() Type        { return TypeCalSet }
func (*CalData) messageType() Type       { return TypeCalData }
func (*SkillLoad) messageType() Type     { return TypeSkillLoad }
func (*SkillStatus) messageType() Type   { return TypeSkillStatus }
func (*PairChallenge) messageType() Type { return TypePairChallenge }
func (*PairResult) messageType() Type    { return TypePairResult }
func (*Provision) messageType() Type     { return TypeProvision }
func (*ProvisionAck) messageType() Type  { return TypeProvisionAck }
func (*Log) messageType() Type           { return TypeLog }
func (*Nack) messageType() Type          { return TypeNack }
func (*Err) messageType() Type           { return TypeErr }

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

// HelloAck answers Hello.
type HelloAck struct {
	ProtoVer   int
	HostTimeMs uint32
}

// Ping asks for a Pong, and feeds a board's safety timer.
type Ping struct {
	TimeMs uint32
}

// Pong answers Ping.
type Pong struct {
	TimeMs uint32 // echoed from the Ping
}

// CmdActuator sets actuators (section 2.2): DC motors in thousandths of
// full power, servos in microseconds, steppers in steps a second.
type CmdActuator struct {
	Entries []Entry
}

// CmdStop sets every actuator to zero.
type CmdStop struct{}

// CmdMode changes the board's mode.
type CmdMode struct {
	Mode Mode
}

// CmdDisplay is a display operation (section 2.3).
type CmdDisplay struct {
	Op   int // a code of Profile.DisplayOps
	Args []byte
}

// CmdAudioPlay is one chunk of a clip to play (section 2.8).
type CmdAudioPlay struct {
	Chunk int
	Total int
	PCM   []int16
}

// Sense carries sensor readings (section 2.6).
type Sense struct {
	TimeMs   uint32
	Readings []Reading
}

// Enc carries the encoder ticks of actuators, counted since boot.
type Enc struct {
	TimeMs  uint32
	Entries []Entry
}

// Event reports something that happened on the board (section 2.5).
type Event struct {
	ID   int // a code of Profile.Events
	Args []byte
}

// AudioIn is one chunk of captured audio (section 2.8).
type AudioIn struct {
	Chunk int
	PCM   []int16
}

// CalGet asks for CalData. The type itself is assumed.
type CalGet struct{}

// CalSet is a part of the calibration tree to store (section 2.7).
type CalSet struct {
	CBOR []byte
}

// CalData is the whole stored calibration tree.
type CalData struct {
	CBOR []byte
}

// SkillLoad is one chunk of a rule bundle (section 2.8).
type SkillLoad struct {
	Chunk int
	Total int
	Data  []byte
}

// SkillStatus answers SkillLoad.
type SkillStatus struct {
	State SkillState
	CRC   uint16
}

// PairChallenge asks a board to sign a pairing (section 2.9).
type PairChallenge struct {
	RobotID  [32]byte
	Owner    [20]byte
	Nonce    [32]byte // big-endian
	ChainID  uint64
	Contract [20]byte
	TimeoutS int // 0 means 60
}

// PairResult answers PairChallenge.
type PairResult struct {
	DeviceKey [20]byte
	Signature [65]byte // r, s, v
	Digest    [32]byte
	Status    PairStatus
}

// Provision is network configuration to store (section 2.9). It holds secrets.
type Provision struct {
	CBOR []byte
}

// ProvisionAck answers Provision.
type ProvisionAck struct {
	Status ProvisionStatus
	Text   string
}

// Log is a line of the board's log (section 2.10).
type Log struct {
	Level LogLevel
	Text  string
}

// Nack names a frame that failed its CRC.
type Nack struct {
	Seq byte
}

// Err refuses a frame.
type Err struct {
	Code int // a code of Profile.Errors
	Text string
}
