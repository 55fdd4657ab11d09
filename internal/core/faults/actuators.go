package faults

import "github.com/isaac-tools/isaac-sim/physics"

// actuatorKinds are the faults of an actuator.
var actuatorKinds = []*Kind{
	{Name: "stall", On: Actuator, checkTarget: checkActuator, Doc: "The shaft is held still, and stall current flows.", define: func(e *Effect) {
		e.changeActuator = func(a *physics.ActuatorFault) { a.Stalled = true }
	}},
	{Name: "weak", On: Actuator, checkTarget: checkActuator, Doc: "Torque is lost; for a servo, speed.", define: func(e *Effect) {
		by := lossParam(e, "the share lost")
		e.changeActuator = func(a *physics.ActuatorFault) { a.Weakness = bothLosses(a.Weakness, *by) }
	}},
	{Name: "reversed", On: Actuator, checkTarget: checkActuator, Doc: "The wires are swapped.", define: func(e *Effect) {
		e.changeActuator = func(a *physics.ActuatorFault) { a.Reversed = !a.Reversed }
	}},
	{Name: "disconnected", On: Actuator, checkTarget: checkActuator, Doc: "A wire is off: no current, and no torque.", define: func(e *Effect) {
		e.changeActuator = func(a *physics.ActuatorFault) { a.Disconnected = true }
	}},
	{Name: "slip", On: Actuator, checkTarget: checkWheel, Doc: "A wheel slips, so its encoder claims too much.", define: func(e *Effect) {
		by := lossParam(e, "the share of its turning that is wasted")
		e.changeActuator = func(a *physics.ActuatorFault) { a.Slip = bothLosses(a.Slip, *by) }
	}},
	{Name: "lost_ticks", On: Actuator, checkTarget: checkEncoder, Doc: "The encoder misses ticks, for good.", define: func(e *Effect) {
		by := lossParam(e, "the share missed")
		e.changeActuator = func(a *physics.ActuatorFault) { a.TickLoss = bothLosses(a.TickLoss, *by) }
	}},
}

func lossParam(e *Effect, doc string) *float64 {
	return param[float64](e, Param{Name: "by", Unit: "%", Max: 1, Default: "50%", Doc: doc})
}

// bothLosses combines two independent shares that are lost.
func bothLosses(a, b float64) float64 { return 1 - (1-a)*(1-b) }

// checkActuator refuses an actuator that is not simulated.
func checkActuator(r *reader) bool {
	return r.Body.Physics.Actuators[r.Index].Kind != physics.Inert ||
		r.refuse("%s is of a kind that is not simulated, so a fault on it would do nothing", r.On)
}

func checkWheel(r *reader) bool {
	return checkActuator(r) && (r.Body.Physics.Actuators[r.Index].Wheel != physics.NoWheel ||
		r.refuse("%s drives no wheel, so it cannot slip", r.On))
}

func checkEncoder(r *reader) bool {
	return checkActuator(r) && (r.Body.Actuators[r.Index].Encoder || r.refuse("%s has no encoder, so it cannot lose ticks", r.On))
}
