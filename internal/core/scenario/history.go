package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// How many frames a failure shows. Those that stream are kept apart, or they
// would be all that there is to see.
const (
	keptStreamed = 4
	keptOthers   = 8
)

// history is a robot's last frames.
type history struct {
	streamed [keptStreamed]seenFrame
	others   [keptOthers]seenFrame

	streamedCount, othersCount uint
}

type seenFrame struct {
	number    uint64
	at        time.Duration
	link      int
	direction protocol.Direction
	frame     protocol.Frame
}

func isStreamed(t protocol.Type) bool {
	switch t {
	case protocol.TypeSense, protocol.TypeEnc, protocol.TypePing, protocol.TypePong, protocol.TypeAudioIn, protocol.TypeCmdAudioPlay:
		return true
	}
	return false
}

func (h *history) add(seen seenFrame, streamed bool) {
	slot := &h.others[h.othersCount%keptOthers]
	if streamed {
		slot = &h.streamed[h.streamedCount%keptStreamed]
		h.streamedCount++
	} else {
		h.othersCount++
	}
	seen.frame = append(slot.frame[:0], seen.frame...)
	*slot = seen
}

func (h *history) lines(p *probe) (lines []string) {
	all := slices.Concat(h.streamed[:], h.others[:])
	slices.SortFunc(all, func(a, b seenFrame) int { return cmp.Compare(a.number, b.number) })
	for _, seen := range all {
		if seen.number > 0 {
			lines = append(lines, Seconds(seen.at)+" "+p.describe(seen))
		}
	}
	return lines
}

func (p *probe) describe(seen seenFrame) string {
	names := framespec.PartNames(p.scope.Body, p.scope.FramesOn([]int{seen.link}).Board)
	return fmt.Sprintf("%s %s %s", p.robot.LinkName(seen.link), seen.direction, frametext.Describe(p.scope.Profile, seen.frame, names))
}
