package fleet

import (
	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/internal/console/logbook"
	"github.com/isaac-tools/isaac-sim/internal/run/trace"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

const profileAdvice = "the wire profile is the likely cause: our type ids and layouts are assumed. " +
	"See them with `isaac-sim profile`, and pass your own with --profile"

const portHint = "hint: a host is attached but does not acknowledge HELLO; " + profileAdvice

// helloHints are logged when HELLO goes unanswered. The key is the name of the link.
var helloHints = func() map[string]string {
	hints := map[string]string{}
	for _, d := range new(Transports).drivers() {
		hints[d.link.Name] = d.helloHint
	}
	return hints
}()

// These are the counts at which the log suggests that the profile is wrong.
const (
	unknownFramesForHint = 3
	helloRepeatsForHint  = 2
)

// watcher turns one robot's events into log lines.
type watcher struct {
	log           *logbook.Logger
	name          string
	severalBoards bool

	unknownFrames int
	helloRepeats  map[string]int // by link
}

// Watch makes a robot log its events, and if traced its frames and their fates.
func Watch(config *sim.Config, log *logbook.Logger, traced bool) {
	w := &watcher{log: log, name: config.Name(), severalBoards: len(config.Body.Boards) > 1}
	observer := sim.Observer{Event: w.onEvent}
	if profile, body := config.Profile, config.Body; traced {
		observer.Passage = func(p sim.Passage) {
			a := trace.Of(p, profile, body)
			log.Printf("%9.3f %s %s %s %s", p.At.Seconds(), w.name, p.Link, arrows[p.Direction], trace.Line(a.Text, a.Outcome, a.Sent))
		}
	}
	config.Observe(observer)
}

// arrows point away from the robot for a frame to the host.
var arrows = map[protocol.Direction]string{protocol.ToHost: "->", protocol.ToBoard: "<-"}

func (w *watcher) onEvent(event sim.Event) {
	if event.Kind != boards.HelloUnanswered && w.log.Admit(string(event.Kind)) {
		where := w.name
		if w.severalBoards && event.Board != "" {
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
		w.log.Suppress(helloHints[event.Link])
	case boards.UnknownType, boards.Malformed:
		w.unknownFrames++
		if w.unknownFrames == unknownFramesForHint {
			w.log.Once("hint: the host keeps sending frames that this board does not know; " + profileAdvice)
		}
	case boards.HelloUnanswered:
		if w.helloRepeats == nil {
			w.helloRepeats = map[string]int{}
		}
		w.helloRepeats[event.Link]++
		if hint := helloHints[event.Link]; hint != "" && w.helloRepeats[event.Link] == helloRepeatsForHint {
			w.log.Once(hint)
		}
	}
}
