package broker

import (
	"context"

	"github.com/isaac-tools/isaac-sim/internal/transport/stepped"
)

// steppedLink is a link whose attempts are run by a task, on virtual time.
type steppedLink struct {
	*link
	stepper *stepper
	task    *stepped.Task

	robotID   string
	isOpen    bool   // the latest Open has been neither hung up nor given its Down
	hungUp    int    // attempts that Hangup has ended, which are owed a Down
	up        *route // nil unless it is subscribed
	downTopic string
}

func (s *stepper) newLink(base *link) *steppedLink {
	l := &steppedLink{link: base, stepper: s}
	l.task = s.loop.NewTask(l.step)
	s.links[l] = struct{}{}
	return l
}

func (l *steppedLink) Open(robotID string) {
	l.Hangup()
	l.robotID, l.isOpen = robotID, true
	l.task.Wake()
}

func (l *steppedLink) Hangup() {
	if l.isOpen {
		l.end()
		l.hungUp++
		l.task.Wake()
	}
}

func (l *steppedLink) Close() error {
	l.stepper.loop.Closing(func() {
		l.end()
		l.task.Stop()
		delete(l.stepper.links, l)
	})
	return nil
}

func (l *steppedLink) end() {
	if l.up != nil {
		l.unsubscribe(l.downTopic)
	}
	l.isOpen, l.up = false, nil
	delete(l.stepper.awaiting, l)
}

func (l *steppedLink) step() {
	for ; l.hungUp > 0; l.hungUp-- {
		l.robot.Down(nil)
	}
	if !l.isOpen {
		return
	}
	var err error
	if l.up == nil {
		l.up, l.downTopic, err = l.subscribe(l.robotID, l.receive)
	} else if l.broker.isStopped() {
		err = errStopped
	}
	switch {
	case err != nil:
		l.end()
		l.robot.Down(err)
	case l.active.Load() != nil:
	case l.awaitsSubscriber.Load() && !l.up.hasSubscriber():
		l.stepper.awaiting[l] = struct{}{}
	default:
		delete(l.stepper.awaiting, l)
		l.awaitsSubscriber.Store(false)
		l.begin(context.Background(), l.up, l.downTopic)
	}
}

// receive keeps a message until mochi has returned, which may be on another goroutine.
func (l *steppedLink) receive(up *route, payload []byte) {
	if l.active.Load() == up {
		l.stepper.inbound = append(l.stepper.inbound, inbound{link: l, up: up, payload: payload})
	}
}
