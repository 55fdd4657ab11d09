package physics

// motor is one unit of a brushed gearmotor, as a linear model at its output.
// Its driver averages the PWM and brakes at a duty of zero.
type motor struct {
	conductance float64 // of the winding
	ke          float64 // V·s/rad
	kt          float64 // N·m/A; less than ke, by the gears' losses
}

// mountMotor makes one motor, with random manufacturing errors, and adds its
// inertia and losses to the shaft.
func (s *shaft) mountMotor(spec *MotorSpec, tolerance randomSource, dt float64) motor {
	noLoadCurrent := min(spec.NoLoadCurrent, 0.9*spec.StallCurrent)
	usefulCurrent := spec.StallCurrent - noLoadCurrent
	conductance := spec.StallCurrent / spec.RatedVoltage
	magnet := 1 + tolerance.within(spec.Tolerance)
	m := motor{
		conductance: conductance * (1 + tolerance.within(spec.Tolerance)),
		ke:          magnet * usefulCurrent / conductance / spec.NoLoadSpeed,
		kt:          magnet * spec.StallTorque / usefulCurrent,
	}
	friction := m.kt * noLoadCurrent * (1 + tolerance.within(spec.Tolerance)) * dt

	s.inertia += spec.Inertia
	s.friction += friction
	s.stiction += friction * spec.Stiction
	return m
}

// addMotor adds a motor's duty. The supply carries the winding's current for
// that share of the time. strength is the share of its torque that it still has.
func (d *demand) addMotor(m *motor, duty, strength, dt float64) {
	perVolt := duty * m.conductance
	impulsePerAmp := m.kt * strength * dt
	d.drive += perVolt * impulsePerAmp
	d.damping += m.ke * m.conductance * impulsePerAmp
	d.conductance += perVolt * duty
	d.generation += perVolt * m.ke
}

func (m *motor) current(voltage, speed float64) float64 {
	return (voltage - m.ke*speed) * m.conductance
}

// Deadband returns the least duty, from 0 to 1, that starts a healthy DC motor's
// shaft from rest on the present supply, with any others on that shaft at the
// same duty. It is 0 for other actuators.
func (r *Robot) Deadband(actuator int) float64 {
	a := &r.actuators[actuator]
	if a.spec.Kind != DCMotor {
		return 0
	}
	var full demand
	for i := range r.actuators {
		if other := &r.actuators[i]; other.shaft == a.shaft {
			full.addMotor(&other.motor, 1, 1, r.dt)
		}
	}
	held, push := a.shaft.stiction+a.shaft.floorDrag+a.shaft.brake, full.drive*r.cell.supply
	if held >= push {
		return 1
	}
	return max(held/push, a.spec.Motor.Deadband)
}
