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
	// blamesPing marks one that blames PING, among others perhaps, for want of any PONG.
	blamesPing bool
	// suspects has the entry of each frame that an ERR may have been for.
	suspects []string
}

func (w *monitor) find(f finding) {
	if !slices.ContainsFunc(w.findings, func(other finding) bool { return other.entry == f.entry }) {
		w.findings = append(w.findings, f)
	}
}

func (w *monitor) findf(entry, format string, args ...any) {
	w.find(finding{entry: entry, text: fmt.Sprintf(format, args...)})
}

// layoutSize is the size that the layout of a type gives a payload which starts
// like this one, or -1 if none does.
func (w *monitor) layoutSize(t protocol.Type, payload []byte) int {
	id, _ := w.profile.ID(t)
	parser := w.profile.NewParser()
	for padded := slices.Clip(payload); len(padded) <= protocol.MaxPayload; padded = append(padded, 0) {
		if m, err := parser.Parse(protocol.AppendFrame(nil, id, 0, padded)); err == nil {
			again, _ := w.profile.Append(nil, 0, m)
			return max(len(again)-protocol.Overhead, -1)
		}
	}
	return -1
}

// checkSize reports whether a frame is just as long as its layout. Section 1.3
// lets it be longer, but that is also how a wider field looks.
func (w *monitor) checkSize(t protocol.Type, frame protocol.Frame) bool {
	entry, size := "layouts."+t.String(), len(frame.Payload())
	if t == protocol.TypeSense {
		entry += " and sense_kinds"
	}
	switch needed := w.layoutSize(t, frame.Payload()); {
	case needed == size:
		return true
	case needed < 0:
		w.findf(entry, "%s payloads of %d bytes cannot be read by the layout", t, size)
	default:
		w.findf(entry, "%s payloads are %d bytes where the layout needs %d", t, size, needed)
	}
	return false
}

func (w *monitor) checkContent(m protocol.Message) {
	switch m := m.(type) {
	case *protocol.Hello:
		if m.ProtoVer != protocol.Version {
			w.profileMismatch = w.profileMismatch || m.ProtoVer < protocol.Version // there is no older version, so the field is elsewhere
			w.findf("layouts.HELLO", "HELLO has proto_ver %d, not %d", m.ProtoVer, protocol.Version)
		} else if m.BodyHash != w.body.Hash {
			w.findf("--body, --body-hash and layouts.HELLO", "HELLO has the body hash 0x%x, which is not that of %s", m.BodyHash, w.body.File)
		}
	case *protocol.Sense:
		for _, reading := range m.Readings {
			w.checkReading(reading)
		}
	case *protocol.Enc:
		for _, entry := range m.Entries {
			if entry.Index < 0 || entry.Index >= len(w.body.Actuators) || !w.body.Actuators[entry.Index].Encoder {
				w.findf("--body and layouts.ENC", "ENC counts actuator %d, which has no encoder in %s", entry.Index, w.body.File)
			}
		}
	case *protocol.Event:
		if !w.profile.Events.Has(m.ID) {
			w.findf("events", "the board sends EVENT %d, which the profile does not know", m.ID)
		}
	}
}

func (w *monitor) checkReading(reading protocol.Reading) {
	if reading.Index < 0 || reading.Index >= len(w.body.Sensors) {
		w.findf("--body and layouts.SENSE", "SENSE holds sensor %d, and %s has only %d", reading.Index, w.body.File, len(w.body.Sensors))
		return
	}
	sensor := &w.body.Sensors[reading.Index]
	if role, known := w.profile.SenseRoles[string(sensor.Class)]; known && role.Kind != reading.Kind {
		w.findf("--body and sense_roles."+string(sensor.Class), "SENSE gives %s the kind %d, not %d", sensor.ID, reading.Kind, role.Kind)
	}
}

