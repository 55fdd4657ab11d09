package sim

import (
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/faults"
)

const (
	// silenceLimit is how long a host that pings may send nothing: four PINGs,
	// or twice the time to a safety stop.
	silenceLimit = 4 * protocol.PingInterval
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

// limit leaves room for a host that always pings slowly. One long gap is no habit.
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

// ExcuseSilence says that something done from the time since until now may have
// stopped the host on purpose. If it fell silent then, HostSilence leaves it out.
func (r *Robot) ExcuseSilence(since time.Duration) {
	for i := range r.config.Links {
		p := &r.links[i].presence
		p.extend(&p.byStep, since, r.now+silenceLimit)
	}
}

// HostSilence reports whether a host that was pinging the robot has stopped
// sending, with no fault or ExcuseSilence to explain it, and for how long.
func (r *Robot) HostSilence() (length time.Duration, silent bool) {
	for i := range r.config.Links {
		l := &r.links[i]
		p, left := &l.presence, l.isRetired() || l.closedByHost && l.isBLE()
		excused := p.byFault.covers(p.heardAt, r.now) || p.byStep.covers(p.heardAt, r.now)
		if quiet := r.now - p.heardAt; p.pings > 0 && quiet > p.limit() && !left && !excused {
			length, silent = max(length, quiet), true
		}
	}
	return length, silent
}

// excuseFaults is called whenever a link may have been cut off, or restored.
func (r *Robot) excuseFaults() {
	for i := range r.config.Links {
		l := &r.links[i]
		p := &l.presence
		switch cutOff := l.held || slices.ContainsFunc(r.active, l.isHiddenBy); {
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

// isHiddenBy reports whether a fault could make a sound host give up on the link.
func (l *link) isHiddenBy(fault *Injection) bool {
	return fault.Obstructs() && (fault.Class == faults.Board && fault.Index == 0 || slices.Contains(fault.Links, l.index))
}
