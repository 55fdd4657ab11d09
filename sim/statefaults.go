package sim

import (
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/faults"
)

// applyFaults works out afresh every state that faults can hold, so that they
// stack, and end in any order.
func (r *Robot) applyFaults() {
	if !r.switchedOn {
		return
	}
	r.applyPhysicalFaults()
	// Links go first, so that a board which boots finds its bus as it should be.
	for i := range r.links {
		r.links[i].applyFaults()
	}
	for i := range r.nodes {
		r.nodes[i].applyFaults()
	}
	for i := range r.config.Links {
		r.links[i].tellBoard()
	}
	r.nodes[0].catchUp()
	r.injectWaiting()
}

// latest returns the newest fault of a kind on a board, or nil.
func (n *node) latest(kind *faults.Kind) (found *Injection) {
	for _, injection := range n.robot.active {
		if injection.Kind == kind && injection.Index == n.index {
			found = injection
		}
	}
	return found
}

// unpowered reports whether the board has lost its supply, USB port included.
func (n *node) unpowered() bool {
	return n.robot.outage != noOutage || n.latest(faults.Brownout) != nil
}

func (n *node) off() bool { return n.unpowered() || n.latest(faults.Reboot) != nil }

func (n *node) applyFaults() {
	n.quirks.BodyHash, n.quirks.ProtoVer = nil, nil
	if fault := n.latest(faults.WrongHash); fault != nil {
		n.quirks.BodyHash = new(wrongHash(n.robot.config.Body.Hash, fault.Fault))
	}
	if fault := n.latest(faults.ProtoVer); fault != nil {
		n.quirks.ProtoVer = new(fault.Int("version"))
	}
	n.quirks.StoreIsBroken = n.latest(faults.StoreFailure) != nil
	rate := n.crystal
	for _, injection := range n.robot.active {
		if injection.Kind == faults.ClockSkew && injection.Index == n.index {
			rate *= 1 + injection.Number("by")
		}
	}
	// Stacked skews stay within what one can be.
	n.setClockRate(max(0.1, min(rate, 10)))
	if n.hung = n.latest(faults.Hang) != nil; n.off() || !n.hung {
		n.setPower(!n.off())
	}
}

// wrongHash is what a wrong_hash fault puts in place of a body's hash.
func wrongHash(right [32]byte, fault *faults.Fault) (wrong [32]byte) {
	for i := range wrong {
		wrong[i] = ^right[i]
	}
	copy(wrong[:], fault.Bytes("hash"))
	if !fault.Has("byte") {
		return wrong
	}
	nearMiss, at := right, fault.Int("byte")
	nearMiss[at] = wrong[at]
	return nearMiss
}

func (n *node) wrapClockIn(left time.Duration) {
	if n.board != nil {
		left += n.now().Truncate(time.Millisecond)
	}
	n.quirks.TimeOffsetMs = -uint32(left / time.Millisecond)
}

// countAlteredHello gives a hit to the faults that changed a HELLO.
func (n *node) countAlteredHello(frame protocol.Frame) {
	if !n.robot.config.Profile.Is(frame, protocol.TypeHello) {
		return
	}
	for _, kind := range []*faults.Kind{faults.WrongHash, faults.ProtoVer} {
		if fault := n.latest(kind); fault != nil {
			fault.Hits++
		}
	}
}

func (l *link) latest(kind *faults.Kind) (found *Injection) {
	for _, injection := range l.robot.active {
		if injection.Kind == kind && slices.Contains(injection.Links, l.index) {
			found = injection
		}
	}
	return found
}

func (l *link) applyFaults() {
	disconnect, halfOpen := l.latest(faults.Disconnect), l.latest(faults.HalfOpen) != nil
	if l.isUART() {
		l.muted = disconnect != nil || halfOpen
		return
	}
	primary := &l.robot.nodes[0]
	offNetwork := primary.off() || l.robot.config.Unprovisioned && l.robot.memory.Config == nil
	held := disconnect != nil || primary.unpowered() || offNetwork && l.dials() || l.robot.now < l.closedUntil
	if l.kind.HasMTU && l.applyRadioFaults() {
		held = true
	}
	if disconnect != nil {
		l.jitter = disconnect.Duration("jitter")
	} else if held {
		l.jitter = firstCeiling
	}
	l.setHeld(held, l.jitter)
	if l.muted && !halfOpen {
		l.restartSession()
	}
	l.muted = halfOpen
	if primary.firmware == nil && !primary.off() {
		l.restartRecovery()
	}
}

func (r *Robot) applyPhysicalFaults() {
	// both combines two independent losses.
	both := func(a, b float64) float64 { return 1 - (1-a)*(1-b) }
	actuators := make([]physics.ActuatorFault, len(r.config.Body.Actuators))
	power := physics.PowerFault{BoardsOff: r.outage != noOutage}
	ambient := r.ambient
	for _, fault := range r.active {
		switch by := fault.Number("by"); fault.Kind {
		case faults.Stall:
			actuators[fault.Index].Stalled = true
		case faults.Reversed:
			actuators[fault.Index].Reversed = !actuators[fault.Index].Reversed
		case faults.Disconnected:
			actuators[fault.Index].Disconnected = true
		case faults.Weak:
			actuators[fault.Index].Weakness = both(actuators[fault.Index].Weakness, by)
		case faults.Slip:
			actuators[fault.Index].Slip = both(actuators[fault.Index].Slip, by)
		case faults.LostTicks:
			actuators[fault.Index].TickLoss = both(actuators[fault.Index].TickLoss, by)
		case faults.Load:
			power.Load += fault.Number("current")
		case faults.Ageing:
			power.CapacityLoss = both(power.CapacityLoss, 1-fault.Number("capacity"))
			power.ResistanceGain = (1+power.ResistanceGain)*fault.Number("resistance") - 1
		case faults.Temperature:
			ambient = fault.Number("to")
		case faults.ChargerFault:
			power.Charger = true
		}
	}
	for i, fault := range actuators {
		r.physics.SetActuatorFault(i, fault)
	}
	r.physics.SetPowerFault(power)
	r.physics.SetAmbient(ambient)
}
