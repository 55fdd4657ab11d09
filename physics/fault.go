package physics

// ActuatorFault is what is wrong with an actuator. The zero value is healthy.
// Shares are clamped to 0..1, and NaN counts as 0.
type ActuatorFault struct {
	Stalled      bool // the shaft is locked, so the stall current flows
	Reversed     bool // the wiring is swapped, or a servo mirrored; the encoder follows the shaft
	Disconnected bool // the circuit is open, so a motor coasts

	Weakness float64 // share of the torque, or of a servo's speed, that is lost
	Slip     float64 // share of a wheel's rotation that fails to move the robot
	TickLoss float64 // share of the ticks that its encoders miss, and never make up
}

// SetActuatorFault replaces an actuator's fault. Actuators that drive one side
// share its shaft, so a stall locks them all, and the worst slip counts.
func (r *Robot) SetActuatorFault(actuator int, f ActuatorFault) {
	a := &r.actuators[actuator]
	f.Weakness, f.Slip, f.TickLoss = bounded(f.Weakness, 1), bounded(f.Slip, 1), bounded(f.TickLoss, 1)
	a.countOffset += a.angle() * (f.TickLoss - a.fault.TickLoss)
	r.tallySteps(a)
	a.fault = f
	r.apply(a)
	r.chassis.couple()
}

// PowerFault is what is wrong with the power system. The zero value is healthy.
// Negative values and NaN count as 0.
type PowerFault struct {
	Load           float64 // A, drawn beside the idle current
	CapacityLoss   float64 // 0 to 1; the state of charge stays as it is
	ResistanceGain float64 // 0 for none, 1 to double all of the cell's resistances
	Charger        bool    // the charger signals a fault and stops, but still feeds the load
	BoardsOff      bool    // so no idle current is drawn
}

// SetPowerFault replaces the power system's fault.
func (r *Robot) SetPowerFault(f PowerFault) {
	const (
		maxCurrent = 1e4 // A
		maxLoss    = 1 - 1e-6
		maxGain    = 1e6
	)
	c := &r.cell
	r.idleCurrent = bounded(f.Load, maxCurrent)
	if !f.BoardsOff {
		r.idleCurrent += c.spec.IdleCurrent
	}
	c.capacity = c.spec.Capacity * (1 - bounded(f.CapacityLoss, maxLoss))
	c.wear = 1 + bounded(f.ResistanceGain, maxGain)
	c.setStep(c.dt)
	r.charger.setBroken(f.Charger, c)
}
