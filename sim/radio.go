package sim

import (
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// radio is the state of a link that has an MTU.
type radio struct {
	mtu           int
	notifications int
}

// initRadio keeps a robot that is switched on later off the air until then.
func (l *link) initRadio() {
	l.mtu = protocol.FullMTU
	l.setBlocked(l.robot.config.BootAt > 0, 0)
}

// countNotifications counts those that carry a write (section 3.3), if the link has an MTU.
func (l *link) countNotifications(bytes int) {
	if size := l.mtu - protocol.ATTHeader; l.mtu > 0 {
		l.notifications += (bytes + size - 1) / size
	}
}

// applyRadioFaults sets the MTU, and reports whether the robot is off the air.
func (l *link) applyRadioFaults() (offAir bool) {
	r := l.robot
	state := r.faultState.Links[l.index]
	offAir = state.OutOfRange && (!l.up || r.now >= state.LostAt)
	if state.MTU != l.mtu {
		l.mtu = state.MTU
		l.emit(SetMTU, nil)
		l.restartSession()
	}
	return offAir || r.nodes[0].off()
}

// closeFor closes a host link, and lets it open again after a time.
func (l *link) closeFor(down time.Duration) {
	l.closedUntil = l.robot.now + down
	l.applyFaults()
	l.robot.after(down, l.robot.applyFaults)
}
