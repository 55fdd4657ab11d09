package helper

import (
	"bytes"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/internal/files/audio"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

const syncInterval = 100 * time.Millisecond

// player is an output helper's queue, and the virtual device that empties it.
// Lengths are in samples of each channel.
type player struct {
	*instance
	format cpv1.Format
	bounds contract.Bounds

	pcm     bytes.Buffer
	lengths []int // what is left of each queued frame
	ended   bool  // no more input will come

	playing, hasPlayed bool
	firstAt, resumeAt  time.Duration
	underruns          int
	// unreported is an underrun that macOS reports only with the next frame.
	unreported bool

	file    *userfiles.GrowingWAV // nil without one
	samples []float32
}

func newPlayer(r *instance) (*player, error) {
	p := &player{instance: r, format: r.request.Format, bounds: r.Bounds(r.request)}
	if r.Upstream && r.Platform == contract.Linux {
		p.bounds.Slots = 0
	}
	if r.Output != "" {
		var err error
		p.file, err = userfiles.ClaimWAV(r.Output, audio.Format{Rate: p.format.Rate, Channels: p.format.Channels, Encoding: audio.Float32})
		if err != nil {
			return nil, failure{code: r.perPlatform("output_device_missing", "output_initialization_failed", "output_device_missing"), message: err.Error()}
		}
	}
	return p, nil
}

func (p *player) queued() int { return p.pcm.Len() / p.format.Stride() }

// longestFrame is the frame limit, which Linux rounds up.
func (p *player) longestFrame() int {
	if p.Platform == contract.Linux {
		return (p.format.Rate*int(p.bounds.Frame.Milliseconds()) + 999) / 1000
	}
	return p.format.SamplesIn(p.bounds.Frame)
}

// enqueue reports false if there is no room.
func (p *player) enqueue(frame cpv1.Audio) bool {
	if p.bounds.Slots > 0 && len(p.lengths) == p.bounds.Slots ||
		p.bounds.Slots == 0 && p.queued()+frame.Samples() > p.format.SamplesIn(p.bounds.Capacity) {
		return false
	}
	if p.unreported {
		p.unreported = false
		p.reportState(contract.Rebuffering, "")
	}
	if p.queued() == 0 {
		p.firstAt = p.now
	}
	p.pcm.Write(frame.PCM)
	p.lengths = append(p.lengths, frame.Samples())
	return true
}

func (p *player) startIfPrimed(full bool) {
	if p.playing || p.queued() == 0 {
		return
	}
	// Windows starts on time alone too.
	waited := p.Platform == contract.Win32 && p.now-p.firstAt >= p.bounds.Prebuffer
	full = full || len(p.lengths) == p.bounds.Slots
	if !full && !waited && !p.ended && p.queued() < p.format.SamplesIn(p.bounds.Prebuffer) {
		return
	}
	if !p.hasPlayed {
		p.resumeAt = max(p.resumeAt, p.now+time.Duration(p.request.DelayMs)*time.Millisecond)
		p.reportState(contract.Running, "jitter_buffer_primed")
	} else {
		p.reportState(contract.Running, "jitter_buffer_recovered")
	}
	p.playing, p.hasPlayed = true, true
}

func (p *player) reportState(state, reason string) {
	status := p.Status(state).Message()
	if p.Platform != contract.Win32 {
		status["underruns"] = p.underruns
		if reason != "" {
			status["reason"] = reason
		}
		if state == contract.Running {
			status["bufferedMs"] = p.queued() * 1000 / p.format.Rate
		} else {
			status["targetBufferedMs"] = p.bounds.Prebuffer.Milliseconds()
		}
	}
	p.stdout.send(cpv1.TypeStatus, status)
}

// play gives the device one period.
func (p *player) play() error {
	if fault, due := p.faults.take(stall, p.now); due {
		p.resumeAt = p.now + fault.For
	}
	if !p.playing || p.now <= p.resumeAt {
		return nil
	}
	wanted := p.samplesDue()
	if p.takeFault(underrun) {
		wanted = p.queued() + 1
	}
	dry := wanted > p.queued() && !p.ended
	if err := p.record(p.dequeue(min(wanted, p.queued()))); err != nil || !dry || p.request.Mode == contract.Passthrough {
		return err
	}
	p.playing = false
	p.underruns++
	switch p.Platform {
	case contract.Darwin:
		p.unreported = true
	case contract.Linux:
		p.reportState(contract.Rebuffering, "output_underrun")
	default:
		return failure{code: "output_underrun", message: "the queue ran dry"}
	}
	return nil
}

func (p *player) dequeue(samples int) []byte {
	pcm := p.pcm.Next(samples * p.format.Stride())
	for samples > 0 {
		used := min(samples, p.lengths[0])
		samples -= used
		p.lengths[0] -= used
		if p.lengths[0] == 0 {
			p.lengths = slices.Delete(p.lengths, 0, 1)
		}
	}
	return pcm
}

func (p *player) record(pcm []byte) error {
	if p.file == nil || len(pcm) == 0 {
		return nil
	}
	p.samples = cpv1.AppendSamples(p.samples[:0], pcm)
	err := p.file.WriteFloat32(p.samples)
	if p.now%syncInterval == 0 || p.queued() == 0 {
		err = p.file.Sync()
	}
	return p.fileFailure(err)
}

func (p *player) fileFailure(err error) error {
	if err == nil {
		return nil
	}
	return failure{code: p.perPlatform("output_enqueue_failed", "output_failed", "output_buffer_failed"), message: userfiles.Explain(p.Output, err).Error()}
}

func (p *player) close() error {
	if p.file == nil {
		return nil
	}
	return p.fileFailure(p.file.Close())
}
