package physics

// The rigs run one ideal part as a laboratory would, through the code that a
// robot uses, so that it can be held to datasheets and measurements.

// MotorRig is a DC motor on a supply that holds any voltage.
type MotorRig struct {
	shaft shaft
	motor motor
	dt    float64
}

// NewMotorRig returns a motor at rest, that is integrated in steps of dt seconds.
func NewMotorRig(spec *MotorSpec, dt float64) *MotorRig {
	rig := &MotorRig{dt: dt}
	rig.motor = rig.shaft.mountMotor(spec, chance{}, dt)
	rig.shaft.addMotor(&rig.motor, 1, 1, dt)
	return rig
}

// Run drives the motor against a brake's torque for some seconds.
func (rig *MotorRig) Run(voltage, torque, seconds float64) ActuatorState {
	s := &rig.shaft
	s.brake = torque * rig.dt
	for range int(seconds / rig.dt) {
		s.spin(voltage, rig.dt)
	}
	return ActuatorState{s.speed, s.angle, rig.motor.current(voltage, s.speed)}
}

// CellRig is a cell on a tester that forces any current.
type CellRig struct {
	cell  cell
	steps int
}

// NewCellRig returns a rested cell at its spec's charge and at a temperature in
// K, that is integrated in steps of dt seconds.
func NewCellRig(spec *CellSpec, temperature, dt float64) *CellRig {
	rig := &CellRig{cell: newCell(spec, spec.Ambient)}
	rig.cell.Temperature = temperature
	rig.cell.setStep(dt)
	rig.cell.rest(spec.SoC)
	return rig
}

// Step draws a current, or charges with a negative one, for one step.
func (rig *CellRig) Step(current float64) CellState {
	rig.cell.step(load{current: current})
	rig.steps++
	if rig.steps%refreshSteps == 0 {
		rig.cell.refresh()
	}
	return rig.cell.CellState
}
