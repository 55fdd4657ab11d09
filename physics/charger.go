package physics

// ChargerStatus is what the charger's pins show.
type ChargerStatus struct {
	ExternalPower bool
	Charging      bool // also while paused for temperature, as on the real part
	Charged       bool
	Fault         bool // a safety timer ran out, which unplugging clears, or PowerFault.Charger is set
}

type chargePhase uint8

const (
	unplugged chargePhase = iota
	precharging
	charging // constant current, then constant voltage
	charged
	faulted
)

type charger struct {
	spec       *ChargerSpec
	phase      chargePhase
	paused     bool    // the cell is too hot or too cold
	broken     bool    // by a PowerFault
	overloaded bool    // the input cannot feed the load, so the cell helps
	elapsed    float64 // s on the safety timer of this phase
}

func (ch *charger) enter(phase chargePhase) {
	ch.phase, ch.elapsed = phase, 0
}

// begin starts a charge in the phase that suits the cell.
func (ch *charger) begin(c *cell) {
	switch {
	case ch.broken:
		ch.enter(faulted)
	case c.Voltage < ch.spec.PrechargeVoltage:
		ch.enter(precharging)
	default:
		ch.enter(charging)
	}
}

func (ch *charger) setBroken(broken bool, c *cell) {
	changed := broken != ch.broken
	ch.broken = broken
	if changed && ch.phase != unplugged {
		ch.begin(c)
	}
}

// step runs a plugged-in charger, and returns what is left of the load for the
// cell: negative while it charges.
func (ch *charger) step(c *cell, system load) load {
	spec := ch.spec
	ch.watchTemperature(c.Temperature)
	if ch.phase == precharging && c.Voltage >= spec.PrechargeVoltage ||
		ch.phase == charged && c.Voltage < spec.Voltage-spec.RechargeDrop {
		ch.begin(c)
	}

	emf, resistance := c.emf(), c.resistance(c.charging)
	setting, timeout := ch.setting()
	tapered := (spec.Voltage - emf) / resistance
	wanted := clamp(tapered, 0, setting)
	spare := spec.InputLimit - system.at(emf+wanted*resistance)
	ch.overloaded = spare < 0

	if setting > 0 {
		// The timer slows by as much as the load takes from the charge.
		share := 1.0
		if wanted > 0 && spare < wanted {
			share = max(spare, 0) / wanted
		}
		ch.elapsed += c.dt * share
		switch {
		case tapered < spec.Termination*spec.Current && ch.phase == charging:
			ch.enter(charged)
		case ch.elapsed > timeout:
			ch.enter(faulted)
		}
	}

	if spare >= wanted {
		return load{current: -wanted}
	}
	return load{system.current - spec.InputLimit, system.conductance}
}

// setting returns the current that the phase asks for, and its timer's limit.
func (ch *charger) setting() (current, timeout float64) {
	switch {
	case ch.paused:
		return 0, 0
	case ch.phase == precharging:
		return ch.spec.Current * ch.spec.Precharge, ch.spec.PrechargeTimeout
	case ch.phase == charging:
		return ch.spec.Current, ch.spec.ChargeTimeout
	default:
		return 0, 0
	}
}

func (ch *charger) watchTemperature(temperature float64) {
	margin := 0.0
	if ch.paused {
		margin = ch.spec.Hysteresis
	}
	ch.paused = temperature < ch.spec.ColdLimit+margin || temperature > ch.spec.HotLimit-margin
}

// Charger returns the charger's status.
func (r *Robot) Charger() ChargerStatus {
	phase := r.charger.phase
	return ChargerStatus{
		ExternalPower: phase != unplugged,
		Charging:      phase == precharging || phase == charging,
		Charged:       phase == charged,
		Fault:         phase == faulted,
	}
}

// SetPlugged connects or removes the charger's cable. A robot starts unplugged.
func (r *Robot) SetPlugged(plugged bool) {
	r.plugged = plugged
	r.updateInput()
}

// Plugged reports whether the charger's cable is in. A dock does not count.
func (r *Robot) Plugged() bool { return r.plugged }

// updateInput powers the charger if the cable or a dock does.
func (r *Robot) updateInput() {
	switch {
	case !r.plugged && !r.docked:
		r.charger = charger{spec: r.charger.spec, broken: r.charger.broken}
	case r.charger.phase == unplugged:
		r.charger.begin(&r.cell)
	}
}

// SupplyVoltage returns what the boards run on: the charger's system rail while
// external power can feed the whole load, and otherwise the cell's terminals.
// With an empty cell it is what the charger alone can hold up, or 0. A step's
// load is that of its start, when a motor's inrush is greatest, so this is the
// lowest value within the last step.
func (r *Robot) SupplyVoltage() float64 {
	if r.charger.phase != unplugged && !r.charger.overloaded {
		return r.charger.spec.SystemVoltage
	}
	return r.cell.supply
}
