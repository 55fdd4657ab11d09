package protocol_test

import (
	"fmt"
	"log"

	"github.com/isaac-tools/isaac-sim/protocol"
)

func Example() {
	profile := protocol.DefaultProfile()
	stream, err := profile.Append([]byte("noise"), 7, &protocol.Ping{TimeMs: 250})
	if err != nil {
		log.Fatal(err)
	}

	// The decoder skips the noise, and joins a frame that arrives in pieces.
	var decoder protocol.Decoder
	parser := profile.NewParser()
	for _, piece := range [][]byte{stream[:9], stream[9:]} {
		for frame, rest := decoder.Next(piece); frame != nil; frame, rest = decoder.Next(rest) {
			if m, _ := parser.Accept(frame, protocol.ToBoard); m != nil {
				fmt.Printf("%s #%d %+v\n", protocol.TypeOf(m), frame.Seq(), m)
			}
		}
	}
	// Output: PING #7 &{TimeMs:250}
}
