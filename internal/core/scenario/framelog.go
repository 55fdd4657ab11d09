package scenario

import (
	"slices"
	"sort"
	"time"
)

// maxMatches bounds what is kept of one pattern through a long wait.
const maxMatches = 1 << 16

// match is a frame that matched a pattern.
type match struct {
	number uint64 // among all of the robot's frames, from 1
	at     time.Duration
}

// frameLog lets steps read frames that came before they began, each only once.
// Its marks are frame numbers, and reading starts after them.
type frameLog struct {
	count   uint64
	matches [][]match // by pattern
	awaited []int     // the patterns whose matches are logged now
	// cursor is the mark of steps that wait for frames.
	cursor uint64
	// quietAfter is the mark of steps that forbid frames. It is ahead of cursor
	// after a step that let time pass.
	quietAfter uint64
	// countAfter is the mark of steps that count frames, and never goes back. If
	// it is a matched frame, their time runs from that frame too, however long
	// the rest of a fleet took; otherwise its time is atStep.
	countAfter match
}

// atStep stands for the time at which the next step begins.
const atStep = time.Duration(-1)

func (l *frameLog) addMatch(pattern int, m match) {
	if matches := l.matches[pattern]; len(matches) == maxMatches {
		l.matches[pattern] = slices.Delete(matches, 0, maxMatches/2)
	}
	l.matches[pattern] = append(l.matches[pattern], m)
}

// matchesAfter returns the matches that came after frame number.
func (l *frameLog) matchesAfter(pattern int, number uint64) []match {
	matches := l.matches[pattern]
	return matches[sort.Search(len(matches), func(i int) bool { return matches[i].number > number }):]
}

// passOver leaves the frames so far to steps that wait for one.
func (l *frameLog) passOver() { l.quietAfter, l.countAfter = l.count, match{l.count, atStep} }

// skipAll counts every frame so far as read, and logs those of awaited from now on.
func (l *frameLog) skipAll(awaited []int) {
	l.passOver()
	l.cursor = l.count
	for _, pattern := range l.awaited {
		l.matches[pattern] = nil
	}
	l.awaited = awaited
}

// moveTo counts a matched frame, and those before it, as read.
func (l *frameLog) moveTo(matched match) {
	l.cursor, l.quietAfter = matched.number, matched.number
	if matched.number > l.countAfter.number {
		l.countAfter = matched
	}
}
