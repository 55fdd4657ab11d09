package scenario

import (
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// framePattern is frames that a scenario looks out for.
type framePattern struct {
	*framespec.Pattern
	text      string
	links     []int
	direction protocol.Direction
	selective bool // it asks for more than a type

	awaitedUntil int // 1 more than the last stretch that awaits it
}

// forbiddenPattern is a frame under `never`.
type forbiddenPattern struct {
	*framePattern
	by *rule
}

func (f *framePattern) travels(link int, direction protocol.Direction) bool {
	return f.direction&direction != 0 && slices.Contains(f.links, link)
}

// isPeriodic reports whether the pattern is for frames that keep coming unasked,
// so that an old one says nothing of the present.
func (f *framePattern) isPeriodic() bool {
	switch {
	case f.AnyType, f.Type == protocol.TypePing, f.Type == protocol.TypePong:
		return !f.selective
	default:
		return f.Type == protocol.TypeSense || f.Type == protocol.TypeEnc
	}
}

// await has a pattern's matches logged through a stretch. Logging all of them all
// the time would make a long scenario take the square of its length.
func (scope *bodyScope) await(pattern, stretch int) {
	if f := scope.patterns[pattern]; f.awaitedUntil <= stretch {
		f.awaitedUntil, scope.awaited[stretch] = stretch+1, append(scope.awaited[stretch], pattern)
	}
}

// readPattern reads a frame, whose on and dir may also stand beside it in
// parent. It returns the pattern's index; equal patterns share one.
func (scope *bodyScope) readPattern(frame, parent *yamlfile.Node) int {
	frame = framespec.AsMap(frame, "type")
	pattern := &framePattern{links: scope.Uplinks(0)}
	var besides string
	setting := func(key string) *yamlfile.Node {
		if beside := parent.Get(key); beside != nil {
			besides += ", " + key + ": " + beside.Flow()
			return beside
		}
		return frame.Get(key)
	}
	if on := setting("on"); on != nil {
		target, _ := scope.ReadTarget(on, faults.Link, "a frame")
		pattern.links = target.Links
		scope.checkLinksAreHosts(on, target.Links)
	}
	dir := setting("dir")
	pattern.direction = framespec.ReadDirection(dir)
	pattern.Pattern = scope.FramesOn(pattern.links).ReadPattern(frame, "on", "dir", "count")
	// A damaged frame can seem to be of any type.
	if dir != nil && !pattern.AnyType && frame.Get("crc") == nil {
		scope.scenario.wrongWays.noteLooked(dir, pattern.Type, pattern.direction)
	}
	pattern.selective = slices.ContainsFunc(frame.Fields, func(f yamlfile.Field) bool {
		return !slices.Contains([]string{"type", "on", "dir", "count"}, f.Key.Text)
	})
	pattern.text = framespec.Shown(frame) + besides
	whole := frame.Flow() + besides // patterns may differ only in a secret
	if _, known := scope.patternIndex[whole]; !known {
		scope.patternIndex[whole], scope.patterns = len(scope.patterns), append(scope.patterns, pattern)
	}
	return scope.patternIndex[whole]
}
