package physics

import (
	"math"
	"testing"
)

func TestOdometryMatchesTheTruthWhileTheWheelsGrip(t *testing.T) {
	r := inOpen(idealIsaac())
	drive(r, 0.3, 0.5)
	run(r, 10)
	left := float64(r.Ticks(leftMotor)) / 617.4 * turn * 0.021
	right := float64(r.Ticks(rightMotor)) / 617.4 * turn * 0.021
	near(t, "heading error", math.Remainder((right-left)/0.095-r.Pose().Heading, turn), 0, 0.003)
	if r.Speed() < 0.2 || r.YawRate() < 1 {
		t.Errorf("%v m/s and %v rad/s: want a forward left turn", r.Speed(), r.YawRate())
	}
}

func TestASteadyTurnKeepsItsCentre(t *testing.T) {
	r := inOpen(idealIsaac())
	drive(r, 0.4, 0.8)
	centre := func() Vector {
		pose, radius := r.Pose(), r.Speed()/r.YawRate()
		return Vector{pose.X - radius*math.Sin(pose.Heading), pose.Y + radius*math.Cos(pose.Heading)}
	}
	run(r, 3)
	first := centre()
	run(r, 20)
	near(t, "x", centre().X, first.X, 5e-4)
	near(t, "y", centre().Y, first.Y, 5e-4)
}

func TestOnlyAnIdealRobotDrivesStraight(t *testing.T) {
	ideal, drawn := inOpen(idealIsaac()), inOpen(isaacSpec())
	for _, r := range []*Robot{ideal, drawn} {
		drive(r, 1, 1)
		run(r, 2)
	}
	near(t, "ideal heading", ideal.Pose().Heading, 0, 1e-5)
	if math.Abs(drawn.Pose().Heading) < 0.01 {
		t.Error("tolerances did not bend the path")
	}
}

func TestMassSetsTheTimeToSpeedUp(t *testing.T) {
	for _, mass := range []float64{0.45, 2} {
		spec := idealIsaac()
		spec.Chassis.Mass, spec.Cell.Resistance = mass, 0.001
		r := inOpen(spec)
		drive(r, 0.5, 0.5)
		run(r, 5)
		want := (mass/2*0.021*0.021 + 3.2e-5 + 2e-6) / (0.055 * 0.0809 / 4.096)
		nearShare(t, "time constant", 5-r.Pose().X/r.Speed(), want, 0.03)
	}
}

func TestMotorsOnOneSideShareItsLoad(t *testing.T) {
	spec := idealIsaac()
	spec.Actuators = append(spec.Actuators[:2], actuatorPart(DCMotor, "", "rear", LeftWheel))
	r := inOpen(spec)
	drive(r, 0.6, 0.6)
	r.Command(2, 0.6)
	run(r, 2)
	if r.Ticks(2) != r.Ticks(leftMotor) || r.Ticks(2) <= r.Ticks(rightMotor) {
		t.Errorf("ticks: left %d, rear left %d, right %d", r.Ticks(leftMotor), r.Ticks(2), r.Ticks(rightMotor))
	}
}

func TestAStoppedRobotStaysPut(t *testing.T) {
	r := inOpen(isaacSpec())
	drive(r, 1, 0.3)
	run(r, 1)
	drive(r, 0, 0)
	run(r, 1)
	stopped := r.Pose()
	run(r, 10)
	if r.Pose() != stopped || r.Speed() != 0 {
		t.Errorf("crept from %v to %v", stopped, r.Pose())
	}
}

func TestAWallStallsOrSlipsTheWheels(t *testing.T) {
	r := inRoom(idealIsaac())
	drive(r, 0.5, 0.5)
	run(r, 8)
	near(t, "x", r.Pose().X, 1.74, 1e-6)
	near(t, "stalled wheel speed", r.Actuator(leftMotor).Speed, 0, 1e-4)
	nearShare(t, "stall current", r.Actuator(leftMotor).Current, 0.5*r.Cell().Voltage/4.096, 0.001)

	drive(r, 1, 1)
	before := r.Ticks(leftMotor)
	run(r, 1)
	near(t, "x while slipping", r.Pose().X, 1.74, 1e-6)
	near(t, "speed while slipping", r.Speed(), 0, 1e-6)
	if slipped := r.Ticks(leftMotor) - before; slipped < 500 {
		t.Errorf("slipping wheels counted %d ticks", slipped)
	}

	drive(r, -1, -1)
	run(r, 8)
	near(t, "x after reversing", r.Pose().X, -1.74, 1e-6)
}

func TestARobotTurnsAwayFromAWall(t *testing.T) {
	r := inRoom(isaacSpec())
	r.SetPose(Pose{X: 1.74})
	drive(r, 0, 0.6)
	for range 200 {
		r.Step()
		if x := r.Pose().X; x > 1.74+1e-6 {
			t.Fatalf("x = %v is inside the wall", x)
		}
		if r.Pose().X < 1.72 {
			return
		}
	}
	t.Errorf("still at the wall: %v", r.Pose())
}
