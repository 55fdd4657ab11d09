// Package feed turns a CPV1 pipe into a channel, so that it can be waited for
// beside timers and signals.
package feed

import (
	"context"
	"io"

	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

// Feed reads one frame ahead of its receiver, and so keeps back-pressure.
type Feed struct {
	// Frames is closed at the end. A frame's PCM is valid until the next receive.
	Frames <-chan cpv1.Frame
	// Err says why Frames was closed: io.EOF for a clean end.
	Err error
}

// Start reads source until it ends or ctx does.
func Start(ctx context.Context, source io.Reader) *Feed {
	frames := make(chan cpv1.Frame)
	f := &Feed{Frames: frames}
	go func() {
		defer close(frames)
		var lent, spare []byte
		for reader := cpv1.NewReader(source); f.Err == nil; lent, spare = spare, lent {
			var frame cpv1.Frame
			if frame, f.Err = reader.Next(); f.Err != nil {
				return
			}
			spare = append(spare[:0], frame.Audio.PCM...)
			frame.Audio.PCM = spare
			select {
			case frames <- frame:
			case <-ctx.Done():
				f.Err = ctx.Err()
			}
		}
	}()
	return f
}
