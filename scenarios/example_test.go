package scenarios_test

import (
	"fmt"

	"github.com/isaac-tools/isaac-sim/scenarios"
)

// A motor needs more than 10 ms to reach its speed. Errors are left unchecked for brevity.
func Example() {
	const text = `
body: isaac.yaml
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {left: 600}
  - expect: {that: left.rpm > 100, within: 10ms}
`
	s, _ := scenarios.Load("hasty.yaml", []byte(text), scenarios.Options{})
	result, _ := s.Simulate(s.Plan(1), scenarios.Simulation{})
	fmt.Println(result.Status, "on line", result.Failure.Line, "at", result.Failure.At)
	// Output: failed on line 6 at 10ms
}
