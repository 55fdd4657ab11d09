package fittings

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/audio"
	"github.com/isaac-tools/isaac-sim/internal/live/cpv1/host"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

const (
	// clipEnd is the pause that ends a clip.
	clipEnd = 200 * time.Millisecond
	// lastWrite bounds the wait, at the end of a run, for a helper that does not read.
	lastWrite = 5 * time.Second
)

// helperSpeaker plays a robot's speaker through a CPV1 output helper.
type helperSpeaker struct {
	program host.Program
	wake    chan struct{}

	mutex    sync.Mutex
	unplayed []float32
	overrun  bool
}

func (s *helperSpeaker) play(samples []int16) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.overrun = s.overrun || len(s.unplayed) > maxUnwritten; s.overrun {
		return
	}
	for _, sample := range samples {
		s.unplayed = append(s.unplayed, audio.FromPCM16(sample))
	}
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// take exchanges an empty buffer for the sound that is waiting.
func (s *helperSpeaker) take(empty []float32) (samples []float32, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if samples, s.unplayed = s.unplayed, empty; s.overrun {
		err = errors.New("the helper fell a minute behind")
	}
	return samples, err
}

func (s *helperSpeaker) run(ctx context.Context, log func(string, ...any)) error {
	output, err := host.OpenOutput(ctx, s.program, func(status cpv1.Message) { log("speaker: the helper is %s", status.Text("state")) })
	if err != nil {
		return err
	}
	log("speaker: the %v helper is ready for %v", output.Helper, output.Request.Format)
	if caution := output.Caution(); caution != "" {
		log("speaker: %s", caution)
	}
	limit := time.AfterFunc(time.Hour, output.Abandon)
	limit.Stop()
	defer limit.Stop()
	defer context.AfterFunc(ctx, func() { limit.Reset(lastWrite) })()
	err = s.forward(ctx, output)
	return cmp.Or(output.Close(), err)
}

func (s *helperSpeaker) forward(ctx context.Context, output *host.Output) (err error) {
	format := output.Request.Format
	resampler := audio.NewResampler(protocol.SampleRate, format.Rate)
	prebuffer := format.SamplesIn(output.Bounds(output.Request).Prebuffer)
	var taken, resampled []float32
	pause := time.NewTimer(clipEnd)
	for clip, stopped := 0, false; err == nil && !stopped; {
		paused := false
		select {
		case <-output.Failed:
			return nil
		case <-ctx.Done():
			stopped = true
		case <-pause.C:
			paused = true
		case <-s.wake:
		}
		if taken, err = s.take(taken[:0]); len(taken) > 0 {
			paused = false
			pause.Reset(clipEnd)
		}
		resampled = resampler.Process(resampled[:0], taken)
		if paused || stopped {
			resampled = resampler.Flush(resampled)
		}
		if clip += len(resampled); paused && clip > 0 {
			// A short clip would otherwise wait in the prebuffer for the next.
			resampled, clip = append(resampled, make([]float32, max(0, prebuffer-clip))...), 0
		}
		err = cmp.Or(err, output.Write(resampled))
	}
	return err
}
