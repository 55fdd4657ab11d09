package physics

import "math"

// actuator is one entry of Spec.Actuators. An inert one has neither a shaft nor a servo.
type actuator struct {
	spec        *ActuatorSpec
	shaft       *shaft
	servo       *servo
	motor       motor
	command     float64
	tally       *stepTally // of a stepper
	fault       ActuatorFault
	ticksPerRad float64
	countOffset float64 // rad that keep the count steady when the tick loss changes
}

// ActuatorState is the true state of an actuator's output shaft.
type ActuatorState struct {
	Speed   float64 // rad/s
	Angle   float64 // rad since the start; for a servo, from the middle of its travel
	Current float64 // A: in a DC motor's winding, signed as its torque; otherwise from the cell
}

// Command sets what an actuator does until further notice: a duty from -1 to 1
// for a DC motor, a pulse width in s for a servo (0 is limp), and steps per
// second for a stepper. Positive drives the robot forward on both sides. A
// value out of range is clamped, and NaN counts as 0.
func (r *Robot) Command(actuator int, value float64) {
	a := &r.actuators[actuator]
	if math.IsNaN(value) {
		value = 0
	}
	if value != a.command {
		r.tallySteps(a)
		a.command = value
		r.apply(a)
	}
}

// apply passes on a change of an actuator's command or fault.
func (r *Robot) apply(a *actuator) {
	switch {
	case a.servo != nil:
		a.servo.follow(a)
	case a.shaft != nil:
		r.sumDemand(a.shaft)
	}
}

// polarity is -1 for an actuator that runs backwards. Two reversals cancel.
func (a *actuator) polarity() float64 {
	if a.spec.Reversed != a.fault.Reversed {
		return -1
	}
	return 1
}

// delivered is the duty or step rate that gets through the driver and the wiring.
func (a *actuator) delivered() float64 {
	const fastestSteps = 1e6 // Hz: beyond any max_rate
	switch {
	case a.spec.Kind == Stepper:
		return clamp(a.command, -fastestSteps, fastestSteps) * a.polarity()
	case math.Abs(a.command) < a.spec.Motor.Deadband:
		return 0
	default:
		return clamp(a.command, -1, 1) * a.polarity()
	}
}

// sumDemand gathers the commands and faults of a shaft's actuators, so that a
// step need not.
func (r *Robot) sumDemand(s *shaft) {
	s.demand = demand{}
	for i := range r.actuators {
		a := &r.actuators[i]
		if a.shaft != s {
			continue
		}
		s.locked = s.locked || a.fault.Stalled
		s.brake += a.spec.Load * r.dt
		s.slip = max(s.slip, a.fault.Slip)
		switch strength := 1 - a.fault.Weakness; {
		case a.fault.Disconnected:
		case a.spec.Kind == DCMotor:
			s.addMotor(&a.motor, a.delivered(), strength, r.dt)
		default:
			s.addStepper(&a.spec.Stepper, a.delivered(), strength, r.dt)
		}
	}
}

func (a *actuator) angle() float64 {
	switch {
	case a.shaft != nil:
		return a.shaft.angle
	case a.servo != nil:
		return a.servo.angle
	default:
		return 0
	}
}

// countedAngle returns the angle, minus what its encoders have missed.
func (a *actuator) countedAngle() float64 {
	return a.angle()*(1-a.fault.TickLoss) + a.countOffset
}

// Ticks returns a DC motor's encoder count since the start, or the steps that a
// stepper has really made. It is 0 for other actuators.
func (r *Robot) Ticks(actuator int) int64 {
	a := &r.actuators[actuator]
	return int64(math.RoundToEven(a.countedAngle() * a.ticksPerRad))
}

// Actuator returns the true state of an actuator.
func (r *Robot) Actuator(actuator int) ActuatorState {
	a, supply := &r.actuators[actuator], r.cell.supply
	var state ActuatorState
	switch a.spec.Kind {
	case DCMotor:
		state = ActuatorState{a.shaft.speed, a.shaft.angle, a.motor.current(a.delivered()*supply, a.shaft.speed)}
	case Stepper:
		state = ActuatorState{a.shaft.speed, a.shaft.angle, driverCurrent(a.spec.Stepper.power(a.command), supply)}
	case Servo:
		state = ActuatorState{a.servo.speed, a.servo.angle, a.servo.conductance(supply) * supply}
	}
	if a.fault.Disconnected {
		state.Current = 0
	}
	return state
}
