package fleet

import (
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/internal/console/logbook"
	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

func TestATraceShowsFatesAndSlips(t *testing.T) {
	var text strings.Builder
	log := logbook.New(&text)
	config := sim.Config{Body: simtest.Body(t, "isaac"), Profile: protocol.DefaultProfile()}
	Watch(&config, log, true)
	r := simtest.With(t, config)
	r.Fault("{on: usb, do: drop, type: NACK}")
	r.Write([]byte("\xa5\x5a\x00\x00\x11\x04\xf4\x06"))
	log.Close()
	for _, want := range []string{"usb <- CMD_STOP #4", "expected 0xF406. Likely slip: the CRC's bytes are swapped", "[refused with NACK", "seq=4 [dropped by a fault]"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("the trace lacks %q:\n%s", want, text.String())
		}
	}
}

func TestTheProfileIsBlamedOnlyIfNoRobotIsAcknowledged(t *testing.T) {
	for _, anotherIsAcknowledged := range []bool{false, true} {
		var text strings.Builder
		log := logbook.New(&text)
		waiting, other := &watcher{log: log}, &watcher{log: log}
		if anotherIsAcknowledged {
			other.onEvent(sim.Event{Kind: boards.Acknowledged, Link: sim.MQTT.Name})
		}
		for range helloRepeatsForHint {
			waiting.onEvent(sim.Event{Kind: boards.HelloUnanswered, Link: sim.MQTT.Name})
		}
		log.Close()
		if strings.Contains(text.String(), "wire profile") == anotherIsAcknowledged {
			t.Errorf("with another robot acknowledged %v, the log is %q", anotherIsAcknowledged, text.String())
		}
	}
}
