// Package trace puts into words what became of a frame, for the log, the control
// API and the dashboard alike.
package trace

import (
	"fmt"
	"strings"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

// fates gives each fate a name for programs, and words for people.
var fates = []struct {
	fate        sim.Fate
	name, words string
}{
	{sim.Injected, "injected", "injected by a fault"},
	{sim.Duplicated, "duplicated", "duplicated by a fault"},
	{sim.Corrupted, "corrupted", "corrupted by a fault"},
	{sim.Truncated, "truncated", "truncated by a fault"},
	{sim.Delayed, "delayed", "delayed"},
	{sim.Dropped, "dropped", "dropped by a fault"},
	{sim.LinkLost, "link_lost", "lost: the link was down"},
	{sim.Overflowed, "overflowed", "lost: the line's buffer was full"},
	{sim.Unheard, "unheard", "lost: the board was off or hung"},
	{sim.Swallowed, "swallowed", "lost: read as the rest of an unfinished frame"},
	{sim.Skipped, "skipped", "skipped by the board"},
	{sim.Unfinished, "unfinished", "discarded: the rest never came"},
	{sim.Refused, "refused", "refused"},
}

// Account is all that may be shown of a passage.
type Account struct {
	frametext.Explanation
	// Fates names what happened, and Outcome says it in words. Both are empty for a plain delivery.
	Fates   []string
	Outcome string
	// Sent describes the frame as it was before a fault damaged it, or is "".
	Sent string
}

// Of explains a passage on a robot with this profile and body.
func Of(p sim.Passage, profile *protocol.Profile, body *bodies.Body) Account {
	names := framespec.PartNames(body, p.Board)
	a := Account{Explanation: frametext.Explain(profile, p.Data, frametext.Source{Sent: p.Sent, Injected: p.Fate&sim.Injected != 0}, names)}
	if sent, ok := frametext.WholeFrame(p.Sent); ok {
		a.Sent = frametext.Describe(profile, sent, names)
	}
	var outcomes []string
	for _, f := range fates {
		if p.Fate&f.fate == 0 {
			continue
		}
		words := f.words
		switch f.fate {
		case sim.Delayed:
			words += " by " + p.Delay.Round(10*time.Microsecond).String()
		case sim.Refused:
			words += " with " + frametext.Describe(profile, p.Answer, names)
		default:
		}
		a.Fates, outcomes = append(a.Fates, f.name), append(outcomes, words)
	}
	a.Outcome = strings.Join(outcomes, ", ")
	return a
}

// Line joins the parts of an account that say what a frame is and what became of it.
func Line(text, outcome, sent string) string {
	switch {
	case outcome == "":
		return text
	case sent == "":
		return fmt.Sprintf("%s [%s]", text, outcome)
	}
	return fmt.Sprintf("%s [%s; sent as %s]", text, outcome, sent)
}
