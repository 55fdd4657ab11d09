package scenario

import (
	"slices"
	"sort"
	"time"
)

// maxHits bounds what is kept of one pattern through a long wait.
const maxHits = 1 << 16

// hit is a frame that matched a pattern.
type hit struct {
	number uint64 // among all of the robot's frames, from 1
	at     time.Duration
}

// frameLog lets steps read frames that came before they began, each only once.
// Its marks are frame numbers, and reading starts after them.
type frameLog struct {
	count   uint64
	hits    [][]hit // by pattern
	awaited []int   // the patterns whose hits are logged now
	// cursor is the mark of steps that wait for frames.
	cursor uint64
	// quietAfter is the mark of steps that forbid frames. It is ahead of cursor
	// after a step that let time pass.
	quietAfter uint64
	// countAfter is the mark of steps that count frames, and never goes back. If
	// it is a matched frame, their time runs from that frame too, however long
	// the rest of a fleet took; otherwise its time is atStep.
	countAfter hit
}

// atStep stands for the time at which the next step begins.
const atStep = time.Duration(-1)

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

// passOver leaves the frames so far to steps that wait for one.
func (l *frameLog) passOver() { l.quietAfter, l.countAfter = l.count, hit{l.count, atStep} }

// skipAll counts every frame so far as read, and logs those of awaited from now on.
func (l *frameLog) skipAll(awaited []int) {
	l.passOver()
	l.cursor = l.count
	for _, pattern := range l.awaited {
		l.hits[pattern] = nil
	}
	l.awaited = awaited
}

// moveTo counts a matched frame, and those before it, as read.
func (l *frameLog) moveTo(matched hit) {
	l.cursor, l.quietAfter = matched.number, matched.number
	if matched.number > l.countAfter.number {
		l.countAfter = matched
	}
}
