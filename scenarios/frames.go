package scenarios

import (
	"slices"
	"sort"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/faults"
	"github.com/isaac-tools/isaac-sim/sim/framespec"
)

// framePattern is frames that a scenario looks out for.
type framePattern struct {
	*framespec.Pattern
	text      string
	links     []int
	direction protocol.Direction

	awaited     bool // by a step, so its hits are logged
	forbiddenBy []*rule
}

func (f *framePattern) travels(link int, direction protocol.Direction) bool {
	return f.direction&direction != 0 && slices.Contains(f.links, link)
}

// readPattern reads a frame, whose on and dir may also stand beside it in
// parent. It returns the pattern's index; equal patterns share one.
func (c *cast) readPattern(frame, parent *yamlfile.Node) int {
	frame = framespec.AsMap(frame, "type")
	pattern := &framePattern{links: c.Uplinks(0)}
	var besides string
	setting := func(key string) *yamlfile.Node {
		if beside := parent.Get(key); beside != nil {
			besides += ", " + key + ": " + beside.Flow()
			return beside
		}
		return frame.Get(key)
	}
	if on := setting("on"); on != nil {
		target, _ := c.ReadTarget(on, faults.Link, "a frame")
		pattern.links = target.Links
	}
	dir := setting("dir")
	pattern.direction = framespec.ReadDirection(dir)
	pattern.Pattern = c.FramesOn(pattern.links).ReadPattern(frame, "on", "dir", "count")
	pattern.text = framespec.Shown(frame) + besides
	whole := frame.Flow() + besides // patterns may differ only in a secret
	if _, known := c.patternIndex[whole]; !known {
		c.patternIndex[whole], c.patterns = len(c.patterns), append(c.patterns, pattern)
	}
	return c.patternIndex[whole]
}

// maxHits bounds what is kept of one pattern through a long wait.
const maxHits = 1 << 16

// hit is a frame that matched a pattern.
type hit struct {
	number uint64 // among all of the robot's frames, from 1
	at     time.Duration
}

// frameLog lets steps read frames that came before they began, each only once.
type frameLog struct {
	count uint64
	hits  [][]hit // by pattern
	// cursor is the number of the last frame that steps have moved past.
	cursor uint64
	// quietAfter is where a step that forbids frames starts reading. It is
	// ahead of cursor after a step that only let time pass.
	quietAfter uint64
	// waitedTo is the last frame before the end of the last step that took time.
	// Counting starts after it, so that a count covers just the time that it names.
	waitedTo uint64
}

// passOver leaves the frames so far to steps that wait for one.
func (l *frameLog) passOver() { l.quietAfter, l.waitedTo = l.count, l.count }

func (l *frameLog) addHit(pattern int, h hit) {
	if hits := l.hits[pattern]; len(hits) == maxHits {
		l.hits[pattern] = slices.Delete(hits, 0, maxHits/2)
	}
	l.hits[pattern] = append(l.hits[pattern], h)
}

// hitsAfter returns the hits that came after frame number.
func (l *frameLog) hitsAfter(pattern int, number uint64) []hit {
	hits := l.hits[pattern]
	return hits[sort.Search(len(hits), func(i int) bool { return hits[i].number > number }):]
}

// moveTo puts the cursor after frame number.
func (l *frameLog) moveTo(number uint64) {
	l.cursor, l.quietAfter = number, number
	for pattern, hits := range l.hits {
		if len(hits) > 0 && hits[len(hits)-1].number <= number {
			l.hits[pattern] = hits[:0]
		}
	}
}
