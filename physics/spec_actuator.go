package physics

// ActuatorKind selects an actuator's model.
type ActuatorKind uint8

// The kinds of actuator. An Inert one keeps its index and does nothing.
const (
	Inert ActuatorKind = iota
	DCMotor
	Servo
	Stepper
)

// Wheel is the side of the chassis that a DC motor or a stepper drives. Those
// that share a side turn together.
type Wheel uint8

// The sides of the chassis.
const (
	NoWheel Wheel = iota
	LeftWheel
	RightWheel
)

// ActuatorSpec describes one actuator. Of Motor, Servo and Stepper, only the
// one that Kind selects is used.
type ActuatorSpec struct {
	Name     string // unique among the actuators; names the part's random stream
	Kind     ActuatorKind
	Wheel    Wheel
	Model    string
	Origin   Origin
	Reversed bool // wired, or for a servo mounted, the wrong way round
	Load     float64
	Motor    MotorSpec
	Servo    ServoSpec
	Stepper  StepperSpec
}

// Params lists the adjustable figures of the actuator's kind.
func (s *ActuatorSpec) Params() []Param {
	load := Param{"load", "N*m", 0, 100, &s.Load, "torque that resists the output's motion, either way"}
	switch s.Kind {
	case DCMotor:
		return append(s.Motor.params(), load)
	case Servo:
		return append(s.Servo.params(), load)
	case Stepper:
		return append(s.Stepper.params(), load)
	default:
		return nil
	}
}

// MotorSpec is a brushed gearmotor as its datasheet gives it, at the output shaft.
type MotorSpec struct {
	RatedVoltage  float64
	NoLoadSpeed   float64
	NoLoadCurrent float64
	StallCurrent  float64
	StallTorque   float64
	Inertia       float64
	Stiction      float64
	Deadband      float64
	TicksPerRev   float64
	Tolerance     float64
}

func (s *MotorSpec) params() []Param {
	return []Param{
		{"rated_voltage", "V", 1, 48, &s.RatedVoltage, "voltage at which the no-load and stall figures hold"},
		{"no_load_speed", "rad/s", 0.1, 5000, &s.NoLoadSpeed, "speed of the free output shaft"},
		{"no_load_current", "A", 0, 10, &s.NoLoadCurrent, "current with the shaft free; at most 90% of stall_current counts"},
		{"stall_current", "A", 0.01, 100, &s.StallCurrent, "current with the shaft held"},
		{"stall_torque", "N*m", 1e-4, 100, &s.StallTorque, "torque with the shaft held"},
		{"inertia", "kg*m^2", 1e-9, 1, &s.Inertia, "inertia of the rotor and gears, seen at the output"},
		{"stiction", "", 1, 5, &s.Stiction, "friction at rest over friction in motion"},
		{"deadband", "%", 0, 1, &s.Deadband, "duty below which the driver delivers nothing"},
		{"ticks_per_rev", "", 1, 1e6, &s.TicksPerRev, "true encoder counts in one turn of the output"},
		{"tolerance", "%", 0, 0.5, &s.Tolerance, "greatest difference of one unit's speed, resistance and friction"},
	}
}

// ServoSpec is a hobby servo.
type ServoSpec struct {
	RatedVoltage    float64
	Speed           float64
	StallTorque     float64
	Travel          float64
	CentrePulse     float64
	PulseSpan       float64
	Deadband        float64
	MovingCurrent   float64
	StallCurrent    float64
	IdleCurrent     float64
	CentreTolerance float64
}

func (s *ServoSpec) params() []Param {
	return []Param{
		{"rated_voltage", "V", 1, 48, &s.RatedVoltage, "voltage at which the speed, torque and currents hold"},
		{"speed", "rad/s", 0.01, 100, &s.Speed, "speed of the unloaded horn"},
		{"stall_torque", "N*m", 1e-4, 100, &s.StallTorque, "load that stops the horn"},
		{"travel", "rad", 0.1, 10 * turn, &s.Travel, "angle from one end to the other"},
		{"centre_pulse", "s", 1e-4, 5e-3, &s.CentrePulse, "pulse width for the middle of the travel"},
		{"pulse_span", "s", 1e-4, 5e-3, &s.PulseSpan, "change of pulse width over the whole travel"},
		{"deadband", "s", 0, 1e-3, &s.Deadband, "change of pulse width that a resting servo ignores"},
		{"moving_current", "A", 0, 10, &s.MovingCurrent, "current while the unloaded horn moves"},
		{"stall_current", "A", 0, 20, &s.StallCurrent, "current while the horn is held back"},
		{"idle_current", "A", 0, 1, &s.IdleCurrent, "current at rest"},
		{"centre_tolerance", "s", 0, 5e-4, &s.CentreTolerance, "greatest error of one unit's centre_pulse"},
	}
}

// StepperSpec is a two-phase stepper, at the output shaft, behind a driver that
// keeps its coils at their rated current.
type StepperSpec struct {
	StepsPerRev    float64
	Torque         float64
	MaxRate        float64
	Friction       float64
	Inertia        float64
	CoilCurrent    float64
	CoilResistance float64
	Hold           float64
}

func (s *StepperSpec) params() []Param {
	return []Param{
		{"steps_per_rev", "", 4, 1e6, &s.StepsPerRev, "steps in one turn of the output"},
		{"torque", "N*m", 1e-4, 100, &s.Torque, "torque available at the lowest rates"},
		{"max_rate", "Hz", 1, 1e5, &s.MaxRate, "step rate at which the torque has fallen to nothing"},
		{"friction", "N*m", 1e-6, 10, &s.Friction, "torque that turns the unpowered shaft"},
		{"inertia", "kg*m^2", 1e-9, 1, &s.Inertia, "inertia of the rotor and gears, seen at the output"},
		{"coil_current", "A", 0, 10, &s.CoilCurrent, "current in each of two coils"},
		{"coil_resistance", "ohm", 0.1, 1000, &s.CoilResistance, "resistance of one coil"},
		{"hold", "%", 0, 1, &s.Hold, "share of the coil current that stays on at a rate of zero"},
	}
}
