package ptyport

import (
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/stepped"
)

// sweepOnce spares a batch of short runs a search of the temporary folder for each.
var sweepOnce = sync.OnceFunc(sweepPrivateFolders)

// NewSteppedHub is like NewHub, for ports that loop drives on virtual time.
func NewSteppedHub(loop *stepped.Loop) (*Hub, error) {
	watcher, err := openWatcher()
	if err != nil {
		return nil, err
	}
	sweepOnce()
	// This task is older than the ports' tasks, so it runs before them in each Poll.
	watching := loop.NewTask(watcher.drain)
	watching.Watch(watcher.fd, false)
	return &Hub{
		watcher: watcher, timing: defaultTiming, ports: map[string]*Port{}, now: loop.Now,
		newDriver: func(port *Port) driver {
			d := &steppedDriver{port: port, loop: loop}
			d.task = loop.NewTask(d.step)
			return d
		},
		stopWatching: func() error {
			loop.Closing(watching.Stop)
			go unix.Close(watcher.fd) // the kernel takes 10 ms or more, and nothing depends on it
			return nil
		},
	}, nil
}

// steppedDriver runs a port on virtual time, as a task of a loop.
type steppedDriver struct {
	port   *Port
	loop   *stepped.Loop
	task   *stepped.Task
	robot  transport.Robot // nil before Start
	server *server         // nil while unplugged
	failed bool            // the last try to plug the port back in failed
}

func (d *steppedDriver) openTerminal() (device, error) {
	d.loop.NoteSent() // a host may be watching for the symlink
	return openSteppedTerminal(d.port.hub.watcher, d.loop, d.task)
}

func (d *steppedDriver) start(robot transport.Robot) {
	d.robot, d.server = robot, d.port.newServer(robot)
	d.task.Wake()
}

func (d *steppedDriver) signal() { d.task.Wake() }
func (d *steppedDriver) stop()   { d.loop.Closing(d.task.Stop) }

func (d *steppedDriver) step() {
	if d.robot == nil {
		return
	}
	if d.server != nil {
		wasLingering := !d.server.lingerUntil.IsZero()
		due, done := d.server.step()
		if !wasLingering && !d.server.lingerUntil.IsZero() {
			d.loop.NoteSent() // the symlink has gone
		}
		if !done {
			d.task.Watch(d.port.term.(*steppedTerminal).fd, d.port.out.blocked())
			d.task.WakeAt(due)
			return
		}
		d.task.Watch(-1, false)
		d.server.finish(nil)
		d.server = nil
	}
	d.task.WakeAt(time.Time{})
	if d.failed = d.port.replug(d.robot, d.failed); d.failed {
		d.task.WakeAt(d.loop.Now().Add(d.port.hub.timing.replug))
	} else if d.port.term != nil {
		d.start(d.robot)
	}
}
