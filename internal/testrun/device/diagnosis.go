package device

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/firmware"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// finding is one way in which the board and the profile disagree.
type finding struct {
	// entry is where to look. Only the first finding for each is kept.
	entry, text string
	// blamesPing marks one that blames PING only because no PONG has come yet.
	blamesPing bool
	// suspects has the entry of each frame that an ERR may have been for.
	suspects []string
}

func (mon *monitor) find(f finding) {
	if !slices.ContainsFunc(mon.findings, func(other finding) bool { return other.entry == f.entry }) {
		mon.findings = append(mon.findings, f)
	}
}

func (mon *monitor) findf(entry, format string, args ...any) {
	mon.find(finding{entry: entry, text: fmt.Sprintf(format, args...)})
}

// layoutSize is the size that the layout of a type gives a payload which starts
// like this one, or -1 if none does.
func (mon *monitor) layoutSize(t protocol.Type, payload []byte) int {
	id, _ := mon.profile.ID(t)
	parser := mon.profile.NewParser()
	for padded := slices.Clip(payload); len(padded) <= protocol.MaxPayload; padded = append(padded, 0) {
		if m, err := parser.Parse(protocol.AppendFrame(nil, id, 0, padded)); err == nil {
			again, _ := mon.profile.Append(nil, 0, m)
			return max(len(again)-protocol.Overhead, -1)
		}
	}
	return -1
}

// checkSize reports whether a frame is just as long as its layout. Section 1.3
// lets it be longer, but that is also how a wider field looks.
func (mon *monitor) checkSize(t protocol.Type, frame protocol.Frame) bool {
	entry, size := "layouts."+t.String(), len(frame.Payload())
	if t == protocol.TypeSense {
		entry += " and sense_kinds"
	}
	switch needed := mon.layoutSize(t, frame.Payload()); {
	case needed == size:
		return true
	case needed < 0:
		mon.findf(entry, "%s payloads of %d bytes cannot be read by the layout", t, size)
	default:
		mon.findf(entry, "%s payloads are %d bytes where the layout needs %d", t, size, needed)
	}
	return false
}

func (mon *monitor) checkContent(m protocol.Message) {
	switch m := m.(type) {
	case *protocol.Hello:
		if m.ProtoVer != protocol.Version {
			mon.profileMismatch = mon.profileMismatch || m.ProtoVer < protocol.Version // there is no older version, so the field is elsewhere
			mon.findf("layouts.HELLO", "HELLO has proto_ver %d, not %d", m.ProtoVer, protocol.Version)
		} else if m.BodyHash != mon.body.Hash {
			mon.findf("--body, --body-hash and layouts.HELLO", "HELLO has the body hash 0x%x, which is not that of %s", m.BodyHash, mon.body.File)
		}
	case *protocol.Sense:
		for _, reading := range m.Readings {
			mon.checkReading(reading)
		}
	case *protocol.Enc:
		for _, entry := range m.Entries {
			if entry.Index < 0 || entry.Index >= len(mon.body.Actuators) || !mon.body.Actuators[entry.Index].Encoder {
				mon.findf("--body and layouts.ENC", "ENC counts actuator %d, which has no encoder in %s", entry.Index, mon.body.File)
			}
		}
	case *protocol.Event:
		if !mon.profile.Events.Has(m.ID) {
			mon.findf("events", "the board sends EVENT %d, which the profile does not know", m.ID)
		}
	}
}

func (mon *monitor) checkReading(reading protocol.Reading) {
	if reading.Index < 0 || reading.Index >= len(mon.body.Sensors) {
		mon.findf("--body and layouts.SENSE", "SENSE holds sensor %d, and %s has only %d", reading.Index, mon.body.File, len(mon.body.Sensors))
		return
	}
	sensor := &mon.body.Sensors[reading.Index]
	if role, known := mon.profile.SenseRoles[string(sensor.Class)]; known && role.Kind != reading.Kind {
		mon.findf("--body and sense_roles."+string(sensor.Class), "SENSE gives %s the kind %d, not %d", sensor.ID, reading.Kind, role.Kind)
	}
}

