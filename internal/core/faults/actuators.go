package faults

import "github.com/isaac-tools/isaac-sim/physics"

// actuatorKinds are the faults of an actuator.
var actuatorKinds = []*Kind{kindOf[stall](), kindOf[weak](), kindOf[reversed](), kindOf[disconnected](), kindOf[slip](), kindOf[lostTicks]()}

type stall struct{}

func (*stall) define() Kind {
	return Kind{Name: "stall", On: Actuator, finish: finishActuator, Doc: "The shaft is held still, and stall current flows."}
}

func (*stall) changeActuator(a *physics.ActuatorFault) { a.Stalled = true }

type weak struct{ by float64 }

func (f *weak) define() Kind {
	return Kind{Name: "weak", On: Actuator, finish: finishActuator, Doc: "Torque is lost; for a servo, speed.", Params: loss(&f.by, "the share lost")}
}

func (f *weak) changeActuator(a *physics.ActuatorFault) { a.Weakness = bothLosses(a.Weakness, f.by) }

type reversed struct{}

func (*reversed) define() Kind {
	return Kind{Name: "reversed", On: Actuator, finish: finishActuator, Doc: "The wires are swapped."}
}

func (*reversed) changeActuator(a *physics.ActuatorFault) { a.Reversed = !a.Reversed }

type disconnected struct{}

func (*disconnected) define() Kind {
	return Kind{Name: "disconnected", On: Actuator, finish: finishActuator, Doc: "A wire is off: no current, and no torque."}
}

func (*disconnected) changeActuator(a *physics.ActuatorFault) { a.Disconnected = true }

type slip struct{ by float64 }

func (f *slip) define() Kind {
	return Kind{
		Name: "slip", On: Actuator, Doc: "A wheel slips, so its encoder claims too much.", Params: loss(&f.by, "the share of its turning that is wasted"),
		finish: func(r *reader) {
			if checkActuator(r) && r.Body.Physics.Actuators[r.Index].Wheel == physics.NoWheel {
				r.on.Errorf("%s drives no wheel, so it cannot slip", r.On)
			}
		},
	}
}

func (f *slip) changeActuator(a *physics.ActuatorFault) { a.Slip = bothLosses(a.Slip, f.by) }

type lostTicks struct{ by float64 }

func (f *lostTicks) define() Kind {
	return Kind{
		Name: "lost_ticks", On: Actuator, Doc: "The encoder misses ticks, for good.", Params: loss(&f.by, "the share missed"),
		finish: func(r *reader) {
			if checkActuator(r) && !r.Body.Actuators[r.Index].Encoder {
				r.on.Errorf("%s has no encoder, so it cannot lose ticks", r.On)
			}
		},
	}
}

func (f *lostTicks) changeActuator(a *physics.ActuatorFault) {
	a.TickLoss = bothLosses(a.TickLoss, f.by)
}

func loss(field *float64, doc string) []Param {
	return []Param{{Name: "by", field: field, Unit: "%", Max: 1, Default: "50%", Doc: doc}}
}

// bothLosses combines two independent shares that are lost.
func bothLosses(a, b float64) float64 { return 1 - (1-a)*(1-b) }

// checkActuator refuses an actuator that is not simulated.
func checkActuator(r *reader) bool {
	return r.Body.Physics.Actuators[r.Index].Kind != physics.Inert ||
		r.refuse("%s is of a kind that is not simulated, so a fault on it would do nothing", r.On)
}

func finishActuator(r *reader) { checkActuator(r) }
