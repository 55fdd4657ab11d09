package physics

import "math"

// servo turns towards its target at a speed that follows the supply.
type servo struct {
	spec         *ServoSpec
	speed, angle float64
	target       float64
	moving       bool

	centre            float64 // this unit's pulse width for an angle of zero
	gain              float64 // rad per s of pulse width
	speedPerVolt      float64
	movingConductance float64
	idleConductance   float64
}

func newServo(spec *ServoSpec, tolerance chance) *servo {
	return &servo{
		spec:              spec,
		centre:            spec.CentrePulse + tolerance.within(spec.CentreTolerance),
		gain:              spec.Travel / spec.PulseSpan,
		speedPerVolt:      spec.Speed / spec.RatedVoltage,
		movingConductance: spec.MovingCurrent / spec.RatedVoltage,
		idleConductance:   spec.IdleCurrent / spec.RatedVoltage,
	}
}

func (s *servo) command(pulse float64) {
	if pulse <= 0 {
		s.moving = false
		return
	}
	end := s.spec.Travel / 2
	s.target = clamp((pulse-s.centre)*s.gain, -end, end)
	s.moving = s.moving || math.Abs(s.target-s.angle) > s.spec.Deadband*s.gain
}

// conductance is the current drawn per volt of supply.
func (s *servo) conductance() float64 {
	if s.moving {
		return s.movingConductance
	}
	return s.idleConductance
}

func (s *servo) step(supply, dt float64) {
	s.speed = 0
	if !s.moving {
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