// checkRefusal looks at an ERR that is for one of suspects.
func (mon *monitor) checkRefusal(code int, suspects []request) {
	section := map[string]string{protocol.CodeBadType: "types.", protocol.CodeBadLength: "layouts."}[mon.profile.Errors.Name(code)]
	var names, entries []string
	justified, blamesPing := len(suspects) == 0, false
	for _, r := range suspects {
		t, _ := mon.profile.Type(r.id)
		justified, blamesPing = justified || !r.readable || mon.mayRefuse(t, mon.profile.Errors.Name(code)), blamesPing || r.ping != nil
		if name := nameOf(mon.profile, r.id); r.readable && !slices.Contains(names, name) {
			names, entries = append(names, name), append(entries, section+t.String())
		}
	}
	switch {
	case !mon.profile.Errors.Has(code):
		mon.findf("errors", "%s, a code that the profile does not know", answers(cmp.Or(strings.Join(names, " or "), "a frame"), code))
	case section == "" || justified:
	case blamesPing:
		// Whatever else it refuses, a board that sends no PONG refuses this.
		last := len(names) - 1
		mon.find(finding{entry: entries[last], text: answers(names[last], code), blamesPing: true})
	default:
		mon.find(finding{entry: strings.Join(entries, " and "), text: answers(strings.Join(names, " or "), code), suspects: entries})
	}
}

func answers(request string, code int) string {
	return fmt.Sprintf("the board answers %s with ERR %d", request, code)
}

// mayRefuse reports whether a board may give a frame that fits its layout the
// ERR for an unknown type, or for a bad length.
func (mon *monitor) mayRefuse(t protocol.Type, code string) bool {
	if code == protocol.CodeBadLength { // for what is inside the payload
		return t == protocol.TypeCalSet || t == protocol.TypeCmdDisplay
	}
	return !firmware.Of(mon.body, 0).SetupMessages && (t == protocol.TypePairChallenge || t == protocol.TypeProvision)
}

func (mon *monitor) refusesPing() bool {
	return !mon.answers && slices.ContainsFunc(mon.findings, func(f finding) bool { return f.blamesPing })
}

// describe guesses what an unknown frame is: a type that the board should have sent
// and did not, and if possible one whose layout it fits.
func (mon *monitor) describe(unknown unknownFrame) finding {
	var missing, fitting []protocol.Type
	for i := range protocol.TypeNames() {
		t := protocol.Type(i)
		if _, exists := mon.profile.ID(t); exists && mon.expected[t] && !mon.seen[t] {
			missing = append(missing, t)
			if mon.layoutSize(t, unknown.frame.Payload()) == len(unknown.frame.Payload()) {
				fitting = append(fitting, t)
			}
		}
	}
	if fitting != nil {
		missing = fitting
	}
	var names, entries []string
	for _, t := range missing {
		id, _ := mon.profile.ID(t)
		names, entries = append(names, nameOf(mon.profile, id)), append(entries, "types."+t.String())
	}
	when, meaning := "", "does not know"
	if unknown.atLinkUp {
		when = ", at link-up"
	}
	if t, known := mon.profile.Type(unknown.frame.ID()); known {
		meaning = fmt.Sprintf("takes for the host's %s", t)
	}
	f := finding{entry: "types", text: fmt.Sprintf("the board sends type 0x%02X (%d bytes%s), which the profile %s", unknown.frame.ID(), len(unknown.frame.Payload()), when, meaning)}
	if missing != nil {
		f.entry, f.text = strings.Join(entries, " and "), f.text+"; no "+strings.Join(names, " or ")+" was seen"
	}
	return f
}

// isExplained reports whether a finding has turned out to blame the wrong frame.
func (mon *monitor) isExplained(f finding) bool {
	if f.blamesPing {
		// Before the first PONG, an ERR for the command ahead of a PING looks like one for the PING.
		return mon.answers
	}
	return len(f.suspects) > 1 && slices.ContainsFunc(mon.findings, func(other finding) bool { return slices.Contains(f.suspects, other.entry) })
}

func (mon *monitor) mismatches() (lines []string) {
	var all []finding
	for _, unknown := range mon.unknownFrames {
		all = append(all, mon.describe(unknown))
	}
	all = append(all, slices.DeleteFunc(slices.Clone(mon.findings), mon.isExplained)...)
	if mon.fellSilent && mon.answers {
		all = append(all, finding{entry: "the board and its cable", text: "the board stopped answering PING"})
	} else if mon.fellSilent && all == nil {
		all = append(all, finding{entry: "types.PING and types.PONG", text: "the board does not answer PING"})
	}
	for _, f := range all {
		lines = append(lines, f.text+": see "+f.entry)
	}
	return lines
}
