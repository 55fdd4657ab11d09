package physics

import "math"

// shaft is all that turns together: one side's wheels with their motors, or a
// motor on its own. It works in impulses (torque times the step) and is
// integrated implicitly, so it is stable however stiff it is.
type shaft struct {
	speed, angle float64

	inertia   float64
	friction  float64 // impulse, in motion
	stiction  float64 // impulse, at rest
	floorDrag float64 // impulse of rolling resistance

	demand
}

// demand is what the commands and faults ask of a shaft, summed over its actuators.
type demand struct {
	drive       float64 // impulse per volt of supply
	damping     float64 // impulse of back-EMF per rad/s
	conductance float64 // current drawn per volt of supply
	generation  float64 // current returned per rad/s
	pull        float64 // greatest impulse with which steppers keep fieldSpeed
	fieldSpeed  float64
	power       float64 // in the steppers' coils
	brake       float64 // impulse of the loads
	slip        float64 // share of a wheel's rotation that is wasted
	locked      bool
}

// resistance is what opposes a change of speed within one step.
func (s *shaft) resistance() float64 {
	return s.inertia + s.damping
}

// momentum is what the shaft would have after a step with nothing against it.
func (s *shaft) momentum(supply float64) float64 {
	return s.inertia*s.speed + s.drive*supply
}

// settle returns the speed at the end of a step. The momentum includes all
// outside impulses, and mobility is one over the resistance of the shaft and
// of whatever it carries. Steppers pull only while there is a supply.
func (s *shaft) settle(momentum, mobility, supply float64) float64 {
	if s.locked {
		return 0
	}
	drag := s.floorDrag + s.brake
	running := s.friction + drag
	friction := running
	if s.speed == 0 {
		friction = s.stiction + drag
	}
	if s.pull > 0 && supply > 0 {
		needed := s.fieldSpeed/mobility - momentum
		if s.fieldSpeed != 0 {
			needed += math.Copysign(friction, s.fieldSpeed)
		}
		if math.Abs(needed) <= s.pull {
			return s.fieldSpeed
		}
		momentum += math.Copysign(s.pull, needed) // the rotor falls behind the field
	}
	switch {
	case momentum > friction:
		return (momentum - running) * mobility
	case momentum < -friction:
		return (momentum + running) * mobility
	default:
		return 0
	}
}

// spin steps a shaft that drives no wheel.
func (s *shaft) spin(supply, dt float64) {
	s.advance(s.settle(s.momentum(supply), 1/s.resistance(), supply), dt)
}

// advance ends a step at the given speed.
func (s *shaft) advance(speed, dt float64) {
	s.speed = speed
	s.angle += speed * dt
}

// addLoad adds what the shaft's actuators draw, given the last step's supply.
func (s *shaft) addLoad(total load, supply float64) load {
	if s.power > 0 {
		total.current += driverCurrent(s.power, supply)
	}
	return load{total.current - s.generation*s.speed, total.conductance + s.conductance}
}
