package physics

import "testing"

// faulty drives for 2 s with the same fault on both wheels.
func faulty(spec *Spec, command float64, fault ActuatorFault) *Robot {
	r := inOpen(spec)
	drive(r, command, command)
	r.SetActuatorFault(leftMotor, fault)
	r.SetActuatorFault(rightMotor, fault)
	run(r, 2)
	return r
}

func onSteppers() *Spec {
	spec := idealIsaac()
	spec.Actuators[leftMotor] = actuatorPart(Stepper, "28byj-48", "left", LeftWheel)
	spec.Actuators[rightMotor] = actuatorPart(Stepper, "28byj-48", "right", RightWheel)
	return spec
}

func TestWheelFaultsPartTheEncodersFromTheTruth(t *testing.T) {
	for command, spec := range map[float64]*Spec{0.6: idealIsaac(), 600: onSteppers()} {
		healthy := faulty(spec, command, ActuatorFault{})
		for _, tc := range []struct {
			fault           ActuatorFault
			distance, ticks float64 // as shares of a healthy robot's
		}{
			{ActuatorFault{Stalled: true}, 0, 0},
			{ActuatorFault{Reversed: true}, -1, -1},
			{ActuatorFault{Disconnected: true}, 0, 0},
			{ActuatorFault{Weakness: 1}, 0, 0},
			{ActuatorFault{Slip: 0.5}, 0.5, 1},
			{ActuatorFault{Slip: 7}, 0, 1},
			{ActuatorFault{TickLoss: 0.25}, 1, 0.75},
		} {
			r := faulty(spec, command, tc.fault)
			near(t, "distance", r.Pose().X/healthy.Pose().X, tc.distance, 0.06)
			near(t, "ticks", float64(r.Ticks(leftMotor))/float64(healthy.Ticks(leftMotor)), tc.ticks, 0.08)
			if t.Failed() {
				t.Fatalf("with %+v on a %s", tc.fault, spec.Actuators[leftMotor].Model)
			}
		}
	}
}

func TestMotorFaultsShowInTheCurrent(t *testing.T) {
	r := faulty(idealIsaac(), 1, ActuatorFault{Stalled: true})
	nearShare(t, "stall current", r.Actuator(leftMotor).Current, r.Cell().Voltage*r.actuators[leftMotor].motor.conductance, 1e-6)
	r = faulty(idealIsaac(), 1, ActuatorFault{Disconnected: true})
	near(t, "current of an open circuit", r.Cell().Current, defaultIdleCurrent+r.Actuator(neck).Current, 1e-9)
	healthy, weak := faulty(idealIsaac(), 1, ActuatorFault{}), faulty(idealIsaac(), 1, ActuatorFault{Weakness: 0.5})
	nearShare(t, "current of a weak motor", weak.Actuator(leftMotor).Current, 2*healthy.Actuator(leftMotor).Current, 0.1)
}

func TestLostTicksStayLost(t *testing.T) {
	r := faulty(idealIsaac(), 1, ActuatorFault{TickLoss: 0.5})
	before := r.Ticks(leftMotor)
	r.SetActuatorFault(leftMotor, ActuatorFault{})
	near(t, "ticks as the fault clears", float64(r.Ticks(leftMotor)), float64(before), 0)
	run(r, 1)
	near(t, "ticks missed", r.Actuator(leftMotor).Angle/turn*617.4-float64(r.Ticks(leftMotor)), float64(before), 2)
}

func TestServoFaults(t *testing.T) {
	for _, tc := range []struct {
		fault       ActuatorFault
		speed, amps float64 // at the rated voltage
	}{
		{ActuatorFault{Stalled: true}, 0, 0.65},
		{ActuatorFault{Reversed: true}, -600, 0.17},
		{ActuatorFault{Disconnected: true}, 0, 0},
		{ActuatorFault{Weakness: 0.5}, 300, 0.17},
	} {
		r := inOpen(alone(Servo, "sg90"))
		r.Command(0, 2000e-6)
		r.SetActuatorFault(0, tc.fault)
		run(r, 0.05)
		scale := r.Cell().Voltage / 4.8
		nearShare(t, "speed", r.Actuator(0).Speed, tc.speed*degree*scale, 0.001)
		nearShare(t, "current", r.Actuator(0).Current, tc.amps*scale, 0.001)
		r.SetActuatorFault(0, ActuatorFault{})
		run(r, 1)
		near(t, "angle once healthy", r.Actuator(0).Angle, 45*degree, 1e-9)
	}
}

func TestPowerFaultsLoadAndAgeTheCell(t *testing.T) {
	spec := bareCell("", 0.5)
	r := inOpen(spec)
	rested := r.Cell().Voltage
	r.SetPowerFault(PowerFault{Load: 1.91, CapacityLoss: 0.5, ResistanceGain: 1})
	r.Step()
	nearShare(t, "sag", rested-r.SupplyVoltage(), 2*2*spec.Cell.Resistance, 0.01)
	nearShare(t, "charge used", 0.5-r.Cell().SoC, 2*2*r.dt/spec.Cell.Capacity, 1e-6)

	r.SetPlugged(true)
	r.Step()
	near(t, "supply on an overloaded input", r.SupplyVoltage(), r.Cell().Voltage, 0)
	r.SetPowerFault(PowerFault{Charger: true})
	r.SetPlugged(false)
	r.SetPlugged(true)
	r.Step()
	near(t, "supply on external power", r.SupplyVoltage(), 4.4, 0)
	if !r.Charger().Fault || r.Cell().Current != 0 {
		t.Errorf("a broken charger shows %+v at %v A", r.Charger(), r.Cell().Current)
	}
	r.SetPowerFault(PowerFault{})
	r.Step()
	near(t, "current once mended", r.Cell().Current, -1, 1e-9)
}

func TestTheCellFollowsTheAir(t *testing.T) {
	r := inOpen(bareCell("", 0.5))
	r.SetCellTemperature(320)
	r.SetAmbient(280)
	near(t, "temperature at first", r.Cell().Temperature, 320, 0)
	r.SetBatterySpeed(1000)
	run(r, 10)
	near(t, "temperature later", r.Cell().Temperature, r.Ambient(), 0.1)
}

func TestTruthHasNoErrorAndDrawsNothing(t *testing.T) {
	watched, other := inRoom(isaacSpec()), inRoom(isaacSpec())
	var out [6]float64
	watched.Truth(imuPart, &out)
	if out != [6]float64{2: gravity} {
		t.Errorf("the true motion at rest is %v", out)
	}
	watched.Truth(front, &out)
	near(t, "distance", out[0], 1.75, 1e-12)
	if read(watched, imuPart) != read(other, imuPart) || read(watched, front) != read(other, front) {
		t.Error("Truth changed the next reading")
	}
}
