package sim

import (
	"cmp"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/protocol"
)

const (
	// silenceLimit is how long a host that pings may send nothing: four PINGs,
	// or twice the time to a safety stop.
	silenceLimit = 4 * protocol.PingInterval
	// stoppingTime is how long a host may go on sending once it has been told to stop.
	stoppingTime = 2 * protocol.PingInterval
	// forGood is a length of time that no run reaches.
	forGood = 100 * 365 * 24 * time.Hour
	// comebackTime is how long a host has to speak again once a fault has ended.
	// It covers two repeats of HELLO, and the longest wait between MQTT dials.
	comebackTime = 5 * time.Second
)

// presence follows whether the host on one link is still there.
type presence struct {
	// heardAt is when the host last sent any bytes, even if a fault took them.
	heardAt time.Duration
	pings   int
	pingAt  time.Duration
	gaps    [2]time.Duration // between its last three PINGs

	byFault, byStep excuse
	cutOff          bool // a fault or a lack of power hides the board from the host
}

// excuse explains, until it expires, the silence of a host that was last heard
// between from and to.
type excuse struct{ from, to, expires time.Duration }

func (e excuse) covers(heardAt, now time.Duration) bool {
	return e.from <= heardAt && heardAt <= e.to && now < e.expires
}

func (p *presence) notePing(now time.Duration) {
	if p.pings > 0 && now > p.pingAt {
		p.gaps = [2]time.Duration{now - p.pingAt, p.gaps[0]}
	}
	p.pings, p.pingAt = p.pings+1, now
}

// limit leaves room for a host that always pings slowly. A single long gap does not raise it.
func (p *presence) limit() time.Duration {
	usual := p.gaps[0]
	if p.gaps[1] > 0 {
		usual = min(usual, p.gaps[1])
	}
	return max(silenceLimit, 2*usual)
}

// extend makes e cover a host that was still speaking at the time since, or
// whose silence e covered already.
func (p *presence) extend(e *excuse, since, to time.Duration) {
	if !e.covers(p.heardAt, since) {
		e.from = since - p.limit()
	}
	e.to, e.expires = to, Never
}

// excuseSilence covers a host that fell silent between the time since and now,
// for a length of time. A length of 0 covers it for good, unless the silence has
// another excuse, whose limit then stands.
func (r *Robot) excuseSilence(since, length time.Duration) {
	for i := range r.config.Links {
		p := &r.links[i].presence
		hasLimit := p.byFault.covers(p.heardAt, r.now) || p.byStep.covers(p.heardAt, r.now) && p.byStep.expires != Never
		if length == 0 && hasLimit {
			continue
		}
		p.extend(&p.byStep, since, r.now+stoppingTime)
		if 0 < length && length < forGood {
			p.byStep.expires = r.now + length
		}
	}
}

// HostSilence reports whether a host that was pinging the robot has stopped
// sending, with no fault or HostDisturbed input to explain it, and for how long.
// If there is none, length is that of any silence which has an excuse, or of a
// host that acknowledged the robot and never pinged. It is 0 while hosts are heard.
func (r *Robot) HostSilence() (length time.Duration, silent bool) {
	var excused time.Duration
	for i := range r.config.Links {
		l := &r.links[i]
		switch quiet := r.now - l.presence.heardAt; {
		case quiet <= l.presence.limit():
		case l.expectsHost() && l.excusedUntil() == 0:
			length, silent = max(length, quiet), true
		case l.expectsHost() || l.acknowledged && !l.kind.ForSetup:
			excused = max(excused, quiet)
		}
	}
	return cmp.Or(length, excused), silent
}

// HostExcusedUntil is the time by which a host that a fault or a HostDisturbed
// input has kept away must be heard again. It is Never if that has no limit yet,
// and 0 if no host is away.
func (r *Robot) HostExcusedUntil() (until time.Duration) {
	for i := range r.config.Links {
		l := &r.links[i]
		isHeard := l.presence.cutOff && r.now-l.presence.heardAt <= overdue && l.up
		if l.expectsHost() && !isHeard {
			until = max(until, l.excusedUntil())
		}
	}
	return until
}

// expectsHost reports whether a host has pinged on the link or owes it a new
// handshake, and has not left it on purpose.
func (l *link) expectsHost() bool {
	if l.closedByHost {
		return l.presence.pings > 0 && !l.isRetired() && !l.kind.ForSetup
	}
	return l.presence.pings > 0 || l.waits.recovery.open
}

// excusedUntil is when the excuses for the host's present silence expire; 0 if it has none.
func (l *link) excusedUntil() (until time.Duration) {
	for _, e := range []excuse{l.presence.byFault, l.presence.byStep} {
		if e.covers(l.presence.heardAt, l.robot.now) {
			until = max(until, e.expires)
		}
	}
	return until
}

// updateFaultExcuses is called whenever a link may have been cut off, or restored.
func (r *Robot) updateFaultExcuses() {
	for i := range r.config.Links {
		l := &r.links[i]
		p := &l.presence
		switch cutOff := l.blocked || slices.ContainsFunc(r.active, l.isHiddenBy); {
		case cutOff == p.cutOff:
		case cutOff:
			p.cutOff = true
			p.extend(&p.byFault, r.now, Never)
		default:
			p.cutOff = false
			p.byFault.to, p.byFault.expires = r.now, r.now+comebackTime
		}
	}
}

// isHiddenBy reports whether a fault could make a correct host give up on the link.
func (l *link) isHiddenBy(injection *Injection) bool {
	fault := injection.fault
	return fault.Obstructs() && (fault.Class == faults.Board && fault.Index == 0 || slices.Contains(fault.Links, l.index))
}
