package sim_test

import (
	"fmt"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/host"
)

// A fault counts the frames that it takes until it is ended.
func ExampleRobot_Inject() {
	body, _ := bodies.Load(nil, "isaac.yaml", bodies.Options{})
	robot, _ := sim.New(sim.Config{Body: body})
	bench := sim.NewBench(robot, host.New(host.Config{}))
	bench.Run(time.Second)

	injection, _ := robot.Inject("{on: usb, do: drop, type: ENC, every: 10}")
	robot.End(injection, 2*time.Second)
	bench.Run(5 * time.Second)
	fmt.Println(injection, "took", injection.Hits, "frames")
	// Output: {on: usb, do: drop, type: ENC, every: 10} took 4 frames
}
