package fleet

import (
	"cmp"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/transport"
)

// answerTime is how long a broker has before its silence counts against it.
const answerTime = time.Second

// dials is how the robots' attempts on the --mqtt broker have fared.
type dials struct {
	mutex       sync.Mutex
	waiting     int
	firstAt     time.Time
	connected   bool // ever
	lastFailure error
}

// WhyNeverConnected explains a run whose robots have dialled the --mqtt broker,
// and all in vain. It is "" otherwise, as when faults keep them from dialling.
// Call it before Close, which calls off the attempts that still wait.
func (f *Fleet) WhyNeverConnected() string {
	const lead = "no robot ever connected to the broker: "
	d := &f.dials
	d.mutex.Lock()
	defer d.mutex.Unlock()
	switch {
	case d.connected:
	case d.lastFailure != nil:
		return lead + d.lastFailure.Error()
	case d.waiting > 0 && time.Since(d.firstAt) >= answerTime:
		return lead + f.Ready.MQTT + " has not answered"
	}
	return ""
}

func (d *dials) note(change func()) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	change()
}

// notedLink and notedRobot are the two ends of a link that reports to dials.
type (
	notedLink struct {
		transport.Link
		*dials
	}
	notedRobot struct {
		transport.Robot
		*dials
	}
)

func (l notedLink) Start(robot transport.Robot) { l.Link.Start(notedRobot{robot, l.dials}) }

func (l notedLink) Open(robotID string) {
	l.note(func() { l.waiting, l.firstAt = l.waiting+1, cmp.Or(l.firstAt, time.Now()) })
	l.Link.Open(robotID)
}

func (r notedRobot) Up(peer string) {
	r.note(func() { r.connected = true })
	r.Robot.Up(peer)
}

func (r notedRobot) Down(cause error) {
	r.note(func() {
		r.waiting--
		if cause != nil {
			r.lastFailure = cause
		}
	})
	r.Robot.Down(cause)
}
