package cpv1_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

func Example() {
	format := cpv1.Format{Rate: 16000, Channels: 1}
	stream, err := cpv1.AppendAudio(nil, cpv1.Audio{Format: format, PCM: cpv1.AppendPCM(nil, make([]float32, 320), format.Channels)})
	if err != nil {
		log.Fatal(err)
	}

	reader := cpv1.NewReader(bytes.NewReader(stream))
	frame, err := reader.Next()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(frame.Type, frame.Audio.Format, frame.Audio.Duration())
	// Output: audio 16000 Hz × 1 20ms
}
