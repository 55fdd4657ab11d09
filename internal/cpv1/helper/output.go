package helper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/internal/cpv1/feed"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

// queueTimeout is how long macOS and Linux wait for a queue to drain, and Linux for room in it.
const queueTimeout = 5 * time.Second

// stdinReader reads an output helper's stdin, and stops reading while the queue is full.
type stdinReader struct {
	*player
	stream cpv1.Continuity
	// waiting is the frame that does not fit yet, if it has PCM.
	waiting      cpv1.Audio
	waitingSince time.Duration
	endedAt      time.Duration
}

func (r *instance) output(ctx context.Context, ready cpv1.Message) (err error) {
	in := &stdinReader{stream: cpv1.Continuity{Format: r.request.Format}}
	if in.player, err = newPlayer(r); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, in.close()) }()
	if !r.sendReady(ctx, ready) {
		return nil
	}
	input := feed.Start(ctx, r.stdin)
	for err == nil && (!in.ended || in.queued() > 0) {
		frames := input.Frames
		if in.ended || in.waiting.PCM != nil {
			frames = nil
		}
		select {
		case <-ctx.Done():
			return nil
		case <-r.tick.C:
			if err = r.advance(); err == nil {
				err = cmp.Or(in.play(), in.checkQueueTimeout())
			}
		case frame, open := <-frames:
			if open {
				err = in.accept(frame)
			} else if ctx.Err() == nil {
				err = in.end(input.Err)
			}
		}
		if err == nil {
			in.admit()
		}
	}
	return err
}

// reject reports bad input. Only macOS tells one kind from another.
func (in *stdinReader) reject(darwinCode string, err error) error {
	return failure{code: in.perPlatform(darwinCode, "output_failed", "output_input_failed"), message: err.Error()}
}

func (in *stdinReader) end(err error) error {
	if errors.Is(err, cpv1.ErrAudio) {
		return in.reject("output_frame_rejected", err)
	} else if !errors.Is(err, io.EOF) {
		return in.reject("output_protocol_error", err)
	}
	in.ended, in.endedAt = true, in.now
	return nil
}

func (in *stdinReader) accept(frame cpv1.Frame) error {
	if frame.Type != cpv1.TypeAudio {
		return in.reject("output_protocol_error", fmt.Errorf("a %v frame came, and only audio may", frame.Type))
	}
	if in.Upstream && in.Platform == contract.Darwin {
		in.stream.Restart()
	}
	audio := frame.Audio
	if err := in.stream.Accept(audio); err != nil {
		return in.reject("output_frame_rejected", err)
	}
	if audio.Samples() > in.longestFrame() {
		return in.reject("output_frame_rejected", fmt.Errorf("a frame of %v is over the limit of %v", audio.Duration(), in.bounds.Frame))
	}
	in.waiting, in.waitingSince = audio, in.now
	return nil
}

func (in *stdinReader) admit() {
	if in.waiting.PCM != nil && in.enqueue(in.waiting) {
		in.waiting.PCM = nil
	}
	in.startIfPrimed(in.waiting.PCM != nil)
}

func (in *stdinReader) checkQueueTimeout() error {
	if in.Platform == contract.Linux && in.waiting.PCM != nil && in.now-in.waitingSince > queueTimeout {
		return failure{code: "output_failed", message: "the queue stayed full for " + queueTimeout.String()}
	}
	if in.Platform != contract.Win32 && in.ended && in.now-in.endedAt > queueTimeout {
		return failure{code: in.perPlatform("output_drain_timeout", "output_failed", ""), message: "the queue did not drain in " + queueTimeout.String()}
	}
	return nil
}
