package peripherals

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/internal/cpv1/host"
	"github.com/isaac-tools/isaac-sim/internal/files/audio"
	"github.com/isaac-tools/isaac-sim/internal/run/pace"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

const (
	// clipEnd is the pause that ends a clip.
	clipEnd = 200 * time.Millisecond
	// lastWriteTimeout bounds the wait, at the end of a run, for a helper that does not read.
	lastWriteTimeout = 5 * time.Second
)

var errBehind = errors.New("the helper fell a minute behind")

// helperSpeaker plays a robot's speaker through a CPV1 output helper.
type helperSpeaker struct {
	program host.Program
	wake    pace.Alarm
	// overrun is cancelled when too much sound is waiting.
	overrun context.Context
	giveUp  context.CancelFunc
	// ranDry is set when the helper begins to fill its prebuffer again.
	ranDry atomic.Bool

	mutex    sync.Mutex
	unplayed []float32
}

func newHelperSpeaker(program host.Program) *helperSpeaker {
	s := &helperSpeaker{program: program, wake: make(chan struct{}, 1)}
	s.overrun, s.giveUp = context.WithCancel(context.Background())
	return s
}

func (s *helperSpeaker) play(samples []int16) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.unplayed) > maxUnwritten {
		s.giveUp()
		return
	}
	for _, sample := range samples {
		s.unplayed = append(s.unplayed, audio.FromPCM16(sample))
	}
	s.wake.Wake()
}

// take exchanges an empty buffer for the sound that is waiting.
func (s *helperSpeaker) take(empty []float32) (samples []float32) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	samples, s.unplayed = s.unplayed, empty
	return samples
}

func (s *helperSpeaker) run(ctx context.Context, log func(string, ...any)) error {
	output, err := host.OpenOutput(ctx, s.program, func(status cpv1.Message) {
		state := status.Text("state")
		if state == contract.Rebuffering {
			s.ranDry.Store(true)
		}
		log("speaker: the helper is %s", state)
	})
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
	defer context.AfterFunc(ctx, func() { limit.Reset(lastWriteTimeout) })()
	defer context.AfterFunc(s.overrun, output.Abandon)()
	err = s.forward(ctx, output)
	if s.overrun.Err() != nil {
		_ = output.Close() // its errors follow from being abandoned
		return errBehind
	}
	return cmp.Or(output.Close(), err)
}

func (s *helperSpeaker) forward(ctx context.Context, output *host.Output) (err error) {
	format := output.Request.Format
	resampler := audio.NewResampler(protocol.SampleRate, format.Rate)
	prebuffer := format.SamplesIn(output.Bounds(output.Request).Prebuffer)
	var taken, resampled []float32
	pause := time.NewTimer(clipEnd)
	// primed counts the samples of this clip that are known to be in the helper's prebuffer.
	for primed, inClip, stopped := 0, false, false; err == nil && !stopped; {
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
		if taken = s.take(taken[:0]); len(taken) > 0 {
			paused, inClip = false, true
			pause.Reset(clipEnd)
		}
		resampled = resampler.Process(resampled[:0], taken)
		if paused || stopped {
			resampled = resampler.Flush(resampled)
		}
		if s.ranDry.Swap(false) {
			primed = 0
		}
		primed += len(resampled)
		if paused && inClip {
			// A short clip, or what follows an underrun, would otherwise wait for the next clip.
			resampled = append(resampled, make([]float32, max(0, prebuffer-primed))...)
			primed, inClip = 0, false
		}
		err = output.Write(resampled)
	}
	return err
}
