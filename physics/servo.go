package physics

import "math"

// servo turns towards its target at a speed that follows the supply.
type servo struct {
	spec         *ServoSpec
	speed, angle float64
	target       float64
	moving       bool
	stalled      bool
	connected    bool

	centre       float64 // this unit's pulse width for an angle of zero
	gain         float64 // rad per s of pulse width
	speedPerVolt float64
	perVolt      float64 // one over the rated voltage
}

func newServo(spec *ServoSpec, tolerance chance) *servo {
	return &servo{
		spec:      spec,
		centre:    spec.CentrePulse + tolerance.within(spec.CentreTolerance),
		gain:      spec.Travel / spec.PulseSpan,
		perVolt:   1 / spec.RatedVoltage,
		connected: true,
	}
}

func (s *servo) command(pulse float64, fault *ActuatorFault) {
	s.stalled, s.connected = fault.Stalled, !fault.Disconnected
	s.speedPerVolt = s.spec.Speed * s.perVolt * (1 - fault.Weakness)
	if pulse <= 0 || !s.connected {
		s.moving = false
		return
	}
	end := s.spec.Travel / 2
	s.target = clamp((pulse-s.centre)*s.gain, -end, end)
	if fault.Reversed {
		s.target = -s.target
	}
	s.moving = s.moving || math.Abs(s.target-s.angle) > s.spec.Deadband*s.gain
}

// conductance is the current drawn per volt of supply.
func (s *servo) conductance() float64 {
	switch {
	case !s.connected:
		return 0
	case !s.moving:
		return s.spec.IdleCurrent * s.perVolt
	case s.stalled:
		return s.spec.StallCurrent * s.perVolt
	default:
		return s.spec.MovingCurrent * s.perVolt
	}
}

func (s *servo) step(supply, dt float64) {
	s.speed = 0
	if !s.moving || s.stalled {
		return
	}
	remaining, speed := s.target-s.angle, s.speedPerVolt*supply
	if math.Abs(remaining) <= speed*dt {
		s.angle, s.moving = s.target, false
		return
	}
	s.speed = math.Copysign(speed, remaining)
	s.angle += s.speed * dt
}
