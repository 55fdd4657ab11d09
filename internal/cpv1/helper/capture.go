package helper

import (
	"context"

	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

const (
	captureSlots = 64
	// minFirstSequence is the lowest number that the native macOS helper gives the
	// first frame of a tap.
	minFirstSequence = 2
)

// capturer is a capture helper's stream.
type capturer struct {
	*instance
	source   source
	captured int64 // samples
	mono     []float32
	frame    cpv1.Audio
	// overflowed is set once a macOS helper has stopped its audio. It keeps running.
	overflowed bool
}

func (r *instance) capture(ctx context.Context, ready cpv1.Message) (err error) {
	c := &capturer{instance: r, frame: cpv1.Audio{Sequence: r.FirstSequence, Format: r.request.Format}}
	if c.source, err = newSource(r.settings, c.frame.Rate); err != nil {
		code := r.perPlatform("capture_initialization_failed", "pipewire_unavailable", "wasapi_process_loopback_initialization_failed")
		return failure{code: code, message: err.Error()}
	}
	c.renumber()
	if !r.sendReady(ctx, ready) {
		return nil
	}
	if r.faults.has(earlyAudio) {
		if err := c.send(c.frame.SamplesIn(period)); err != nil {
			return err
		}
	}
	if err := r.eachPeriod(ctx, c.step); err != nil {
		return err
	}
	return c.restore()
}

// renumber restarts the sequence numbers for the next tap, as the native macOS
// helper does.
func (c *capturer) renumber() {
	if c.Upstream && c.Platform == contract.Darwin {
		c.frame.Sequence = minFirstSequence
	}
}

func (c *capturer) restore() error {
	if c.engaged && c.faults.has(failedRestoration) {
		return errNotRestored
	}
	if c.Platform == contract.Linux {
		c.disengage("bypass_restored")
	}
	return nil
}

func (c *capturer) step() error {
	// Windows captures whatever the route's state.
	if c.Platform != contract.Win32 {
		if err := c.updateRoute(); err != nil {
			return err
		}
		if !c.engaged {
			c.renumber()
			return nil
		}
	}
	if c.overflowed {
		return nil
	}
	slots := int32(captureSlots)
	if c.Upstream && c.Platform == contract.Linux {
		slots--
	}
	if c.stdout.audio.Load() >= slots || c.takeFault(overflow) {
		full := failure{c.perPlatform("capture_queue_fault", "route_liveness_failed", "capture_discontinuity"), "the capture queue overflowed", c.engaged}
		c.overflowed = true
		if c.Platform != contract.Darwin {
			return full
		}
		c.report(full)
		return nil
	}
	// A gap shows only after a first frame.
	if c.captured > 0 && c.takeFault(sequenceGap) {
		c.frame.Sequence++
	}
	if c.takeFault(formatChange) {
		c.frame.Channels = 1
	}
	return c.send(c.samplesDue())
}

func (c *capturer) send(samples int) error {
	c.mono = c.mono[:0]
	for range samples {
		c.mono = append(c.mono, c.source(c.captured))
		c.captured++
	}
	c.frame.PCM = cpv1.AppendPCM(c.frame.PCM[:0], c.mono, c.frame.Channels)
	err := c.stdout.sendAudio(c.frame)
	c.frame.Sequence++
	return err
}
