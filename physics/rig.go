package physics

// The rigs run one ideal part as a laboratory would, through the code that a
// robot uses, so that it can be compared with datasheets and measurements.

// Rig puts a motor at rest on a supply that holds any voltage. Each call of run
// drives it against a brake's torque for some seconds, in steps of dt seconds.
func (s *MotorSpec) Rig(dt float64) (run func(voltage, torque, seconds float64) ActuatorState) {
	var output shaft
	m := output.mountMotor(s, randomSource{}, dt)
	output.addMotor(&m, 1, 1, dt)
	return func(voltage, torque, seconds float64) ActuatorState {
		output.brake = torque * dt
		for range int(seconds / dt) {
			output.spin(voltage, dt)
		}
		return ActuatorState{output.speed, output.angle, m.current(voltage, output.speed)}
	}
}

// Rig puts a rested cell, at the spec's charge and a temperature in K, on a
// tester. Each call of step draws a current from it for dt seconds, or charges
// it with a negative one.
func (s *CellSpec) Rig(temperature, dt float64) (step func(current float64) CellState) {
	c, steps := newCell(s, s.Ambient), 0
	c.Temperature = temperature
	c.setStep(dt)
	c.rest(s.SoC)
	return func(current float64) CellState {
		c.step(load{current: current})
		steps++
		if steps%refreshSteps == 0 {
			c.refresh()
		}
		return c.CellState
	}
}
