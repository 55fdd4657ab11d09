package sim

import (
	"cmp"
	"errors"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

var errClosed = errors.New("connection closed")

// session is the state of a link to a host.
type session struct {
	up           bool
	acknowledged bool
	sessions     int
	// boardSession is the session that the primary knows of; 0 for none. It
	// falls behind while the board is off or hung.
	boardSession int

	held   bool          // a fault or a lack of power keeps the link closed
	jitter time.Duration // of the first attempt once it is no longer held
	muted  bool          // the link carries nothing, though nobody has been told
	// closedUntil is the end of the outage that follows a disconnect in mid-frame.
	closedUntil time.Duration
	// openSince is when hosts were last let in.
	openSince    time.Duration
	closedByHost bool // that is how the last session ended

	dialling bool // an Open has not yet had its LinkDown
	closing  bool // nor has a Close since that Open
	redial   redial
}

// Input gives the robot bytes from the host. They are lost if the link is down.
func (r *Robot) Input(at time.Duration, link int, data []byte) {
	r.Advance(at)
	if l := &r.links[link]; l.up {
		l.presence.heardAt = r.now
		r.tap(link, protocol.ToBoard, data)
		l.toBoard.sendStream(data)
		r.settle()
	}
}

// LinkUp starts a session: a host opened the port, or the broker took the
// subscription. peer names the other end, for the log.
func (r *Robot) LinkUp(at time.Duration, link int, peer string) {
	r.Advance(at)
	l := &r.links[link]
	if l.held || l.closing {
		return // it crossed with a Close, and its LinkDown is on the way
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
	l.tellBoard()
	r.injectWaiting()
	r.settle()
}

// LinkDown ends a session, or reports that an Open failed. cause may be nil.
func (r *Robot) LinkDown(at time.Duration, link int, cause error) {
	r.Advance(at)
	l := &r.links[link]
	wasUp, expected := l.up, l.closing || l.held || l.muted
	l.dialling, l.closing = false, false
	l.closedByHost = l.closedByHost || wasUp && !expected && !l.dials()
	l.endSession()
	switch {
	case !l.dials() && cause != nil && !wasUp:
		l.record(Detached, "%v", cause)
	case !l.dials() && cause != nil:
		l.record(Detached, "host detached: %v", cause)
	case !l.dials() && wasUp:
		l.record(Detached, "host detached")
	case !l.dials():
	case expected:
		// Whatever closed the link sets the time of the next attempt.
		l.redial.due = cmp.Or(l.redial.postponed, l.redial.due)
		l.redial.postponed = 0
	case wasUp:
		l.record(Detached, "%v; trying again in %v", cmp.Or(cause, errClosed), l.backOff(true))
	default:
		l.record(DialFailed, "%v; trying again in %v", cmp.Or(cause, errClosed), l.backOff(false))
	}
	if l.isBLE() && r.switchedOn {
		l.applyFaults() // only its connection kept a robot that is out of range on the air
	}
	r.settle()
}

// HostFlushed reports that the host discarded its unread input.
func (r *Robot) HostFlushed(at time.Duration, link int) {
	r.Advance(at)
	if primary := &r.nodes[0]; primary.running() {
		primary.board.HostFlushed(primary.now(), link)
		r.settle()
	}
}

func (l *link) endSession() {
	if !l.up {
		return
	}
	l.up = false
	l.loseTraffic()
	l.loseHandshake()
	l.tellBoard()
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

// tellBoard brings the primary up to date on a host link, if it can listen.
func (l *link) tellBoard() {
	primary, current := &l.robot.nodes[0], 0
	if l.up {
		current = l.sessions
	}
	if !primary.running() || l.boardSession == current {
		return
	}
	primary.board.LinkDown(l.index)
	l.boardSession = current
	if l.up {
		l.waits.hello = l.robot.beginWait()
		primary.board.LinkUp(primary.now(), l.index)
	}
}

func (l *link) dial() {
	if l.dialling {
		l.redial.postponed, l.redial.due = max(1, l.redial.due), Never
		return
	}
	l.dialling, l.redial.due = true, Never
	l.robot.emit(Open, l.index, nil)
}

// setHeld closes a host link, or lets it open again. An MQTT link then dials
// at a random time within jitter.
func (l *link) setHeld(held bool, jitter time.Duration) {
	if l.held == held {
		return
	}
	l.held, l.openSince = held, l.robot.now
	l.robot.excuseFaults()
	switch {
	case held:
		if l.up {
			l.record(Detached, "link closed")
		}
		l.endSession()
		l.closing, l.redial.due, l.redial.postponed = l.dialling, Never, 0
		l.robot.emit(Close, l.index, nil)
	case l.dials():
		l.redial.due, l.redial.ceiling = l.robot.now+l.randomWait(jitter), 0
	default:
		l.robot.emit(Open, l.index, nil)
	}
	l.restartRecovery()
}

// restartSession closes a host link and lets it open again at once.
func (l *link) restartSession() {
	if !l.held {
		l.setHeld(true, 0)
		l.setHeld(false, firstCeiling)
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

// LinkName is the name of a host link or, past those, of a secondary's bus.
func (r *Robot) LinkName(link int) string { return r.links[link].Name }
