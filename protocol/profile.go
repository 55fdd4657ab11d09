package protocol

import "time"

// Profile holds every number, name, encoding and layout that the protocol
// text leaves open. It is safe to share as long as nobody changes it, so change
// a copy.
type Profile struct {
	Errors      *Table
	DisplayOps  *Table
	Events      *Table
	ChargerBits *Table
	// SenseRoles is keyed by role, without a suffix such as "_front". A role
	// that is absent is never reported.
	SenseRoles map[string]SenseRole
	// StreamHz is the rate of SENSE and ENC.
	StreamHz float64
	// LimitsRates keeps any sensor from reporting faster than the stream.
	LimitsRates bool
	// BoardPing is the interval of a board's own PING; 0 for none.
	BoardPing time.Duration
	// KeyAliases and ValueAliases map a body file's spelling to ours.
	KeyAliases, ValueAliases map[string]string
	// Warnings are about the file that was loaded, each "file:line: text".
	Warnings []string

	ids     [typeCount]int16 // -1 for a type that does not exist
	types   [256]Type        // typeCount for an id that is not used
	layouts [typeCount]*layout
	kinds   []senseKind
}

// SenseRole says how one role of sensor is reported.
type SenseRole struct {
	Kind int
	// A reading is the SI value × Scale + Offset.
	Scale, Offset float64
	// RateHz is 0 for the rate of the stream.
	RateHz float64
}

// ID returns the type byte of t, or false if the profile has removed t.
func (p *Profile) ID(t Type) (byte, bool) { return byte(p.ids[t]), p.ids[t] >= 0 }

// Type returns the message type of a type byte, or false if it has none.
func (p *Profile) Type(id byte) (Type, bool) { return p.types[id], p.types[id] != typeCount }

// Is reports whether the frame is of type t.
func (p *Profile) Is(frame Frame, t Type) bool { return p.types[frame.ID()] == t }

// Refusal returns the *Err with the named code, or nil if the profile has
// removed that code.
func (p *Profile) Refusal(name, text string) Message {
	code, ok := p.Errors.Code(name)
	if !ok {
		return nil
	}
	return &Err{Code: code, Text: text}
}

// ValueCount is how many values a reading of this kind holds; 0 if the kind
// does not exist.
func (p *Profile) ValueCount(kind int) int {
	if k := p.kind(kind); k != nil {
		return k.count
	}
	return 0
}

// HoldsIntegers reports whether the values of a SENSE kind are always whole numbers.
func (p *Profile) HoldsIntegers(kind int) bool {
	k := p.kind(kind)
	return k != nil && !k.float && k.scale == nil
}

func (p *Profile) kind(number int) *senseKind {
	if number < 0 || number >= len(p.kinds) || p.kinds[number].count == 0 {
		return nil
	}
	return &p.kinds[number]
}
