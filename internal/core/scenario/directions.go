package scenario

import (
	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// wrongWays gathers the places where a scenario looks for a type of frame in a
// direction that it never travels. Such a check could not fail, so it is refused
// unless the scenario itself sends frames that could be of that type.
type wrongWays struct {
	looked []wrongWay
	// forged is the directions in which steps and faults send each type, and
	// forgedAny those in which they send bytes of no known type.
	forged    map[protocol.Type]protocol.Direction
	forgedAny protocol.Direction
}

type wrongWay struct {
	node      *yamlfile.Node
	kind      protocol.Type
	direction protocol.Direction
}

func (w *wrongWays) noteLooked(node *yamlfile.Node, kind protocol.Type, direction protocol.Direction) {
	if !kind.Travels(direction) {
		w.looked = append(w.looked, wrongWay{node, kind, direction})
	}
}

// noteForged takes a frame that the scenario sends; nil for raw bytes.
func (w *wrongWays) noteForged(frame *framespec.Template, direction protocol.Direction) {
	if frame == nil || !frame.Typed {
		w.forgedAny |= direction
		return
	}
	if w.forged == nil {
		w.forged = map[protocol.Type]protocol.Direction{}
	}
	w.forged[frame.Type] |= direction
}

func (w *wrongWays) check() {
	for _, look := range w.looked {
		if (w.forgedAny|w.forged[look.kind])&look.direction == 0 {
			look.node.Errorf("%s only travels %s, and nothing here sends it %s; change \"dir\", or leave it out",
				look.kind, protocol.Both&^look.direction, look.direction)
		}
	}
}
