package physics

import (
	"math"
	"testing"
)

// benchMotor is an ideal motor on a free shaft, on a supply that holds any voltage.
func benchMotor(model string) (*shaft, motor) {
	spec := actuatorPart(DCMotor, model, "motor", NoWheel)
	s := new(shaft)
	m := s.mountMotor(&spec.Motor, chance{}, benchStep)
	s.addMotor(&m, 1, 1, benchStep)
	return s, m
}

const benchStep = 0.01

func spinUp(s *shaft, voltage, loadTorque float64) {
	for range 200 {
		s.advance(s.settle(s.momentum(voltage)-loadTorque*benchStep, 1/s.resistance(), voltage), benchStep)
	}
}

func TestMotorsMeetTheirPublishedFigures(t *testing.T) {
	for _, tc := range []struct {
		name, model            string
		volts, kgmm, rpm, amps float64
		share                  float64
	}{
		{"3073 no load", "n20-50", 6, 0, 650, 0.15, 0.001},
		{"3073 best efficiency", "n20-50", 6, 1.6, 490, 0.42, 0.055},
		{"3073 stall", "n20-50", 6, 7.4, 0, 1.5, 0.001},
		{"992 no load", "n20-100", 6, 0, 130, 0.02, 0.001},
		{"992 best efficiency", "n20-100", 6, 1.7, 100, 0.10, 0.05},
		{"992 stall", "n20-100", 6, 7.4, 0, 0.36, 0.001},
		{"3777 no load", "tt-48", 6, 0, 250, 0.16, 0.001},
		{"3777 no load at 4.5 V", "tt-48", 4.5, 0, 185, 0.155, 0.05},
		{"3777 stall", "tt-48", 6, 8, 0, 1.5, 0.001},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s, m := benchMotor(tc.model)
			spinUp(s, tc.volts, 0) // stall is reached from motion, so stiction plays no part
			spinUp(s, tc.volts, tc.kgmm*kgmm)
			near(t, "rpm", s.speed/rpm, tc.rpm, tc.rpm*tc.share+1e-6)
			nearShare(t, "current", m.current(tc.volts, s.speed), tc.amps, tc.share)
		})
	}
}

func TestStictionHoldsAMotorThatWouldKeepTurning(t *testing.T) {
	const volts = 0.66 // between the 0.6 V of running friction and 1.2 times that
	s, _ := benchMotor("n20-50")
	spinUp(s, volts, 0)
	if s.angle != 0 {
		t.Errorf("turned %v rad from rest", s.angle)
	}
	spinUp(s, 3, 0)
	spinUp(s, volts, 0)
	if s.speed <= 0 {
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
	nearShare(t, "speed", state.Speed, -(r.Cell().Voltage-0.6)/0.0793, 0.001)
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
	spec := idealIsaac()
	spec.Actuators[leftMotor] = actuatorPart(Stepper, "28byj-48", "left", LeftWheel)
	spec.Actuators[rightMotor] = actuatorPart(Stepper, "28byj-48", "right", RightWheel)
	r := inRoom(spec)
	r.SetPose(Pose{X: 1.7})
	drive(r, 600, 600)
	run(r, 1)
	near(t, "steps in the open", float64(r.Ticks(leftMotor)), 600, 3)
	run(r, 10)
	near(t, "steps to the wall", float64(r.Ticks(leftMotor)), 0.04/0.021/turn*4076, 5)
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
