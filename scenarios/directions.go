package scenarios

import (
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// wrongWays gathers the places where a scenario looks for a type of frame in a
// direction that it never travels. Such a check could not fail, so it is refused
// unless the scenario itself sends frames that could be of that type.
type wrongWays struct {
	looked []wrongWay
	// forged lists the types that steps and faults send, and forgesAny is set
	// if they send bytes of no known type.
	forged    []protocol.Type
	forgesAny bool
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
func (w *wrongWays) noteForged(frame *framespec.Template) {
	if frame == nil || !frame.Typed {
		w.forgesAny = true
	} else if !slices.Contains(w.forged, frame.Type) {
		w.forged = append(w.forged, frame.Type)
	}
}

func (w *wrongWays) check() {
	for _, look := range w.looked {
		if !w.forgesAny && !slices.Contains(w.forged, look.kind) {
			look.node.Errorf("%s only travels %s, and nothing here sends it %s; change \"dir\", or leave it out",
				look.kind, protocol.Both&^look.direction, look.direction)
		}
	}
}
