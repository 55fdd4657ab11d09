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
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/framespec"
	"github.com/isaac-tools/isaac-sim/sim/host"
)

// tickInterval is how often timers run, and so how late a PING can be.
const tickInterval = 5 * time.Millisecond

const helloGrace = 200 * time.Millisecond

// Options describe a host.
type Options struct {
	Connection Connection
	Profile    *protocol.Profile
	// Body is the robot's, if known. Otherwise a built-in is recognised by its hash.
	Body *bodies.Body
	// Drive is sent in teleop to each robot that attaches, by actuator id or index.
	Drive map[string]int
	Trace bool // show streamed frames too, and PING and PONG

	Keys *os.File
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

// peer is one robot.
type peer struct {
	*host.Host
	reply func(frames []byte)
	body  *bodies.Body // nil while unknown
	names protocol.PartNames
	hello *protocol.Hello // the last one acted on
	// trustedAt is when the robot may be driven without a HELLO.
	trustedAt time.Duration
	onItsHash bool // its topic shows its body, which is enough for the keys
	steering
}

// Run serves robots until ctx ends or the user quits, and then stops what it drove.
func Run(ctx context.Context, options Options) (Tally, error) {
	s := &station{Options: options, start: time.Now(), peers: map[string]*peer{}, heard: map[string]bool{}}
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	s.screen = newScreen(options.Keys, options.Out, options.Log)
	defer s.screen.close()
	go readKeys(options.Keys, s.onKey, quit)

	// The connection outlives ctx, to carry the last CMD_STOP.
	connection, disconnect := context.WithCancel(context.Background())
	result := make(chan error, 1)
	go func() { result <- options.Connection.maintain(connection, s) }()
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

func (s *station) now() time.Duration { return time.Since(s.start) }

func (s *station) notice(text string) {
	s.Lock()
	defer s.Unlock()
	s.screen.notice(text)
}

func (s *station) receive(a arrival) {
	s.Lock()
	defer s.Unlock()
	if s.closed {
		return
	}
	p, known := s.peers[a.robot]
	if !known {
		p = s.attach(a)
	}
	p.Input(s.now(), a.data)
	if p.Hello != p.hello {
		s.onHello(p)
	}
	p.flush()
}

func (s *station) attach(a arrival) *peer {
	// A board on MQTT that an earlier host acknowledged sends no HELLO. Any
	// other repeats it within the interval, and is checked before it is driven.
	p := &peer{reply: a.reply, trustedAt: sim.Never}
	if a.robot != "" {
		p.trustedAt = s.now() + protocol.HelloInterval + helloGrace
	}
	config := host.Config{Profile: s.Profile}
	if s.Body != nil {
		config.BodyHash = &s.Body.Hash
		p.setBody(s.Body)
	} else if hash, err := bodies.ParseHash(a.robot); err == nil {
		p.setBody(s.builtIn(hash))
	}
	p.onItsHash = p.body != nil && a.robot == fmt.Sprintf("0x%x", p.body.Hash)
	if s.shown == nil {
		s.shown = p
		config.OnFrame = s.show
		if a.robot != "" {
			s.screen.notice("showing robot " + a.robot)
		}
	}
	p.Host = host.New(config)
	// Starting each a little earlier spreads a fleet's pings over their interval.
	p.LinkUp(s.now() - time.Duration(len(s.peers))*37*time.Millisecond%protocol.PingInterval)
	s.peers[a.robot], s.heard[a.robot] = p, true
	return p
}

func (p *peer) setBody(body *bodies.Body) {
	p.body, p.names = body, protocol.PartNames{}
	if body != nil {
		p.names = framespec.PartNames(body, 0)
	}
}

// builtIn returns the built-in body with a hash, or nil.
func (s *station) builtIn(hash [32]byte) *bodies.Body {
	if s.builtIns == nil {
		s.builtIns = map[[32]byte]*bodies.Body{}
		for _, name := range bodies.BuiltInNames() {
			if body, err := bodies.Load(nil, name, bodies.Options{}); err == nil {
				s.builtIns[body.Hash] = body
			}
		}
	}
	return s.builtIns[hash]
}

func (s *station) onHello(p *peer) {
	p.hello = p.Hello
	if s.Body == nil {
		p.setBody(s.builtIn(p.Hello.BodyHash))
	}
	if p.WrongBody() && p.driven {
		s.send(p, &protocol.CmdStop{})
	}
	if p == s.shown && p.WrongBody() {
		s.screen.notice(fmt.Sprintf("the board's body hash is not that of %s (0x%x), so teleop is refused", s.Body.File, s.Body.Hash))
	}
	p.trustedAt = 0
	s.startDriving(p)
}

func (p *peer) flush() {
	if output := p.TakeOutput(); len(output) > 0 {
		p.reply(output)
	}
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

// send queues messages, and says why if one is refused.
func (s *station) send(p *peer, messages ...protocol.Message) bool {
	for _, m := range messages {
		if err := p.Send(m); err != nil {
			if p == s.shown {
				s.screen.notice("not sent: " + err.Error())
			}
			return false
		}
	}
	return true
}
