package feed

import (
	"bytes"
	"context"
	"errors"
	"io"
	"testing"
	"testing/synctest"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

// pcm is one float32 sample that differs for each frame.
func pcm(sequence uint32) []byte { return []byte{byte(sequence), 0, 0, 0} }

func audioFrames(t *testing.T, count uint32) (stream []byte) {
	for sequence := range count {
		audio := cpv1.Audio{Sequence: sequence, Format: cpv1.Format{Rate: 48000, Channels: 1}, PCM: pcm(sequence)}
		stream = transporttest.Must(cpv1.AppendAudio(stream, audio))(t)
	}
	return stream
}

func TestAFrameStaysValidWhileTheNextIsRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		feed := Start(t.Context(), bytes.NewReader(audioFrames(t, 5)))
		var received uint32
		for frame := range feed.Frames {
			synctest.Wait()
			if frame.Audio.Sequence != received || !bytes.Equal(frame.Audio.PCM, pcm(received)) {
				t.Errorf("frame %d is %+v", received, frame.Audio)
			}
			received++
		}
		if received != 5 || !errors.Is(feed.Err, io.EOF) {
			t.Errorf("it ended after %d frames with %v", received, feed.Err)
		}
	})
}

func TestAStreamThatIsCutShortIsNoCleanEnd(t *testing.T) {
	stream := audioFrames(t, 2)
	feed := Start(t.Context(), bytes.NewReader(stream[:len(stream)-1]))
	received := 0
	for range feed.Frames {
		received++
	}
	if received != 1 || feed.Err == nil || errors.Is(feed.Err, io.EOF) {
		t.Errorf("it ended after %d frames with %v", received, feed.Err)
	}
}

func TestAnIdleReceiverHoldsTheWriterBackUntilCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		reader, writer := io.Pipe()
		defer reader.Close()
		feed, frame, written := Start(ctx, reader), audioFrames(t, 1), 0
		go func() {
			for _, err := writer.Write(frame); err == nil; _, err = writer.Write(frame) {
				written++
			}
		}()
		if synctest.Wait(); written != 1 {
			t.Errorf("%d frames were read ahead, want 1", written)
		}
		cancel()
		synctest.Wait()
		if _, open := <-feed.Frames; open || !errors.Is(feed.Err, context.Canceled) {
			t.Errorf("open is %v, and the error %v", open, feed.Err)
		}
	})
}
