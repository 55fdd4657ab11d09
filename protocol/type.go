package protocol

// Type is a kind of message. It is not the id on the wire, which a Profile gives.
type Type uint8

// The message types of section 2.
const (
	TypeHello Type = iota
	TypeHelloAck
	TypePing
	TypePong
	TypeCmdActuator
	TypeCmdStop
	TypeCmdMode
	TypeCmdDisplay
	TypeCmdAudioPlay
	TypeSense
	TypeEnc
	TypeEvent
	TypeAudioIn
	TypeCalGet
	TypeCalSet
	TypeCalData
	TypeSkillLoad
	TypeSkillStatus
	TypePairChallenge
	TypePairResult
	TypeProvision
	TypeProvisionAck
	TypeLog
	TypeNack
	TypeErr
	typeCount
)

// Direction is the way that a message travels.
type Direction uint8

// The directions, as bits.
const (
	ToHost Direction = 1 << iota
	ToBoard
	Both = ToHost | ToBoard
)

func (d Direction) String() string {
	return [...]string{ToHost: "to_host", ToBoard: "to_board", Both: "both"}[d]
}

// String is the type's name in the protocol text, such as "CMD_STOP".
func (t Type) String() string { return schemas[t].name }

// Travels reports whether messages of this type go in direction d.
func (t Type) Travels(d Direction) bool { return schemas[t].direction&d != 0 }

// Fields lists what a message of this type holds.
func (t Type) Fields() []*Field { return schemas[t].fields }

// New returns an empty message of this type.
func (t Type) New() Message { return schemas[t].create() }

// TypeNames lists the names of all types, so that name i belongs to Type(i).
func TypeNames() []string {
	names := make([]string, typeCount)
	for t := range typeCount {
		names[t] = t.String()
	}
	return names
}
