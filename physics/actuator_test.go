package physics

import (
	"math"
	"testing"
)

func TestStictionHoldsAMotorThatWouldKeepTurning(t *testing.T) {
	const volts = 0.66 // between the 0.6 V of running friction and 1.2 times that
	part := actuatorPart(DCMotor, "n20-50", "motor", NoWheel)
	spin := part.Motor.Rig(0.01)
	near(t, "angle turned from rest", spin(volts, 0, 2).Angle, 0, 0)
	spin(3, 0, 2)
	if spin(volts, 0, 2).Speed <= 0 {
		t.Error("stopped although already turning")
	}
}

func alone(kind ActuatorKind, model string) *Spec {
	spec := DefaultSpec()
	spec.Ideal = true
	spec.Actuators = []ActuatorSpec{actuatorPart(kind, model, "part", NoWheel)}
	return &spec
}

func TestEncodersCountTheShaft(t *testing.T) {
	spec := alone(DCMotor, "")
	spec.Sensors = []SensorSpec{sensorPart(Encoder, "", "on"), sensorPart(Encoder, "", "off")}
	spec.Sensors[0].Follows = 0
	r := inOpen(spec)
	r.Command(0, -7) // clamped to full reverse
	run(r, 2)
	state := r.Actuator(0)
	nearShare(t, "speed", state.Speed, -(r.Cell().Voltage-0.6)/0.0809, 0.002)
	near(t, "ticks", float64(r.Ticks(0)), state.Angle/turn*617.4, 0.5)
	near(t, "stand-alone encoder", read(r, 0)[0], state.Angle/turn*600, 0.5)
	near(t, "unattached encoder", read(r, 1)[0], 0, 0)
	near(t, "chassis speed", r.Speed(), 0, 0)
}

func TestServoSlewsToItsPulse(t *testing.T) {
	r := inOpen(alone(Servo, "sg90"))
	r.Command(0, 2000e-6)
	run(r, 0.05)
	scale := r.Cell().Voltage / 4.8
	nearShare(t, "angle after 50 ms", r.Actuator(0).Angle, 30*degree*scale, 0.01)
	nearShare(t, "cell current", r.Cell().Current, defaultIdleCurrent+0.17*scale, 0.001)
	run(r, 1)
	near(t, "angle", r.Actuator(0).Angle, 45*degree, 1e-9)
	nearShare(t, "current at rest", r.Actuator(0).Current, 0.01*scale, 0.01)

	r.Command(0, 2004e-6)
	run(r, 1)
	near(t, "angle within the deadband", r.Actuator(0).Angle, 45*degree, 1e-9)

	r.Command(0, 9000e-6)
	run(r, 1)
	near(t, "angle at the end stop", r.Actuator(0).Angle, 90*degree, 1e-9)

	r.Command(0, 500e-6)
	r.Command(0, 0)
	run(r, 1)
	near(t, "angle when limp", r.Actuator(0).Angle, 90*degree, 1e-9)
}

func TestStepperKeepsStepOnlyWithinItsLimit(t *testing.T) {
	for _, tc := range []struct {
		model       string
		rate, steps float64
	}{
		{"28byj-48", 600, 1200},
		{"28byj-48", -120, -240},
		{"28byj-48", 1500, 0},
		{"nema17", 1000, 2000},
		{"nema17", math.Inf(1), 0},
	} {
		r := inOpen(alone(Stepper, tc.model))
		r.Command(0, tc.rate)
		run(r, 2)
		near(t, tc.model+" steps", float64(r.Ticks(0)), tc.steps, 0)
	}
}

func TestStepperCoilsDrawFromTheCell(t *testing.T) {
	r := inOpen(alone(Stepper, "nema17"))
	power := func() float64 {
		run(r, 0.1)
		return (r.Cell().Current - defaultIdleCurrent) * r.Cell().Voltage
	}
	nearShare(t, "holding power", power(), 9.6/16, 0.001)
	r.Command(0, 100)
	nearShare(t, "running power", power(), 9.6, 0.001)
}

func TestStepperWheelsLoseStepsAgainstAWall(t *testing.T) {
	r := inRoom(onSteppers())
	r.SetPose(Pose{X: 1.7})
	drive(r, 600, 600)
	run(r, 1)
	near(t, "steps in the open", float64(r.Ticks(leftMotor)), 600, 3)
	run(r, 10)
	near(t, "steps to the wall", float64(r.Ticks(leftMotor)), 0.04/0.021/turn*4076, 5)
	near(t, "steps lost", float64(r.LostSteps(leftMotor)), float64(6600-r.Ticks(leftMotor)), 1)
}

func TestAStepperLosesStepsOnlyWhileOverloaded(t *testing.T) {
	spec := alone(Stepper, "28byj-48")
	spec.Actuators[0].Load = 0.033
	r := inOpen(spec)
	for _, tc := range []struct{ rate, lost float64 }{{120, 0}, {-600, 600}, {120, 600}} {
		r.Command(0, tc.rate)
		run(r, 1)
		near(t, "steps lost", float64(r.LostSteps(0)), tc.lost, 1)
	}
}

func TestALoadSlowsAServoAndThenStallsIt(t *testing.T) {
	for load, want := range map[float64]struct{ speed, amps float64 }{0.5: {300, 0.41}, 1.1: {0, 0.65}} {
		spec := alone(Servo, "sg90")
		scale := inOpen(spec).Cell().Voltage / 4.8
		spec.Actuators[0].Load = load * 18 * kgmm * scale
		r := inOpen(spec)
		r.Command(0, 2000e-6)
		run(r, 0.05)
		nearShare(t, "speed", r.Actuator(0).Speed, want.speed*degree*scale, 0.01)
		nearShare(t, "current", r.Actuator(0).Current, want.amps*scale, 0.01)
	}
}

func TestInertPartsDoNothing(t *testing.T) {
	spec := alone(Inert, "")
	spec.Sensors = []SensorSpec{{Name: "mystery"}, sensorPart(ChargerState, "", "charger")}
	r := inOpen(spec)
	r.Command(0, 1)
	run(r, 1)
	var out [6]float64
	if r.Actuator(0) != (ActuatorState{}) || r.Ticks(0) != 0 || r.Sample(0, &out) || r.Sample(1, &out) {
		t.Error("an inert part moved or gave a reading")
	}
}
