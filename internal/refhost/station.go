// Package refhost is `isaac-sim host`: the logic of sim/host on a real serial
// port, TCP port or broker, with a screen and a keyboard.
package refhost

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
)

const (
	// tickInterval is how often timers run, and so how late a PING can be.
	tickInterval = 5 * time.Millisecond
	// helloGrace is how late a repeated HELLO may be.
	helloGrace = 200 * time.Millisecond
	// pingStagger, from one robot to the next, spreads a fleet's pings over their interval.
	pingStagger = 37 * time.Millisecond
)

// Options describe a host.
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

// station is the host's state. Its lock guards all of it, the screen included.
type station struct {
	sync.Mutex
	Options
	start  time.Time
	screen *screen
	peers  map[string]*peer
	// shown is the robot whose frames are on the screen, and that the keys drive.
	shown    *peer
	builtIns map[[32]byte]*bodies.Body
	heard    map[string]bool // every robot so far
	ended    Tally           // of the sessions that have
	closed   bool
	// drove says that some robot was driven, and steered that a key has taken
	// over from Options.Drive.
	drove, steered bool
}

// Run serves robots until ctx ends or the user quits, and then stops what it drove.
func Run(ctx context.Context, options Options) (Tally, error) {
	s := &station{Options: options, start: time.Now(), peers: map[string]*peer{}, heard: map[string]bool{}}
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	s.screen = newScreen(options.Keys, options.Out, options.Log)
	defer s.screen.close()
	if s.screen.keys != nil {
		go readKeys(s.screen.keys, s.onKey, quit)
	}

	// The connection outlives ctx, to carry the last CMD_STOP.
	connection, disconnect := context.WithCancel(context.Background())
	result := make(chan error, 1)
	go func() { result <- s.maintain(connection) }()
	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	for ctx.Err() == nil {
		<-ticker.C
		s.tick()
		if s.screen.out.Broken() {
			quit()
		}
	}
	s.close()
	disconnect()
	err := <-result
	s.Lock()
	defer s.Unlock()
	if err == nil && len(options.Drive) > 0 && !s.drove {
		err = errors.New("--drive was never sent to a robot")
	}
	return s.tally(), err
}

// maintain keeps the connection up until ctx ends, and fails if it never was.
func (s *station) maintain(ctx context.Context) error {
	var up, everUp bool
	var lastErr error
	name := s.Connection.name
	connected := func() {
		up, everUp, lastErr = true, true, nil
		s.notice("connected to " + name)
	}
	s.Connection.repeat(ctx, connected, s.receive, func(err error) bool {
		s.disconnected()
		switch {
		case ctx.Err() != nil:
		case up:
			s.notice(fmt.Sprintf("lost %s (%v); reconnecting", name, err))
		case lastErr == nil || lastErr.Error() != err.Error():
			lastErr = err
			s.notice(fmt.Sprintf("waiting for %s: %v", name, err))
		}
		up = false
		return true
	})
	if everUp || lastErr == nil {
		return nil
	}
	return fmt.Errorf("never reached %s: %w", name, lastErr)
}

func (s *station) now() time.Duration { return time.Since(s.start) }

func (s *station) notice(text string) {
	s.Lock()
	defer s.Unlock()
	s.screen.notice(text)
}

func (s *station) receive(d Delivery) {
	s.Lock()
	defer s.Unlock()
	if s.closed {
		return
	}
	p, known := s.peers[d.Robot]
	if !known {
		p = s.attach(d)
	}
	p.Input(s.now(), d.Data)
	if p.Hello != p.hello {
		s.onHello(p)
	}
	p.flush()
}

func (s *station) disconnected() {
	s.Lock()
	defer s.Unlock()
	for _, p := range s.peers {
		s.ended.add(p)
	}
	clear(s.peers)
	s.shown = nil
}

func (s *station) tick() {
	s.Lock()
	defer s.Unlock()
	now := s.now()
	for _, p := range s.peers {
		if p.NextDue() <= now {
			p.Advance(s.now())
		}
		if !p.started && now >= p.trustedAt {
			s.startDriving(p)
		}
		p.flush()
	}
	s.showLatest(now)
}

func (s *station) close() {
	s.Lock()
	defer s.Unlock()
	s.closed = true
	for _, p := range s.peers {
		if p.driven {
			s.send(p, &protocol.CmdStop{})
			p.flush()
		}
	}
}
