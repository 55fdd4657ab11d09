package physics

import (
	"math"
	"testing"
)

func TestTheIMUFeelsATilt(t *testing.T) {
	for axis, tilt := range [2]Vector{{X: 30 * degree}, {Y: 30 * degree}} {
		r := inOpen(idealIsaac())
		r.SetTilt(tilt.X, tilt.Y)
		angle := 0.0
		for range 50 {
			r.Step()
			angle += read(r, imuPart)[3+axis] * r.dt
		}
		near(t, "integrated gyro", angle, 30*degree, 0.001)
		near(t, "x", read(r, imuPart)[0], -gravity*math.Sin(tilt.Y), 0.003)
		near(t, "y", read(r, imuPart)[1], gravity*math.Sin(tilt.X), 0.003)
		near(t, "z", read(r, imuPart)[2], gravity*math.Cos(30*degree), 0.003)
		if roll, pitch := r.Tilt(); (Vector{roll, pitch}) != tilt {
			t.Errorf("Tilt is %v, %v", roll, pitch)
		}
	}
}

func TestPickingUpRaisesTheRobotAndFreesItsWheels(t *testing.T) {
	r := inOpen(idealIsaac())
	drive(r, 0.5, 0.5)
	run(r, 1)
	where, rolling := r.Pose(), r.Actuator(leftMotor).Speed
	r.SetLifted(true)
	var climb, height float64
	for range 100 {
		r.Step()
		climb += (read(r, imuPart)[2] - gravity) * r.dt
		height += climb * r.dt
	}
	near(t, "height", height, 0.1, 0.005)
	if !r.Lifted() || r.Pose() != where || r.Actuator(leftMotor).Speed < 1.03*rolling {
		t.Errorf("at %+v with the wheels at %v rad/s, from %+v and %v", r.Pose(), r.Actuator(leftMotor).Speed, where, rolling)
	}
	r.SetLifted(false)
	run(r, 1)
	nearShare(t, "speed once put down", r.Speed(), rolling*0.021, 0.01)
}

func TestTheIMUFeelsShakingAndATap(t *testing.T) {
	r := inOpen(idealIsaac())
	r.SetShaking(5)
	for axis := range 3 {
		_, deviation := spread(1000, func() float64 { r.Step(); return read(r, imuPart)[axis] })
		nearShare(t, "RMS of the shaking", deviation, 5/math.Sqrt2, 0.01)
	}
	r.SetShaking(0)
	r.Tap()
	for _, want := range []float64{3, 3, 3, 3, 1} {
		r.Step()
		near(t, "z in g", read(r, imuPart)[2]/gravity, want, 0.001)
	}
}
