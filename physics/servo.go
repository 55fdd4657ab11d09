package physics

import "math"

// servo turns towards its target at a speed that follows the supply and the load.
type servo struct {
	spec         *ServoSpec
	speed, angle float64
	target       float64
	moving       bool

	centre       float64 // this unit's pulse width for an angle of zero
	gain         float64 // rad per s of pulse width
	perVolt      float64 // one over the rated voltage
	speedPerVolt float64
	stallVoltage float64 // the supply that just fails to move the load
	disconnected bool
}

func newServo(spec *ServoSpec, tolerance randomSource) *servo {
	return &servo{
		spec:    spec,
		centre:  spec.CentrePulse + tolerance.within(spec.CentreTolerance),
		gain:    spec.Travel / spec.PulseSpan,
		perVolt: 1 / spec.RatedVoltage,
	}
}

// follow applies its actuator's command, load and fault to the servo.
func (s *servo) follow(a *actuator) {
	s.disconnected = a.fault.Disconnected
	s.speedPerVolt = s.spec.Speed * s.perVolt * (1 - a.fault.Weakness)
	s.stallVoltage = a.spec.Load / s.spec.StallTorque * s.spec.RatedVoltage
	if a.fault.Stalled {
		s.stallVoltage = math.Inf(1)
	}
	if a.command <= 0 || s.disconnected {
		s.moving = false
		return
	}
	end := s.spec.Travel / 2
	s.target = clamp((a.command-s.centre)*s.gain, -end, end) * a.polarity()
	s.moving = s.moving || math.Abs(s.target-s.angle) > s.spec.Deadband*s.gain
}

// conductance is the current drawn per volt of supply.
func (s *servo) conductance(supply float64) float64 {
	spec := s.spec
	switch {
	case s.disconnected:
		return 0
	case !s.moving:
		return spec.IdleCurrent * s.perVolt
	case supply <= s.stallVoltage:
		return spec.StallCurrent * s.perVolt
	default:
		return (spec.MovingCurrent + (spec.StallCurrent-spec.MovingCurrent)*s.stallVoltage/supply) * s.perVolt
	}
}

func (s *servo) step(supply, dt float64) {
	s.speed = 0
	if !s.moving || supply <= s.stallVoltage {
		return
	}
	remaining, speed := s.target-s.angle, s.speedPerVolt*(supply-s.stallVoltage)
	if math.Abs(remaining) <= speed*dt {
		s.angle, s.moving = s.target, false
		return
	}
	s.speed = math.Copysign(speed, remaining)
	s.angle += s.speed * dt
}

// ServoCentre returns the pulse width, in s, that truly centres a servo. It is 0
// for other actuators.
func (r *Robot) ServoCentre(actuator int) float64 {
	if s := r.actuators[actuator].servo; s != nil {
		return s.centre
	}
	return 0
}
