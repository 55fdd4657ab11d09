package refhost

import (
	"fmt"
	"strings"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/host"
)

// show prints a frame of the shown robot. Those that stream are left to showLatest.
func (s *station) show(at time.Duration, direction protocol.Direction, frame protocol.Frame, m protocol.Message) {
	switch m.(type) {
	case *protocol.Sense, *protocol.Enc, *protocol.Ping, *protocol.Pong, *protocol.AudioIn, *protocol.CmdAudioPlay:
		if !s.Trace {
			return
		}
	}
	if m == nil && s.shown.Unreadable == unreadableForHint && s.shown.Hello == nil {
		s.screen.notice("hint: this board's frames cannot be read; the wire profile is the likely cause: see `isaac-sim profile`")
	}
	if _, isErr := m.(*protocol.Err); !s.Trace && (m == nil || isErr) && !s.screen.log.Admit("ERR or unreadable frame") {
		return
	}
	arrow := "<-"
	if direction == protocol.ToBoard {
		arrow = "->"
	}
	s.screen.print(fmt.Sprintf("%9.3f %s %s", at.Seconds(), arrow, frametext.Describe(s.Profile, frame, s.shown.names)))
}

const unreadableForHint = 5

// showLatest shows the latest value of each sensor and encoder, as often as
// the screen wants.
func (s *station) showLatest(now time.Duration) {
	if !s.screen.wantsStatus(now) {
		return
	}
	var lines []string
	if p := s.shown; p != nil {
		lines = s.latest(&p.Seen, p.names)
		if len(s.peers) > 1 {
			lines = append(lines, "serving "+s.tally().String())
		}
	}
	s.screen.status(now, lines, s.keyHelp())
}

func (s *station) latest(seen *host.Seen, names frametext.PartNames) (lines []string) {
	var readings, counts []string
	for index := range host.MaxParts {
		if reading, ok := seen.Reading(index); ok {
			readings = append(readings, frametext.PartName(names.Sensors, index)+"="+string(frametext.AppendReading(nil, s.Profile, reading)))
		}
		if ticks, ok := seen.Ticks(index); ok {
			counts = append(counts, fmt.Sprintf("%s=%d", frametext.PartName(names.Actuators, index), ticks))
		}
	}
	if readings != nil {
		lines = append(lines, "SENSE "+strings.Join(readings, " "))
	}
	if counts != nil {
		lines = append(lines, "ENC "+strings.Join(counts, " "))
	}
	return lines
}
