package scenario

import (
	"fmt"
	"math"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
)

// expectation is an `expect` step, for one body.
type expectation struct {
	check
	expected string // in words
	within   time.Duration
	hold     time.Duration // "for"

	that    *expression // or else:
	pattern int
	// counted is set where every frame of a window counts, and must be within
	// bounds. Otherwise the step waits for bounds.Low frames.
	counted bool
	bounds  framespec.Bounds
}

// watch is an expectation in progress on one robot.
type watch struct {
	*expectation
	began, deadline time.Duration
	trueSince       time.Duration // negative while false
	readTo          uint64        // the number of the last frame counted
	count           int
	skippedStale    bool

	passed  bool
	failure *Failure
}

func (p *probe) startWatch(e *expectation) {
	p.watch = watch{expectation: e, began: p.robot.Now(), deadline: p.robot.Now() + e.within, trueSince: -1, readTo: p.cursor}
	switch {
	case e.counted && e.bounds.High == 0:
		p.watch.readTo = p.quietAfter
	case e.counted:
		p.watch.readTo = p.countAfter.number
		if p.countAfter.at != atStep {
			p.watch.deadline = p.countAfter.at + e.within
		}
	case e.that == nil:
		p.watch.skipStale(p)
	}
}

// freshTime is the age up to which periodic frames go towards a count.
const freshTime = 500 * time.Millisecond

// skipStale passes over periodic frames that are too old to show that they still come.
func (w *watch) skipStale(p *probe) {
	pattern := p.scope.patterns[w.pattern]
	if !pattern.isPeriodic() {
		return
	}
	isFresh := func(m match) bool {
		switch age := w.began - m.at; {
		case pattern.selective:
			return age <= w.within
		case w.bounds.Low > 1:
			return age <= min(w.within, freshTime)
		default: // another will come, so only one since the last wait counts
			return age <= min(w.within, freshTime) && m.number > p.countAfter.number
		}
	}
	for _, m := range p.matchesAfter(w.pattern, w.readTo) {
		if isFresh(m) {
			break
		}
		w.readTo, w.skippedStale = m.number, true
	}
}

func (w *watch) pending() bool { return w.expectation != nil && !w.passed && w.failure == nil }

// wakeAt is when the watch ends, if nothing changes.
func (w *watch) wakeAt() time.Duration {
	if w.trueSince >= 0 {
		return w.trueSince + w.hold
	}
	return w.deadline
}

// look brings the watch up to date. settled says that all of the present
// instant has happened, so that a deadline at this instant has passed.
func (w *watch) look(p *probe, settled bool) {
	now := p.robot.Now()
	expired := now > w.deadline || settled && now == w.deadline
	if w.that == nil {
		w.lookAtFrames(p, expired)
		return
	}
	if w.trueSince >= 0 && now > w.trueSince+w.hold {
		w.passed = true
		return
	}
	wasTrueSince := w.trueSince
	if w.that.Get(p) != 1 {
		w.trueSince = -1
	} else if w.trueSince < 0 && now <= w.deadline {
		w.trueSince = now
	}
	switch {
	case w.trueSince >= 0 && now == w.trueSince+w.hold && (settled || w.hold == 0):
		w.passed = true
	case w.trueSince < 0 && wasTrueSince >= 0 && now >= w.deadline:
		w.failure = p.failureOf(w.check, w.expected, fmt.Sprintf("%s, after it had held for %v", w.that.Explain(p), now-wasTrueSince))
	case w.trueSince < 0 && expired:
		w.failure = p.failureOf(w.check, w.expected, w.that.Explain(p))
	}
}

// endWatch ends an `expect` step, which may have had to wait for other robots.
func (p *probe) endWatch() {
	if w := &p.watch; w.expectation != nil && (w.counted || w.that != nil && p.robot.Now() > w.began) {
		p.passOver()
	}
	p.watch = watch{}
}

func (w *watch) lookAtFrames(p *probe, expired bool) {
	for _, m := range p.matchesAfter(w.pattern, w.readTo) {
		if m.at > w.deadline {
			break
		}
		w.count, w.readTo = w.count+1, m.number
		if !w.counted && float64(w.count) >= w.bounds.Low {
			w.passed = true
			cursor := p.cursor
			if p.moveTo(m); w.skippedStale {
				p.cursor = cursor // a reply that came among the stale frames is still unread
			}
			return
		}
	}
	tooMany := w.counted && float64(w.count) > w.bounds.High
	switch {
	case tooMany || expired && !w.bounds.Holds(float64(w.count)):
		actual := fmt.Sprintf("%d came", w.count)
		if w.count == 0 {
			actual = "none came"
		} else if tooMany {
			actual += fmt.Sprintf(" in the first %v", min(p.robot.Now(), w.deadline)-(w.deadline-w.within))
		}
		w.failure = p.failureOf(w.check, w.expected, actual)
	case expired:
		w.passed = true
		if w.count > 0 {
			p.cursor = w.readTo
		}
	}
}

// atLeast is the bounds of a step that waits for frames.
func atLeast(count float64) framespec.Bounds { return framespec.Bounds{Low: count, High: math.Inf(1)} }
