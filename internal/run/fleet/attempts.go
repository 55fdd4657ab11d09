package fleet

import (
	"cmp"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/transport"
)

// answerTime is how long a broker may take to answer before that is reported.
const answerTime = time.Second

// attempts records the robots' attempts to connect to the --mqtt broker.
type attempts struct {
	mutex       sync.Mutex
	waiting     int
	firstAt     time.Time
	connected   bool // ever
	lastFailure error
}

// WhyNeverConnected gives the reason if robots have tried the --mqtt broker and
// none has connected. It returns "" otherwise, as when faults keep them from
// trying. Call it before Close, which cancels the attempts in progress.
func (f *Fleet) WhyNeverConnected() string {
	const lead = "no robot ever connected to the broker: "
	a := &f.attempts
	a.mutex.Lock()
	defer a.mutex.Unlock()
	waited := time.Since(a.firstAt)
	if f.stepper != nil {
		waited = f.Now()
	}
	switch {
	case a.connected:
	case a.lastFailure != nil:
		return lead + a.lastFailure.Error()
	case a.waiting > 0 && waited >= answerTime:
		return lead + f.Ready.MQTT + " has not answered"
	}
	return ""
}

func (a *attempts) update(change func()) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	change()
}

// trackedLink and trackedRobot are the two ends of a link that reports to attempts.
type (
	trackedLink struct {
		transport.Link
		*attempts
	}
	trackedRobot struct {
		transport.Robot
		*attempts
	}
)

func (l trackedLink) Start(robot transport.Robot) { l.Link.Start(trackedRobot{robot, l.attempts}) }

func (l trackedLink) Open(robotID string) {
	l.update(func() { l.waiting, l.firstAt = l.waiting+1, cmp.Or(l.firstAt, time.Now()) })
	l.Link.Open(robotID)
}

func (r trackedRobot) Up(peer string) {
	r.update(func() { r.connected = true })
	r.Robot.Up(peer)
}

func (r trackedRobot) Down(cause error) {
	r.update(func() {
		r.waiting--
		if cause != nil {
			r.lastFailure = cause
		}
	})
	r.Robot.Down(cause)
}
