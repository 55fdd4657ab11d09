package sim_test

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/host"
)

// A host drives a robot inside a test, until its cable goes dead. Errors are
// left unchecked for brevity.
func Example() {
	body, _ := bodies.Load(nil, "isaac.yaml", bodies.Options{})
	robot, _ := sim.New(sim.Config{Body: body, Seed: 1})
	h := host.New(host.Config{}) // or your own sim.Peer
	bench := sim.NewBench(robot, h)

	_ = h.Send(&protocol.CmdMode{Mode: protocol.ModeTeleop})
	_ = h.Send(&protocol.CmdActuator{Entries: []protocol.Entry{{Index: 0, Value: 600}}})
	bench.Run(time.Second)
	fmt.Println(robot.Get("left.command"))

	_, _ = robot.Inject("{on: usb, do: drop, dir: to_board}")
	bench.Run(time.Second)
	fmt.Println(robot.Get("left.command"))
	// Output:
	// 600 <nil>
	// 0 <nil>
}

// A host that reads and writes bytes takes a Pipe in place of its serial port.
func ExamplePipe() {
	body, _ := bodies.Load(nil, "isaac.yaml", bodies.Options{})
	pipe, _ := sim.NewPipe(sim.Config{Body: body})
	var port io.ReadWriter = pipe

	buffer := make([]byte, protocol.MaxFrame)
	n, _ := port.Read(buffer)
	fmt.Println("a HELLO of", n, "bytes")

	_, _ = pipe.Robot.Inject("{on: head, do: hang}")
	_, err := port.Read(buffer)
	fmt.Println(errors.Is(err, io.ErrNoProgress), "after", pipe.Robot.Now())
	// Output:
	// a HELLO of 63 bytes
	// true after 1s
}
