package host_test

import (
	"fmt"
	"log"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/host"
)

// The caller supplies the time and carries the bytes. A sim.Bench does both for
// a simulated robot.
func Example() {
	profile := protocol.DefaultProfile()
	hello, err := profile.Append(nil, 0, &protocol.Hello{ProtoVer: protocol.Version, BoardID: "base"})
	if err != nil {
		log.Fatal(err)
	}

	h := host.New(host.Config{})
	h.LinkUp(0)
	h.Input(0, hello)
	h.Advance(h.NextDue())

	fmt.Println("board:", h.Hello.BoardID)
	for frame := range protocol.Frames(h.TakeOutput()) {
		t, _ := profile.Type(frame.ID())
		fmt.Println("sent:", t)
	}
	// Output:
	// board: base
	// sent: HELLO_ACK
	// sent: PING
}
