package fleet

import (
	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/internal/console/logbook"
	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

const profileAdvice = "the wire profile is the likely cause: our type ids and layouts are assumed. " +
	"See them with `isaac-sim profile`, and pass your own with --profile"

var (
	portHint = "hint: a host is attached but does not acknowledge HELLO; " + profileAdvice
	mqttHint = "hint: no host on MQTT has acknowledged HELLO yet. If yours is subscribed to " + protocol.UpTopic("+") + ", " + profileAdvice
	// unansweredHints are for a HELLO that is repeated in vain, by the name of its link.
	unansweredHints = map[string]string{sim.USB.Name: portHint, tcpLink.Name: portHint, sim.MQTT.Name: mqttHint, brokerLink.Name: mqttHint}
)

// How much evidence a hint about the profile needs.
const (
	strangeFramesForHint = 3
	helloRepeatsForHint  = 2
)

// watcher turns one robot's events into log lines.
type watcher struct {
	log   *logbook.Logger
	name  string
	multi bool // the robot has several boards

	strangeFrames int
	helloRepeats  map[string]int // by link
}

// Watch makes a robot log its events, and with trace its frames.
func Watch(config *sim.Config, log *logbook.Logger, trace bool) {
	w := &watcher{log: log, name: config.Name(), multi: len(config.Body.Boards) > 1}
	observer := sim.Observer{Event: w.onEvent}
	if profile, body := config.Profile, config.Body; trace {
		observer.Frame = func(t sim.Traffic) {
			log.Printf("%9.3f %s %s %s %s", t.At.Seconds(), w.name, t.Link, arrows[t.Direction],
				frametext.Describe(profile, t.Frame, framespec.PartNames(body, t.Board)))
		}
	}
	config.Observe(observer)
}

// arrows point away from the robot for a frame to the host.
var arrows = map[protocol.Direction]string{protocol.ToHost: "->", protocol.ToBoard: "<-"}

func (w *watcher) onEvent(event sim.Event) {
	if event.Kind != boards.HelloUnanswered && w.log.Admit(string(event.Kind)) {
		where := w.name
		if w.multi && event.Board != "" {
			where += "/" + event.Board
		}
		if event.Link != "" {
			where += " " + event.Link
		}
		w.log.Printf("%9.3f %s: %s", event.At.Seconds(), where, event.Text)
	}
	w.hint(event)
}

func (w *watcher) hint(event sim.Event) {
	switch event.Kind {
	case boards.Acknowledged:
		delete(w.helloRepeats, event.Link)
		// A host that answers any robot has the right profile, however slow it is for the rest.
		w.log.Suppress(unansweredHints[event.Link])
	case boards.UnknownType, boards.Malformed:
		w.strangeFrames++
		if w.strangeFrames == strangeFramesForHint {
			w.log.Once("hint: the host keeps sending frames that this board does not know; " + profileAdvice)
		}
	case boards.HelloUnanswered:
		if w.helloRepeats == nil {
			w.helloRepeats = map[string]int{}
		}
		w.helloRepeats[event.Link]++
		if hint := unansweredHints[event.Link]; hint != "" && w.helloRepeats[event.Link] == helloRepeatsForHint {
			w.log.Once(hint)
		}
	}
}
