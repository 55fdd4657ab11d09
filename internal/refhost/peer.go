package refhost

import (
	"fmt"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/host"
)

// peer is a station's session with one robot.
type peer struct {
	*host.Host
	reply func(frames []byte)
	body  *bodies.Body // nil while unknown
	names frametext.PartNames
	hello *protocol.Hello // the last one acted on
	// trustedAt is when the robot may be driven without a HELLO.
	trustedAt   time.Duration
	bodyInTopic bool // its topic is its body's hash, so keys may drive it without a HELLO
	steering
	quality
}

func (s *station) attach(d Delivery) *peer {
	// A board on MQTT that an earlier host acknowledged sends no HELLO. Any
	// other repeats it within the interval, and is checked before it is driven.
	p := &peer{reply: d.Reply, trustedAt: sim.Never}
	if d.Robot != "" {
		p.trustedAt = s.line.Now() + protocol.HelloInterval + helloGrace
	}
	config := host.Config{Profile: s.Profile, OnFrame: p.observe}
	if s.Body != nil {
		config.BodyHash = &s.Body.Hash
		p.setBody(s.Body)
	} else if hash, err := bodies.ParseHash(d.Robot); err == nil {
		p.setBody(s.builtIn(hash))
	}
	p.bodyInTopic = p.body != nil && d.Robot == fmt.Sprintf("0x%x", p.body.Hash)
	if s.shown == nil {
		s.shown = p
		config.OnFrame = func(at time.Duration, direction protocol.Direction, frame protocol.Frame, m protocol.Message) {
			p.observe(at, direction, frame, m)
			s.show(at, direction, frame, m)
		}
		if d.Robot != "" {
			s.screen.notice("showing robot " + d.Robot)
		}
	}
	p.Host = host.New(config)
	p.LinkUp(s.line.Now() - time.Duration(len(s.peers))*pingStagger%protocol.PingInterval)
	s.peers[d.Robot] = p
	return p
}

func (p *peer) setBody(body *bodies.Body) {
	p.body, p.names = body, frametext.PartNames{}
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
	if p.driven {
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
