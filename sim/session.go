package sim

import (
	"cmp"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// closedCause is logged if a transport gives no cause.
const closedCause = "connection closed"

// session is the state of a link to a host.
type session struct {
	up           bool
	acknowledged bool
	sessions     int
	// boardSession is the session that the primary knows of; 0 for none. It
	// falls behind while the board is off or hung.
	boardSession int

	blocked bool          // a fault or a lack of power keeps the link closed
	jitter  time.Duration // of the first attempt once it is no longer blocked
	muted   bool          // the link carries nothing, though both ends think that it is up
	// closedUntil is the end of the outage that follows a disconnect in mid-frame.
	closedUntil time.Duration
	// openSince is when hosts were last let in.
	openSince    time.Duration
	closedByHost bool // the host ended the last session

	dialling bool // an Open has not yet had its LinkDown
	closing  bool // a Close has followed that Open
	redial   redial
}

func (l *link) receive(data []byte) {
	if l.up {
		l.presence.heardAt = l.robot.now
		l.showHostBytes(protocol.ToBoard, data)
		l.toBoard.sendStream(data)
	}
}

func (l *link) beginSession(peer string) {
	r := l.robot
	if l.blocked || l.closing {
		return // a Close was sent meanwhile, so a LinkDown will follow
	}
	l.endSession()
	l.sessions++
	if l.sessions > 1 {
		r.metrics.Counters[metrics.Reconnects]++
	}
	l.up, l.closedByHost = true, false
	l.redial.due, l.redial.upSince = Never, r.now
	if l.dials() {
		l.record(Attached, "connected to %s", peer)
	} else {
		l.record(Attached, "host attached (%s)", peer)
	}
	l.syncBoardSession()
	r.injectWaiting()
}

// sessionEnded handles the report that a session has ended, or that an Open failed. cause may be "".
func (l *link) sessionEnded(cause string) {
	wasUp, expected := l.up, l.closing || l.blocked || l.muted
	l.dialling, l.closing = false, false
	l.closedByHost = l.closedByHost || wasUp && !expected && !l.dials()
	l.endSession()
	switch {
	case !l.dials() && cause != "" && !wasUp:
		l.record(Detached, "%v", cause)
	case !l.dials() && cause != "":
		l.record(Detached, "host detached: %v", cause)
	case !l.dials() && wasUp:
		l.record(Detached, "host detached")
	case !l.dials():
	case expected:
		// Whatever closed the link sets the time of the next attempt.
		l.redial.due = cmp.Or(l.redial.postponed, l.redial.due)
		l.redial.postponed = 0
	case wasUp:
		l.record(Detached, "%v; trying again in %v", cmp.Or(cause, closedCause), l.backOff(true))
	default:
		l.record(DialFailed, "%v; trying again in %v", cmp.Or(cause, closedCause), l.backOff(false))
	}
	if l.kind.HasMTU && l.robot.switchedOn {
		l.applyFaults() // only its connection kept a robot that is out of range on the air
	}
}

func (l *link) endSession() {
	if !l.up {
		return
	}
	l.up = false
	l.loseTraffic()
	l.loseHandshake()
	l.syncBoardSession()
}

// loseTraffic drops all that is on its way, in both directions.
func (l *link) loseTraffic() {
	l.toHost.reset()
	l.toBoard.reset()
}

// forgetBoard notes that the primary lost its power.
func (l *link) forgetBoard() {
	l.boardSession = 0
	l.loseHandshake()
}

// syncBoardSession brings the primary up to date on a host link, if it is running.
func (l *link) syncBoardSession() {
	primary, current := &l.robot.nodes[0], 0
	if l.up {
		current = l.sessions
	}
	if !primary.running() || l.boardSession == current {
		return
	}
	primary.firmware.LinkDown(l.index)
	l.boardSession = current
	if l.up {
		l.waits.hello = l.robot.beginWait()
		primary.firmware.LinkUp(primary.now(), l.index)
	}
}

func (l *link) dial() {
	if l.dialling {
		l.redial.postponed, l.redial.due = max(1, l.redial.due), Never
		return
	}
	l.dialling, l.redial.due = true, Never
	l.emit(Open, nil)
}

// setBlocked closes a host link, or lets it open again. A link that dials then does
// so at a random time within jitter.
func (l *link) setBlocked(blocked bool, jitter time.Duration) {
	if l.blocked == blocked {
		return
	}
	l.blocked, l.openSince = blocked, l.robot.now
	l.robot.updateFaultExcuses()
	switch {
	case blocked:
		if l.up {
			l.record(Detached, "link closed")
		}
		l.endSession()
		l.closing, l.redial.due, l.redial.postponed = l.dialling, Never, 0
		l.emit(Close, nil)
	case l.dials():
		l.redial.due, l.redial.ceiling = l.robot.now+l.randomWait(jitter), 0
	default:
		l.emit(Open, nil)
	}
	l.restartRecovery()
}

// restartSession closes a host link and lets it open again at once.
func (l *link) restartSession() {
	if !l.blocked {
		l.setBlocked(true, 0)
		l.setBlocked(false, firstCeiling)
	}
}

// IsUp reports whether a link to a host has a session.
func (r *Robot) IsUp(link int) bool { return r.links[link].up }

// Acknowledged reports whether a host has answered HELLO, on any link, since
// that link's session and the primary's boot began.
func (r *Robot) Acknowledged() bool {
	for i := range r.config.Links {
		if r.links[i].acknowledged {
			return true
		}
	}
	return false
}

// LinkName returns the name of a link. The host links come first, and then the
// secondaries' buses.
func (r *Robot) LinkName(link int) string { return r.links[link].Name }
