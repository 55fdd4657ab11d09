package sim

import (
	"math/rand/v2"
	"time"
)

// The wait before a link dials again is random, between half of a ceiling
// and all of it. The ceiling doubles with each failure.
const (
	firstCeiling = 250 * time.Millisecond
	lastCeiling  = 4 * time.Second
	// steadySession is how long a session must last to reset the ceiling, so
	// that two clients that keep displacing each other back off too.
	steadySession = 5 * time.Second
)

// redial is the back-off of a link that dials.
type redial struct {
	due time.Duration
	// postponed is a due time that came while the last attempt was still ending.
	postponed time.Duration
	ceiling   time.Duration
	upSince   time.Duration
	random    *rand.Rand
}

func (l *link) randomWait(upTo time.Duration) time.Duration {
	if l.redial.random == nil {
		l.redial.random = l.robot.streams("redial." + l.Name)
	}
	return time.Duration(l.redial.random.Int64N(int64(upTo) + 1)).Truncate(time.Millisecond)
}

// backOff schedules the next attempt, and returns the wait.
func (l *link) backOff(wasUp bool) time.Duration {
	d, now := &l.redial, l.robot.now
	if wasUp && now-d.upSince >= steadySession {
		d.ceiling = 0
	}
	d.ceiling = max(firstCeiling, min(2*d.ceiling, lastCeiling))
	wait := d.ceiling/2 + l.randomWait(d.ceiling/2)
	d.due = now + wait
	return wait
}
