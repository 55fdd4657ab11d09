package physics

// actuatorModels lists each kind's default first. The motors' inertias give a
// bare gearmotor a time constant of about 30 ms.
var actuatorModels = []ActuatorSpec{
	{Kind: Inert, Model: "generic"},
	{
		// No straight line passes through all three published points (650 rpm and
		// 0.15 A free, 1.5 A stalled, and best efficiency), so these share the error.
		Kind: DCMotor, Model: "n20-50",
		Origin: Origin{
			Source:    "Pololu 3073, https://www.pololu.com/product/3073/specs",
			Published: []string{"rated_voltage", "no_load_speed", "no_load_current", "stall_current", "stall_torque", "ticks_per_rev"},
		},
		Motor: MotorSpec{
			RatedVoltage: 6, NoLoadSpeed: 638 * rpm, NoLoadCurrent: 0.146, StallCurrent: 1.465, StallTorque: 7.4 * kgmm,
			Inertia: 3.2e-5, Stiction: 1.2, TicksPerRev: 12 * 51.45, Tolerance: 0.05,
		},
	},
	{
		Kind: DCMotor, Model: "n20-100",
		Origin: Origin{
			Source:    "Pololu 992, micro metal gearmotor datasheet, revision 2.0",
			Published: []string{"rated_voltage", "no_load_speed", "no_load_current", "stall_current", "stall_torque", "ticks_per_rev"},
		},
		Motor: MotorSpec{
			RatedVoltage: 6, NoLoadSpeed: 130 * rpm, NoLoadCurrent: 0.02, StallCurrent: 0.36, StallTorque: 7.4 * kgmm,
			Inertia: 1.6e-4, Stiction: 1.2, TicksPerRev: 12 * 100.37, Tolerance: 0.05,
		},
	},
	{
		Kind: DCMotor, Model: "tt-48",
		Origin: Origin{
			Source:    "Adafruit 3777, https://www.adafruit.com/product/3777",
			Published: []string{"rated_voltage", "no_load_speed", "no_load_current", "stall_current", "stall_torque"},
		},
		Motor: MotorSpec{
			RatedVoltage: 6, NoLoadSpeed: 250 * rpm, NoLoadCurrent: 0.16, StallCurrent: 1.5, StallTorque: 8 * kgmm,
			Inertia: 9e-5, Stiction: 1.3, TicksPerRev: 12 * 48, Tolerance: 0.1,
		},
	},
	{
		Kind: Servo, Model: "sg90",
		Origin: Origin{
			Source:    "TowerPro SG90, https://towerpro.com.tw/product/sg90-7/; deadband and current from resellers",
			Published: []string{"rated_voltage", "speed", "stall_torque", "deadband", "moving_current", "stall_current"},
		},
		Servo: ServoSpec{
			RatedVoltage: 4.8, Speed: 60 * degree / 0.1, Travel: 180 * degree, CentrePulse: 1500e-6, PulseSpan: 2000e-6,
			StallTorque: 18 * kgmm, Deadband: 5e-6, MovingCurrent: 0.17, StallCurrent: 0.65, IdleCurrent: 0.01, CentreTolerance: 30e-6,
		},
	},
	{
		Kind: Servo, Model: "mg90s",
		Origin: Origin{
			Source:    "TowerPro MG90S, https://towerpro.com.tw/product/mg90s-3/",
			Published: []string{"rated_voltage", "speed", "stall_torque", "deadband"},
		},
		Servo: ServoSpec{
			RatedVoltage: 4.8, Speed: 60 * degree / 0.1, Travel: 180 * degree, CentrePulse: 1500e-6, PulseSpan: 2000e-6,
			StallTorque: 18 * kgmm, Deadband: 1e-6, MovingCurrent: 0.2, StallCurrent: 0.7, IdleCurrent: 0.01, CentreTolerance: 30e-6,
		},
	},
	{
		// Half steps. The torque line passes through the seller's 34.3 mN·m at 120 Hz.
		Kind: Stepper, Model: "28byj-48",
		Origin: Origin{
			Source:    "28BYJ-48 (5 V), sellers' datasheets and https://www.studiopieters.nl/stepper-motor/",
			Published: []string{"steps_per_rev", "torque", "friction", "coil_current", "coil_resistance"},
		},
		Stepper: StepperSpec{
			StepsPerRev: 64 * 63.68395, Torque: 0.0385, MaxRate: 1100, Friction: 6 * kgmm, Inertia: 1e-4,
			CoilCurrent: 0.1, CoilResistance: 50,
		},
	},
	{
		// Full steps.
		Kind: Stepper, Model: "nema17",
		Origin: Origin{
			Source:    "42BYG228, http://www.mosaic-industries.com/embedded-systems/microcontroller-projects/stepper-motors/specifications",
			Published: []string{"steps_per_rev", "torque", "friction", "inertia", "coil_current", "coil_resistance"},
		},
		Stepper: StepperSpec{
			StepsPerRev: 200, Torque: 20 * kgmm, MaxRate: 2000, Friction: 2.2 * kgmm, Inertia: 2.2e-6,
			CoilCurrent: 0.4, CoilResistance: 30, Hold: 0.25,
		},
	},
}
