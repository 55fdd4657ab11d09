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

// In samples.
const (
	// micCushion is how far a capture lags the helper, to ride out late frames.
	micCushion = protocol.SampleRate / 5
	maxUnheard = 2 * protocol.SampleRate
)

// helperMic is a robot's microphone, fed by a CPV1 capture helper.
type helperMic struct {
	program host.Program
	route   *host.Program

	resampler       *audio.Resampler
	mono, resampled []float32

	mutex   sync.Mutex
	unheard []int16
	// refilling holds sound back until there is a cushion again, so that a late
	// helper makes one gap and not many.
	refilling bool
	waited    int // samples of silence given while sound was held back
}

func (m *helperMic) run(ctx context.Context, log func(string, ...any)) error {
	return host.Capture(ctx, m.program, m.route, host.Listener{
		State: func(h contract.Helper, state string) { log("microphone: the %v helper is %s", h, state) },
		Audio: m.hear,
	})
}

func (m *helperMic) hear(frame cpv1.Audio) {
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
		m.unheard = append(m.unheard, audio.ToPCM16(sample))
	}
	if len(m.unheard) > maxUnheard {
		m.keepCushion()
	}
}

func (m *helperMic) keepCushion() {
	m.unheard = slices.Delete(m.unheard, 0, max(0, len(m.unheard)-micCushion))
}

// Listen implements sim.Microphone.
func (m *helperMic) Listen(samples []int16, firstOfCapture bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if firstOfCapture {
		m.keepCushion()
		m.refilling, m.waited = true, 0
	}
	if m.refilling && len(m.unheard) < micCushion && m.waited < micCushion {
		if len(m.unheard) > 0 {
			m.waited += len(samples)
		}
		return
	}
	count := copy(samples, m.unheard)
	m.unheard, m.refilling, m.waited = slices.Delete(m.unheard, 0, count), count < len(samples), 0
}