// checkRefusal looks at an ERR that is for one of suspects.
func (w *monitor) checkRefusal(code int, suspects []request) {
	section := map[string]string{protocol.CodeBadType: "types.", protocol.CodeBadLength: "layouts."}[w.profile.Errors.Name(code)]
	var names, entries []string
	justified, blamesPing := len(suspects) == 0, false
	for _, r := range suspects {
		t, _ := w.profile.Type(r.id)
		justified, blamesPing = justified || !r.readable || w.mayRefuse(t, w.profile.Errors.Name(code)), blamesPing || r.ping != nil
		if name := nameOf(w.profile, r.id); r.readable && !slices.Contains(names, name) {
			names, entries = append(names, name), append(entries, section+t.String())
		}
	}
	switch {
	case !w.profile.Errors.Has(code):
		w.findf("errors", "%s, a code that the profile does not know", answers(cmp.Or(strings.Join(names, " or "), "a frame"), code))
	case section == "" || justified:
	case blamesPing:
		// Whatever else it refuses, a board that sends no PONG refuses this.
		last := len(names) - 1
		w.find(finding{entry: entries[last], text: answers(names[last], code), blamesPing: true})
	default:
		w.find(finding{entry: strings.Join(entries, " and "), text: answers(strings.Join(names, " or "), code), suspects: entries})
	}
}

func answers(request string, code int) string {
	return fmt.Sprintf("the board answers %s with ERR %d", request, code)
}

// mayRefuse reports whether a board may give a frame that fits its layout the
// ERR for an unknown type, or for a bad length.
func (w *monitor) mayRefuse(t protocol.Type, code string) bool {
	if code == protocol.CodeBadLength { // for what is inside the payload
		return t == protocol.TypeCalSet || t == protocol.TypeCmdDisplay
	}
	return !firmware.Of(w.body, 0).SetupMessages && (t == protocol.TypePairChallenge || t == protocol.TypeProvision)
}

func (w *monitor) refusesPing() bool {
	return !w.answers && slices.ContainsFunc(w.findings, func(f finding) bool { return f.blamesPing })
}

// describe guesses what an unknown frame is: a type that the board should have sent
// and did not, and if possible one whose layout it fits.
func (w *monitor) describe(s unknownFrame) finding {
	var missing, fitting []protocol.Type
	for i := range protocol.TypeNames() {
		t := protocol.Type(i)
		if _, exists := w.profile.ID(t); exists && w.expected[t] && !w.seen[t] {
			missing = append(missing, t)
			if w.layoutSize(t, s.frame.Payload()) == len(s.frame.Payload()) {
				fitting = append(fitting, t)
			}
		}
	}
	if fitting != nil {
		missing = fitting
	}
	var names, entries []string
	for _, t := range missing {
		id, _ := w.profile.ID(t)
		names, entries = append(names, nameOf(w.profile, id)), append(entries, "types."+t.String())
	}
	when, meaning := "", "does not know"
	if s.atLinkUp {
		when = ", at link-up"
	}
	if t, known := w.profile.Type(s.frame.ID()); known {
		meaning = fmt.Sprintf("takes for the host's %s", t)
	}
	f := finding{entry: "types", text: fmt.Sprintf("the board sends type 0x%02X (%d bytes%s), which the profile %s", s.frame.ID(), len(s.frame.Payload()), when, meaning)}
	if missing != nil {
		f.entry, f.text = strings.Join(entries, " and "), f.text+"; no "+strings.Join(names, " or ")+" was seen"
	}
	return f
}

// isExplained reports whether a finding has turned out to blame the wrong frame.
func (w *monitor) isExplained(f finding) bool {
	if f.blamesPing {
		// Before the first PONG, an ERR for the command ahead of a PING looks like one for the PING.
		return w.answers
	}
	return len(f.suspects) > 1 && slices.ContainsFunc(w.findings, func(other finding) bool { return slices.Contains(f.suspects, other.entry) })
}

func (w *monitor) mismatches() (lines []string) {
	var all []finding
	for _, s := range w.unknownFrames {
		all = append(all, w.describe(s))
	}
	all = append(all, slices.DeleteFunc(slices.Clone(w.findings), w.isExplained)...)
	if w.fellSilent && w.answers {
		all = append(all, finding{entry: "the board and its cable", text: "the board stopped answering PING"})
	} else if w.fellSilent && all == nil {
		all = append(all, finding{entry: "types.PING and types.PONG", text: "the board does not answer PING"})
	}
	for _, f := range all {
		lines = append(lines, f.text+": see "+f.entry)
	}
	return lines
}
