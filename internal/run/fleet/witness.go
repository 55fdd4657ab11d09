package fleet

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

const (
	// attention is how long, on the wall clock, frames are decoded after a call of Readings.
	attention = 30 * time.Second
	// brokerSilence is how long a host behind a broker may be silent and still count as reading.
	brokerSilence = 4 * protocol.PingInterval
)

// Stamped is a value, and the robot's time when it came.
type Stamped[T any] struct {
	Value T
	At    time.Duration
}

// Readings are the last that reached a host, after every fault, by the global index of their part.
type Readings struct {
	// Since is when the witness began to keep them.
	Since   time.Duration
	Sensors map[int]Stamped[protocol.Reading]
	Ticks   map[int]Stamped[int]
}

// Witness remembers what a robot itself does not keep. Use it only within Member.Do.
type Witness struct {
	// SafetyStops has the count of each board's stops and the time of the last, by the board's id.
	SafetyStops map[string]Stamped[int]
	// Pairing is the name of the status that ended the last challenge, or "".
	Pairing Stamped[string]

	profile *protocol.Profile
	links   []witnessedLink

	// These are set only while someone asks for readings, so that other robots decode nothing.
	readings *Readings
	parser   *protocol.Parser
	askedAt  time.Time
}

type witnessedLink struct {
	viaBroker bool
	heardAt   time.Duration
	decoder   protocol.Decoder
}

// newWitness adds a witness to a robot that is yet to be built.
func newWitness(config *sim.Config) *Witness {
	w := &Witness{profile: cmp.Or(config.Profile, protocol.DefaultProfile())}
	links := config.Links
	if links == nil {
		links = []sim.Link{sim.DefaultLink(config.Body)}
	}
	for _, link := range links {
		w.links = append(w.links, witnessedLink{viaBroker: link.Transport.Kind().Dials, heardAt: -brokerSilence})
	}
	config.Observe(sim.Observer{Event: w.onEvent, HostBytes: w.onHostBytes})
	return w
}

// Readings returns what hosts have read, and keeps that up to date for a while.
// The first call finds none, as does one after a long gap.
func (w *Witness) Readings(now time.Duration) *Readings {
	if w.readings == nil {
		w.readings = &Readings{now, map[int]Stamped[protocol.Reading]{}, map[int]Stamped[int]{}}
		w.parser = w.profile.NewParser()
		for i := range w.links {
			w.links[i].decoder.Reset()
		}
	}
	w.askedAt = time.Now()
	return w.readings
}

func (w *Witness) onEvent(event sim.Event) {
	switch event.Kind {
	case boards.SafetyStop:
		if w.SafetyStops == nil {
			w.SafetyStops = map[string]Stamped[int]{}
		}
		w.SafetyStops[event.Board] = Stamped[int]{w.SafetyStops[event.Board].Value + 1, event.At}
	case boards.ConsentWanted:
		w.Pairing = Stamped[string]{}
	case boards.PairingEnded:
		if status := strings.TrimPrefix(event.Text, "pairing: "); slices.Contains(protocol.PairStatuses.Names(), status) {
			w.Pairing = Stamped[string]{status, event.At}
		}
	default:
	}
}

func (w *Witness) onHostBytes(at time.Duration, link int, direction protocol.Direction, data []byte) {
	switch l := &w.links[link]; {
	case direction == protocol.ToBoard:
		l.heardAt = at
	case w.readings == nil || l.viaBroker && at-l.heardAt >= brokerSilence:
	case time.Since(w.askedAt) > attention:
		w.readings, w.parser = nil, nil
	default:
		l.decoder.Arrived(at)
		for frame, rest := l.decoder.Next(data); frame != nil; frame, rest = l.decoder.Next(rest) {
			w.keep(at, frame)
		}
	}
}

// keep passes over a frame that a host could not read.
func (w *Witness) keep(at time.Duration, frame protocol.Frame) {
	switch m, _ := w.parser.Accept(frame, protocol.ToHost); m := m.(type) {
	case *protocol.Sense:
		for _, reading := range m.Readings {
			w.readings.Sensors[reading.Index] = Stamped[protocol.Reading]{reading, at}
		}
	case *protocol.Enc:
		for _, entry := range m.Entries {
			w.readings.Ticks[entry.Index] = Stamped[int]{entry.Value, at}
		}
	}
}
