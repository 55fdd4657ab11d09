package bodies

import (
	"slices"
)

// whyUnusedOnSecondary says what goes wrong with each role on a secondary board. The
// primary forwards only CMD_ACTUATOR, CMD_STOP, CMD_MODE and PING (section 3.4).
var whyUnusedOnSecondary = map[BoardRole]string{
	Display:    "the primary does not forward CMD_DISPLAY",
	Speaker:    "the primary does not forward CMD_AUDIO_PLAY",
	Identity:   "the primary does not forward PAIR_CHALLENGE",
	Microphone: `it captures only for a button "talk" on its own board, and only if the primary has no microphone`,
}

// warnOfUnusedRoles warns of each role of a secondary board that no host can use.
func (l *loader) warnOfUnusedRoles(board *Board) {
	primary := &l.body.Boards[0]
	if board == primary {
		return
	}
	hasTalk := slices.Contains(board.Sensors, l.body.SensorIndex("talk"))
	for _, role := range board.Roles {
		if role == Microphone && hasTalk && !primary.HasRole(Microphone) {
			continue
		}
		l.warnAt(board.at, "the %s of the secondary board %q does nothing, since %s; move that role to %q",
			role, board.ID, whyUnusedOnSecondary[role], primary.ID)
	}
}
