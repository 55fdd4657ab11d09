// Package refhost is `isaac-sim host`: the logic of sim/host on a real serial
// port, TCP port or broker, with a screen and a keyboard.
package refhost

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

const (
	// tickInterval is how often timers run, and so how late a PING can be.
	tickInterval = 5 * time.Millisecond
	// keyBacklog is how many key presses may wait for the next tick.
	keyBacklog = 64
	// helloGrace is how late a repeated HELLO may be.
	helloGrace = 200 * time.Millisecond
	// pingStagger, from one robot to the next, spreads a fleet's pings over their interval.
	pingStagger = 37 * time.Millisecond
)

// Options configures Run.
type Options struct {
	Connection Connection
	Profile    *protocol.Profile
	// Body is the robot's, if known. Otherwise a built-in is recognised by its hash.
	Body *bodies.Body
	// Drive is sent in teleop to each robot that attaches, by actuator id or index.
	Drive map[string]int
	Trace bool // show streamed frames too, and PING and PONG

	Keys *os.File  // read only if it and Out are terminals
	Out  io.Writer // frames
	Log  io.Writer // notices
}

// Check fails if Drive names an actuator that Body lacks.
func (o *Options) Check() (err error) {
	if o.Body != nil {
		_, err = driveCommand(o.Drive, o.Body)
	}
	return err
}

// station is a host that serves every robot on a line.
type station struct {
	Options
	line   *Line
	keys   chan key
	screen *screen
	peers  map[string]*peer
	// shown is the robot whose frames are on the screen, and that the keys drive.
	shown    *peer
	builtIns map[[32]byte]*bodies.Body
	ended    Tally // of the sessions that have ended
	tickDue  time.Duration
	// failure is why the last attempt to connect failed, or nil if it did not.
	failure    error
	up, everUp bool
	drove      bool // some robot has been driven
	steered    bool // a key has taken over from Options.Drive
}

// Run serves robots until ctx ends or the user quits, and then stops those that
// it drove. It reconnects as needed, and fails if it never connected.
func Run(ctx context.Context, options Options) (_ Tally, err error) {
	s := &station{Options: options, line: options.Connection.open(true), keys: make(chan key, keyBacklog), peers: map[string]*peer{}}
	s.line.servesAll, s.line.onChange = true, s.onConnectionChange
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	s.screen = newScreen(options.Keys, options.Out, options.Log)
	defer s.screen.close()
	if s.screen.keys != nil {
		go readKeys(s.screen.keys, func(k key) { s.keys <- k }, quit)
	}

	_ = s.line.Serve(ctx, sim.Never, Handler{s.receive, s.poll}) // it fails only when ctx ends
	s.handleKeys()
	for _, p := range s.peers {
		if p.driven {
			s.send(p, &protocol.CmdStop{})
			p.flush()
		}
	}
	s.line.Close()
	if !s.everUp && s.failure != nil {
		err = fmt.Errorf("never reached %s: %w", s.Connection.name, s.failure)
	} else if len(options.Drive) > 0 && !s.drove {
		err = errors.New("--drive was never sent to a robot")
	}
	return s.tally(), err
}

func (s *station) onConnectionChange(down error) {
	name := s.Connection.name
	switch {
	case down == nil:
		s.up, s.everUp, s.failure = true, true, nil
		s.screen.notice("connected to " + name)
		return
	case s.up:
		s.screen.notice(fmt.Sprintf("lost %s (%v); reconnecting", name, down))
	default:
		s.failure = down
		if notice := fmt.Sprintf("waiting for %s: %v", name, down); notice != s.screen.lastNotice {
			s.screen.notice(notice)
		}
	}
	for _, p := range s.peers {
		s.ended.add(p)
	}
	clear(s.peers)
	s.up, s.shown = false, nil
}

func (s *station) receive(d Delivery) {
	p, known := s.peers[d.Robot]
	if !known {
		p = s.attach(d)
	}
	p.Input(s.line.Now(), d.Data)
	if p.Hello != p.hello {
		s.onHello(p)
	}
	p.flush()
}

// poll runs the timers of all robots together, once in each tickInterval.
func (s *station) poll(now time.Duration) (due time.Duration, done bool) {
	if now < s.tickDue {
		return s.tickDue, false
	}
	s.tickDue = now + tickInterval
	s.handleKeys()
	for _, p := range s.peers {
		if p.NextDue() <= now {
			p.Advance(s.line.Now())
		}
		if !p.started && now >= p.trustedAt {
			s.startDriving(p)
		}
		p.flush()
	}
	s.showLatest(now)
	return s.tickDue, s.screen.out.Broken()
}

func (s *station) handleKeys() {
	for range len(s.keys) {
		s.onKey(<-s.keys)
	}
}
