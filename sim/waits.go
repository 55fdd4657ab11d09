package sim

import (
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// overdue is the length past which a wait gives a sample even if part of it was not
// measured. A shorter one may be an ordinary gap between PINGs, cut short.
const overdue = protocol.PingInterval * 6 / 5

// wait is a time during which the robot expects something from its host.
type wait struct {
	since time.Duration
	open  bool
	// partial marks a wait that began at no regular point, such as in a pause.
	partial bool
}

// hostWaits time what the host on one link does.
type hostWaits struct {
	hello, ping, recovery wait
	boardPings            []boardPing // not yet answered
}

type boardPing struct {
	wait
	timeMs uint32
}

func (r *Robot) beginWait() wait { return wait{since: r.now, open: true, partial: r.now == r.pausedAt} }

// endWait takes the sample of a wait that the host has answered, if it was open.
func (r *Robot) endWait(w *wait, timing metrics.Timing) {
	took, partial := r.now-w.since, w.partial || r.now == r.pausedAt
	if w.open && (!partial || took > overdue) {
		r.metrics.Time(timing, took)
	}
	w.open = false
}

// countUnanswered adds a wait to set at its length so far, if it is open.
func (r *Robot) countUnanswered(w wait, timing metrics.Timing, set *metrics.Set) {
	took := r.now - w.since
	if w.open && (took > overdue || took > 0 && timing != metrics.PingGap) {
		set.Time(timing, took)
		set.Unanswered[timing]++
	}
}

// countOpenWaits adds to set all that the robot is still waiting for.
func (r *Robot) countOpenWaits(set *metrics.Set) {
	hostLinks := r.links[:len(r.config.Links)]
	first := wait{since: Never} // for any host to come
	for i := range hostLinks {
		l := &hostLinks[i]
		l.countSessionWaits(set)
		if l.blocked || l.muted || !r.nodes[0].running() {
			continue // no host could answer
		}
		first = wait{since: min(first.since, l.openSince), open: true}
		if !l.isRetired() {
			r.countUnanswered(l.waits.recovery, metrics.Recovery, set)
		}
	}
	if !slices.ContainsFunc(hostLinks, func(l link) bool { return l.sessions > 0 }) {
		r.countUnanswered(first, metrics.HelloAck, set)
	}
}

// countSessionWaits adds to set the open waits that end with the session.
func (l *link) countSessionWaits(set *metrics.Set) {
	if l.muted {
		return // the host has had nothing to answer
	}
	l.robot.countUnanswered(l.waits.hello, metrics.HelloAck, set)
	l.robot.countUnanswered(l.waits.ping, metrics.PingGap, set)
	for _, ping := range l.waits.boardPings {
		l.robot.countUnanswered(ping.wait, metrics.PingRoundTrip, set)
	}
}

// isRetired reports whether the host closed this link and went on with another,
// as it does after provisioning.
func (l *link) isRetired() bool { return l.closedByHost && l.robot.Acknowledged() }

func (l *link) loseHandshake() {
	l.countSessionWaits(&l.robot.metrics)
	l.waits = hostWaits{recovery: l.waits.recovery}
	if l.acknowledged {
		l.waits.recovery = l.robot.beginWait()
	}
	l.acknowledged = false
}

// restartRecovery leaves the length of an outage out of the time to recover.
func (l *link) restartRecovery() {
	if l.waits.recovery.open {
		l.waits.recovery = l.robot.beginWait()
	}
}

func (l *link) measureAcknowledged() {
	r := l.robot
	l.acknowledged = true
	r.endWait(&l.waits.hello, metrics.HelloAck)
	r.endWait(&l.waits.recovery, metrics.Recovery)
	// Assumed: a host that only provisions over a link owes no PING there.
	if !l.waits.ping.open && !l.kind.ForSetup {
		l.waits.ping = wait{since: r.now, open: true, partial: true}
	}
}

func (l *link) measureHostPing() {
	l.robot.endWait(&l.waits.ping, metrics.PingGap)
	l.waits.ping = l.robot.beginWait()
	l.presence.notePing(l.robot.now)
}

func (l *link) measureBoardPing(timeMs uint32) {
	const remembered = 16
	pings := &l.waits.boardPings
	if len(*pings) == remembered {
		l.robot.countUnanswered((*pings)[0].wait, metrics.PingRoundTrip, &l.robot.metrics)
		*pings = slices.Delete(*pings, 0, 1)
	}
	*pings = append(*pings, boardPing{l.robot.beginWait(), timeMs})
}

func (l *link) measurePong(timeMs uint32) {
	pings := &l.waits.boardPings
	if i := slices.IndexFunc(*pings, func(ping boardPing) bool { return ping.timeMs == timeMs }); i >= 0 {
		l.robot.endWait(&(*pings)[i].wait, metrics.PingRoundTrip)
		*pings = slices.Delete(*pings, i, i+1)
	}
}
