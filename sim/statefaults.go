package sim

import (
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// applyFaults works out afresh every state that faults can hold, and applies it.
func (r *Robot) applyFaults() {
	r.faultState = r.healthyState()
	for _, injection := range r.active {
		r.faultState.Add(injection.fault, injection.Began)
	}
	if !r.switchedOn {
		return
	}
	for i, fault := range r.faultState.Actuators {
		r.physics.SetActuatorFault(i, fault)
	}
	r.physics.SetPowerFault(r.faultState.Power.PowerFault)
	r.physics.SetAmbient(r.faultState.Power.Ambient)
	// Links go first, so that a board which boots finds its bus as it should be.
	for i := range r.links {
		r.links[i].applyFaults()
	}
	for i := range r.nodes {
		r.nodes[i].applyFaults()
	}
	for i := range r.config.Links {
		r.links[i].syncBoardSession()
	}
	r.nodes[0].deliverAnswers()
	r.injectWaiting()
}

func (r *Robot) healthyState() faults.State {
	state := faults.State{
		Links:     slices.Repeat([]faults.LinkState{{MTU: protocol.FullMTU}}, len(r.links)),
		Actuators: make([]physics.ActuatorFault, len(r.config.Body.Actuators)),
		Power:     faults.PowerState{PowerFault: physics.PowerFault{BoardsOff: r.outage != noOutage}, Ambient: r.ambient},
	}
	for i := range r.nodes {
		state.Boards = append(state.Boards, faults.BoardState{ClockRate: r.nodes[i].crystal, TrueHash: &r.config.Body.Hash})
	}
	return state
}

// unpowered reports whether the board has lost its supply, USB port included.
func (n *node) unpowered() bool {
	return n.robot.outage != noOutage || n.robot.faultState.Boards[n.index].Unpowered
}

func (n *node) off() bool { return n.unpowered() || n.robot.faultState.Boards[n.index].Off }

func (n *node) applyFaults() {
	state := n.robot.faultState.Boards[n.index]
	n.quirks.BodyHash, n.quirks.ProtoVer, n.quirks.StoreIsBroken = state.BodyHash, state.ProtoVer, state.StoreIsBroken
	// Stacked skews stay within what one can be.
	n.setClockRate(max(0.1, min(state.ClockRate, 10)))
	if n.hung = state.Hung; n.off() || !n.hung {
		n.setPower(!n.off())
	}
}

// countAlteredHello gives a hit to the faults that changed a HELLO, which are
// the newest of each kind.
func (n *node) countAlteredHello(frame protocol.Frame) {
	if !n.robot.config.Profile.Is(frame, protocol.TypeHello) {
		return
	}
	var counted []*faults.Kind
	for _, injection := range slices.Backward(n.robot.active) {
		if f := injection.fault; f.Kind.AltersHello && f.Index == n.index && !slices.Contains(counted, f.Kind) {
			counted = append(counted, f.Kind)
			injection.Hits++
		}
	}
}

func (l *link) applyFaults() {
	state := l.robot.faultState.Links[l.index]
	if l.isUART() {
		l.muted = state.Disconnected || state.HalfOpen
		return
	}
	primary := &l.robot.nodes[0]
	offNetwork := primary.off() || l.robot.config.Unprovisioned && l.robot.memory.Config == nil
	blocked := state.Disconnected || primary.unpowered() || offNetwork && l.dials() || l.robot.now < l.closedUntil
	if l.kind.HasMTU && l.applyRadioFaults() {
		blocked = true
	}
	if state.Disconnected {
		l.jitter = state.Jitter
	} else if blocked {
		l.jitter = firstCeiling
	}
	l.setBlocked(blocked, l.jitter)
	if l.muted && !state.HalfOpen {
		l.restartSession()
	}
	l.muted = state.HalfOpen
	if primary.firmware == nil && !primary.off() {
		l.restartRecovery()
	}
}

// faultActions is a robot as a faults.Robot.
type faultActions Robot

func (r *faultActions) LoseTraffic(on faults.Target) {
	for _, link := range on.Links {
		r.links[link].loseTraffic()
	}
}

func (r *faultActions) ApplyStateIn(wait time.Duration) {
	(*Robot)(r).after(wait, (*Robot)(r).applyFaults)
}

func (r *faultActions) WrapClockIn(board int, left time.Duration) {
	n := &r.nodes[board]
	if n.board != nil {
		left += n.now().Truncate(time.Millisecond)
	}
	n.quirks.TimeOffsetMs = -uint32(left / time.Millisecond)
}

func (r *faultActions) WarnAtBoot(board int, text string) { r.nodes[board].quirks.BootWarning = text }
func (r *faultActions) SetCellTemperature(kelvin float64) { r.physics.SetCellTemperature(kelvin) }
