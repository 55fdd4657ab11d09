package boards_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// printer prints the type of each frame that a board sends.
type printer struct{ profile *protocol.Profile }

func (p printer) Write(port int, frame protocol.Frame) {
	messageType, _ := p.profile.Type(frame.ID())
	fmt.Println(messageType, "on port", port)
}
func (printer) Missed(int)                   {}
func (printer) Received(int, protocol.Frame) {}
func (printer) Note(boards.Note)             {}

// A board greets its host as soon as their link is up. This one has no parts and
// its clock never runs, so it needs no Hardware. Package sim builds whole robots.
func Example() {
	files := fstest.MapFS{"bare.yaml": {Data: []byte("boards: [{id: main}]")}}
	body, err := bodies.Load(files, "bare.yaml", bodies.Options{})
	if err != nil {
		log.Fatal(err)
	}
	profile := protocol.DefaultProfile()
	board := boards.New(boards.Config{
		Body: body, Profile: profile, HostLinks: []bodies.Transport{bodies.USBSerial},
		Outputs: printer{profile}, Quirks: &boards.Quirks{},
	})
	board.LinkUp(0, 0)
	// Output: HELLO on port 0
}
