package physics_test

import (
	"fmt"

	"github.com/isaac-tools/isaac-sim/physics"
)

// This drives an ideal robot with two motors straight ahead for a second.
func Example() {
	spec := physics.DefaultSpec()
	spec.Ideal = true
	motor, _ := physics.ActuatorModel(physics.DCMotor, "n20-50")
	left, right := motor, motor
	left.Name, left.Wheel = "left", physics.LeftWheel
	right.Name, right.Wheel = "right", physics.RightWheel
	spec.Actuators = []physics.ActuatorSpec{left, right}

	robot := physics.New(&spec, physics.DefaultWorld(), nil)
	robot.Command(0, 0.6)
	robot.Command(1, 0.6)
	for range 100 {
		robot.Step()
	}
	fmt.Printf("%.2f m at %.2f m/s\n", robot.Pose().X, robot.Speed())
	// Output: 0.39 m at 0.45 m/s
}
