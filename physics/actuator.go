package physics

import "math"

// actuator is one entry of Spec.Actuators. An inert one has neither a shaft nor a servo.
type actuator struct {
	spec        *ActuatorSpec
	shaft       *shaft
	servo       *servo
	motor       motor
	command     float64
	ticksPerRad float64
}

// ActuatorState is the truth about an actuator's output shaft.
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
	switch a.spec.Kind {
	case DCMotor:
		r.commandShaft(a, clamp(value, -1, 1))
	case Stepper:
		r.commandShaft(a, value)
	case Servo:
		a.servo.command(value)
	}
}

func (r *Robot) commandShaft(changed *actuator, value float64) {
	if value != changed.command {
		changed.command = value
		r.sumDemand(changed.shaft)
	}
}

// sumDemand gathers the commands of a shaft's actuators, so that a step need not.
func (r *Robot) sumDemand(s *shaft) {
	s.demand = demand{}
	for i := range r.actuators {
		switch a := &r.actuators[i]; {
		case a.shaft != s:
		case a.spec.Kind == DCMotor:
			s.addMotor(&a.motor, a.command, r.dt)
		default:
			s.addStepper(&a.spec.Stepper, a.command, r.dt)
		}
	}
}

// Ticks returns a DC motor's encoder count since the start, or the steps that a
// stepper has really made. It is 0 for other actuators.
func (r *Robot) Ticks(actuator int) int64 {
	a := &r.actuators[actuator]
	if a.shaft == nil {
		return 0
	}
	return int64(math.RoundToEven(a.shaft.angle * a.ticksPerRad))
}

// Actuator returns the true state of an actuator.
func (r *Robot) Actuator(actuator int) ActuatorState {
	a, supply := &r.actuators[actuator], r.cell.supply
	switch a.spec.Kind {
	case DCMotor:
		return ActuatorState{a.shaft.speed, a.shaft.angle, a.motor.current(a.command*supply, a.shaft.speed)}
	case Stepper:
		return ActuatorState{a.shaft.speed, a.shaft.angle, driverCurrent(a.spec.Stepper.power(a.command), supply)}
	case Servo:
		return ActuatorState{a.servo.speed, a.servo.angle, a.servo.conductance() * supply}
	default:
		return ActuatorState{}
	}
}
