package fleet

import (
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/internal/console/logbook"
	"github.com/isaac-tools/isaac-sim/sim"
)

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
