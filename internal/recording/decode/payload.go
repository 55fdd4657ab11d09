package decode

import (
	"slices"
	"strconv"

	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// These name what JSON Lines and CSV say about a payload, beside its fields.
const (
	unreadKey = "unread_bytes"
	hexKey    = "hex"
)

// mayShowHex reports whether a frame's payload may be shown byte for byte. No CBOR
// may, since a URL in it can hold a password under a key that is no secret.
func (f *formatter) mayShowHex(frame protocol.Frame) bool {
	t, known := f.profile.Type(frame.ID())
	isCBOR := known && slices.ContainsFunc(t.Fields(), func(field *protocol.Field) bool { return field.Class == protocol.ClassCBOR })
	return !isCBOR && !frametext.MayHoldSecrets(f.profile, frame)
}

// unreadCounter finds the bytes at the end of a payload that its layout does not
// reach, which a receiver ignores (section 1.3).
type unreadCounter struct {
	profile *protocol.Profile
	parser  *protocol.Parser
	encoded []byte
	// messages holds, for each type byte, the one message that parser reuses.
	messages [256]protocol.Message

	// These are sizes on the wire: of a frame with no items and of one entry, by
	// type byte, and of one reading, by kind.
	empty, entry, reading [256]int
}

func newUnreadCounter(profile *protocol.Profile, parser *protocol.Parser) *unreadCounter {
	u := &unreadCounter{profile: profile, parser: parser}
	for id := range u.empty {
		t, known := profile.Type(byte(id))
		if !known {
			continue
		}
		m := t.New()
		u.empty[id] = u.encodedSize(m)
		for _, field := range t.Fields() {
			switch field.Class {
			case protocol.ClassEntries:
				*field.Entries(m) = make([]protocol.Entry, 1)
				u.entry[id] = u.encodedSize(m) - u.empty[id]
			case protocol.ClassReadings:
				for kind := range u.reading {
					if profile.ValueCount(kind) > 0 {
						*field.Readings(m) = []protocol.Reading{{Kind: kind}}
						u.reading[kind] = u.encodedSize(m) - u.empty[id]
					}
				}
			default:
			}
		}
	}
	return u
}

// encodedSize returns the size of a message's frame, or 0 if it cannot be sent.
func (u *unreadCounter) encodedSize(m protocol.Message) int {
	encoded, err := u.profile.Append(u.encoded[:0], 0, m)
	if err != nil {
		return 0
	}
	u.encoded = encoded
	return len(encoded)
}

// count returns a frame's unread bytes, or 0 if it cannot be read at all. The frame
// must be the last that the parser was given, unless it is damaged.
func (u *unreadCounter) count(frame protocol.Frame) int {
	if u.streamedSize(frame.ID()) == len(frame) || !frame.Intact() {
		return 0
	}
	m, err := u.parser.Parse(frame)
	if err != nil {
		return 0
	}
	u.messages[frame.ID()] = m
	if size := u.encodedSize(m); size > 0 {
		return max(0, len(frame)-size)
	}
	return 0
}

// streamedSize is encodedSize for the latest message of a type that comes many times
// a second, without the cost of encoding it. It returns 0 for other types.
func (u *unreadCounter) streamedSize(id byte) int {
	size := u.empty[id]
	switch m := u.messages[id].(type) {
	case *protocol.Sense:
		for i := range m.Readings {
			size += u.reading[byte(m.Readings[i].Kind)]
		}
		return size
	case *protocol.Enc:
		return size + len(m.Entries)*u.entry[id]
	case *protocol.CmdActuator:
		return size + len(m.Entries)*u.entry[id]
	case *protocol.AudioIn:
		return size + 2*len(m.PCM)
	case *protocol.CmdAudioPlay:
		return size + 2*len(m.PCM)
	}
	return 0
}

// appendDescription appends a frame in words, with the count of any unread bytes.
func (f *formatter) appendDescription(dst []byte, item *Item) []byte {
	if item.Input == Recording { // its reader has checked the CRC
		dst = frametext.AppendIntact(dst, f.profile, f.parser, item.Frame, f.plainNames)
	} else {
		dst = frametext.AppendDescription(dst, f.profile, f.parser, item.Frame, f.plainNames)
	}
	switch unread := f.unread.count(item.Frame); unread {
	case 0:
		return dst
	case 1:
		return append(dst, " (1 byte unread)"...)
	default:
		return append(strconv.AppendInt(append(dst, " ("...), int64(unread), 10), " bytes unread)"...)
	}
}
