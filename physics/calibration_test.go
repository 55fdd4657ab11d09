package physics

import "testing"

func TestIMUBiasIsWhatAveragingFinds(t *testing.T) {
	spec := isaacSpec()
	spec.Sensors[imuPart].IMU.Bias = [6]float64{0: 1, 5: -0.1}
	r := inOpen(spec)
	run(r, 5)
	bias := r.IMUBias(imuPart)
	for axis, truth := range [6]float64{2: gravity} {
		mean, _ := spread(4000, func() float64 { return read(r, imuPart)[axis] })
		near(t, "mean error", mean-truth, bias[axis], 5e-4)
	}
	near(t, "bias of x", bias[0], 1, 0.2)
	near(t, "bias of the yaw rate", bias[5], -0.1, 0.01)
}

func TestDeadbandIsTheDutyThatStartsAMotor(t *testing.T) {
	for driver, want := range map[float64]float64{0: 0.19, 0.3: 0.3} {
		spec := isaacSpec()
		spec.Actuators[leftMotor].Motor.Deadband = driver
		spec.Actuators[leftMotor].Wheel = NoWheel
		r := inOpen(spec)
		run(r, 0.1)
		deadband := r.Deadband(leftMotor)
		near(t, "deadband", deadband, want, 0.025)
		r.Command(leftMotor, 0.99*deadband)
		run(r, 1)
		near(t, "ticks just below it", float64(r.Ticks(leftMotor)), 0, 0)
		r.Command(leftMotor, 1.01*deadband)
		run(r, 1)
		if r.Ticks(leftMotor) <= 0 {
			t.Error("did not start just above it")
		}
	}
}

func TestReversedWiringIsUndoneByASecondSwap(t *testing.T) {
	spec := idealIsaac()
	spec.Actuators[leftMotor].Reversed, spec.Actuators[rightMotor].Reversed = true, true
	near(t, "speed", faulty(spec, 0.5, ActuatorFault{}).Speed(), -0.35, 0.05)
	near(t, "speed when swapped again", faulty(spec, 0.5, ActuatorFault{Reversed: true}).Speed(), 0.35, 0.05)
}

func TestServoCentreCentresTheHorn(t *testing.T) {
	r := inOpen(isaacSpec())
	r.Command(neck, 1e-3)
	run(r, 1)
	r.Command(neck, r.ServoCentre(neck))
	run(r, 1)
	near(t, "angle", r.Actuator(neck).Angle, 0, 0)
	if r.ServoCentre(neck) == 1500e-6 {
		t.Error("the centre has no tolerance")
	}
}
