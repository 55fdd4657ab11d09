package peripherals

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/internal/cpv1/host"
	"github.com/isaac-tools/isaac-sim/internal/files/audio"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

// These are in samples.
const (
	// micLatency is how far a capture lags the helper, so that a late frame leaves no gap.
	micLatency  = protocol.SampleRate / 5
	maxBuffered = 2 * protocol.SampleRate
)

// helperMic is a robot's microphone, fed by a CPV1 capture helper.
type helperMic struct {
	program host.Program
	route   *host.Program

	resampler       *audio.Resampler
	mono, resampled []float32

	mutex    sync.Mutex
	buffered []int16
	// refilling holds sound back until micLatency is buffered again, so that a
	// late helper makes one gap and not many.
	refilling bool
	waited    int // samples of silence given while sound was held back
}

func (m *helperMic) run(ctx context.Context, log func(string, ...any)) error {
	return host.Capture(ctx, m.program, m.route, host.Listener{
		State: func(h contract.Helper, state string) { log("microphone: the %v helper is %s", h, state) },
		Audio: m.receive,
	})
}

func (m *helperMic) receive(frame cpv1.Audio) {
	if m.resampler == nil {
		m.resampler = audio.NewResampler(frame.Rate, protocol.SampleRate)
	}
	m.mono = cpv1.AppendSamples(m.mono[:0], frame.PCM)
	for i := range frame.Samples() {
		mean := (m.mono[i*frame.Channels] + m.mono[(i+1)*frame.Channels-1]) / 2
		if math.IsNaN(float64(mean)) {
			mean = 0
		}
		m.mono[i] = mean
	}
	m.resampled = m.resampler.Process(m.resampled[:0], m.mono[:frame.Samples()])
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, sample := range m.resampled {
		m.buffered = append(m.buffered, audio.ToPCM16(sample))
	}
	if len(m.buffered) > maxBuffered {
		m.dropOldest()
	}
}

func (m *helperMic) dropOldest() {
	m.buffered = slices.Delete(m.buffered, 0, max(0, len(m.buffered)-micLatency))
}

// Listen implements sim.Microphone.
func (m *helperMic) Listen(samples []int16, firstOfCapture bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if firstOfCapture {
		m.dropOldest()
		m.refilling, m.waited = true, 0
	}
	if m.refilling && len(m.buffered) < micLatency && m.waited < micLatency {
		if len(m.buffered) > 0 {
			m.waited += len(samples)
		}
		return
	}
	count := copy(samples, m.buffered)
	m.buffered, m.refilling, m.waited = slices.Delete(m.buffered, 0, count), count < len(samples), 0
}
