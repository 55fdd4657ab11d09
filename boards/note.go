package boards

import "fmt"

// NoteKind says what a Note is about.
type NoteKind string

// The kinds of note.
const (
	HelloUnanswered NoteKind = "hello_unanswered" // HELLO had to be repeated
	Acknowledged    NoteKind = "acknowledged"
	ModeChanged     NoteKind = "mode"
	SafetyStop      NoteKind = "safety_stop"
	UnknownType     NoteKind = "unknown_type" // ERR 1 was sent
	Malformed       NoteKind = "malformed"    // ERR 2 was sent
	Refused         NoteKind = "refused"      // any other ERR was sent
	NackSent        NoteKind = "nack_sent"
	NackReceived    NoteKind = "nack_received"
	ErrReceived     NoteKind = "err_received"
	PartialFrame    NoteKind = "partial_frame"
	NotSent         NoteKind = "not_sent" // a message could not be encoded
	EventSent       NoteKind = "event"
	Calibrated      NoteKind = "calibration"
	ConsentWanted   NoteKind = "consent_wanted"
	PairingEnded    NoteKind = "pairing"
	Provisioned     NoteKind = "provisioning"
	StoreFailed     NoteKind = "store_failed"
	SkillChanged    NoteKind = "skill"
	RulesIgnored    NoteKind = "rules_ignored"
	Underrun        NoteKind = "underrun"
	VoiceCall       NoteKind = "voice"
	ShutDown        NoteKind = "shut_down"
)

// NoPort is the Port of a note about the whole board.
const NoPort = -1

// Note is something that happened on a board. Its Text is one line, with
// anything that came over the wire quoted.
type Note struct {
	Kind NoteKind
	Port int
	Text string
}

func (b *Board) note(kind NoteKind, port int, format string, args ...any) {
	b.Outputs.Note(Note{kind, port, fmt.Sprintf(format, args...)})
}
