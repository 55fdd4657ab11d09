package sim

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/protocol/pairing"
)

// hardware is a robot, seen as boards.Hardware.
type hardware Robot

// commandUnits is one step of CMD_ACTUATOR's value, in the units of physics.
var commandUnits = map[bodies.ActuatorKind]float64{bodies.DCMotor: 1e-3, bodies.Servo: 1e-6, bodies.Stepper: 1}

func (h *hardware) Drive(actuator, value int) {
	h.physics.Command(actuator, float64(value)*commandUnits[h.config.Body.Actuators[actuator].Kind])
}

func (h *hardware) Ticks(actuator int) int { return int(h.physics.Ticks(actuator)) }

func (h *hardware) Sample(sensor int, values *[protocol.MaxValues]float64) bool {
	return h.physics.Sample(sensor, values) && (len(h.active) == 0 || (*Robot)(h).distort(sensor, values))
}

func (h *hardware) Power() boards.Power {
	charger, cell := h.physics.Charger(), h.physics.Cell()
	return boards.Power{
		ExternalPower: charger.ExternalPower, Charging: charger.Charging, Charged: charger.Charged, Fault: charger.Fault,
		Voltage: cell.Voltage, SoC: cell.SoC,
	}
}

func (h *hardware) ShutDown() { (*Robot)(h).beginOutage(flatCell) }

var errStoreFault = errors.New("a fault has broken it")

func (h *hardware) Store(memory boards.Memory) (done bool, err error) {
	if h.nodes[0].quirks.StoreIsBroken {
		return true, errStoreFault
	}
	if !h.config.Persists {
		h.memory = memory
		return true, nil
	}
	h.writing = &memory
	h.effects = append(h.effects, Effect{Kind: Persist, At: h.now, Memory: h.writing})
	return false, nil
}

// keyAttempts bounds the search for a key. Random bytes fail to be one about
// once in 2^128 times, so a source that fails this often is not random.
const keyAttempts = 4

func (h *hardware) NewKey() ([]byte, error) {
	key, random := make([]byte, 32), h.streams("identity")
	for range keyAttempts {
		if len(h.entropy) == 0 && h.config.Entropy != nil {
			_, err := io.ReadFull(h.config.Entropy, key)
			(*Robot)(h).mustApply(h.now, Input{Kind: Entropy, Bytes: key, Text: ErrorText(err)})
		}
		if len(h.entropy) == 0 {
			for i := range key {
				key[i] = byte(random.Uint32())
			}
		} else {
			given := h.entropy[0]
			if key, h.entropy = given.Bytes, h.entropy[1:]; given.Text != "" {
				return nil, fmt.Errorf("reading Config.Entropy: %s", given.Text)
			}
		}
		if pairing.ValidKey(key) {
			return key, nil
		}
	}
	return nil, errors.New("the bytes of Config.Entropy are not random")
}

func (h *hardware) Reconnect() {
	r := (*Robot)(h)
	r.after(0, func() {
		for i := range r.config.Links {
			if l := &r.links[i]; l.dials() {
				l.toHost.flush() // an orderly close loses nothing, however slow the link
				l.restartSession()
			}
		}
		r.applyFaults()
	})
}

func (h *hardware) Play(samples []int16) {
	h.played += len(samples)
	(*Robot)(h).showSound(samples)
}

func (h *hardware) Listen(samples []int16, firstOfCapture bool) {
	clear(samples)
	if len(h.sound) == 0 && h.config.Microphone != nil {
		h.config.Microphone.Listen(samples, firstOfCapture)
		(*Robot)(h).mustApply(h.now, Input{Kind: Sound, Samples: samples})
	}
	h.sound = slices.Delete(h.sound, 0, copy(samples, h.sound))
}

func (h *hardware) CallVoice(request *boards.VoiceRequest) {
	h.calls, h.calling = h.calls+1, true
	h.effects = append(h.effects, Effect{Kind: CallVoice, At: h.now, Voice: request, Number: h.calls})
}
