package replay

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/console/logbook"
	"github.com/isaac-tools/isaac-sim/internal/run/pace"
	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

const (
	redialWait = time.Second
	// loopGap is the pause between passes: one tick of a board's streams.
	loopGap = 20 * time.Millisecond
	// openingTime is how long a silent host's flush counts as part of opening the port.
	openingTime = time.Second
)

type phase uint8

const (
	detached phase = iota // no session; on MQTT, due is the next attempt
	greeting              // on MQTT, and no host has spoken
	playing
	finished
)

// player is the transport.Robot that plays a Board on one link.
type player struct {
	*Board
	name  string
	dials bool
	link  transport.Link
	log   *logbook.Logger
	epoch time.Time // of the times in the log
	clock *pace.Clock
	alarm pace.Alarm

	mutex sync.Mutex // what transport.Link calls the robot's lock
	phase phase
	// Times are the clock's.
	due, attached time.Duration
	start         time.Duration // of this pass
	next          int           // index in frames
	heard         bool          // the host has sent something in this session

	decoder protocol.Decoder
	parser  *protocol.Parser
	pong    []byte
	pongSeq byte
}

func newPlayer(b *Board, kind sim.Link, link transport.Link, log *logbook.Logger) *player {
	p := &player{
		Board: b, name: kind.Name, dials: dials(kind), link: link, log: log,
		epoch: time.Now(), clock: pace.StartClock(), alarm: make(pace.Alarm, 1), parser: b.profile.NewParser(),
	}
	if !p.dials {
		p.due = sim.Never
	}
	return p
}

// run plays until ctx ends, and then hangs up. It calls finish after the last frame.
func (p *player) run(ctx context.Context, finish func()) {
	p.link.Start(p)
	p.alarm.Run(ctx.Done(), func() time.Duration {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if now := p.clock.Reach(p.due); now >= p.due {
			p.runDue(now)
		}
		if p.phase == finished {
			finish()
		}
		return p.due - p.clock.Reach(p.due)
	})
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.phase = finished
	p.link.Hangup()
}

func (p *player) runDue(now time.Duration) {
	switch p.phase {
	case detached:
		p.due = sim.Never
		p.link.Open(p.Entry.RobotID)
	case greeting:
		p.due = now + protocol.HelloInterval
		p.link.Send(p.greeting)
	case playing:
		p.playDue(now)
	}
	p.link.Flush()
}

func (p *player) playDue(now time.Duration) {
	for ; p.next < len(p.frames); p.next++ {
		if p.due = p.start + p.frames[p.next].at; p.due > now {
			return
		}
		p.link.Send(p.frames[p.next].frame)
	}
	if p.Loop {
		p.begin(p.due + loopGap)
	} else {
		p.phase = finished
		p.logEvent("played to the end")
	}
}

// begin starts a pass.
func (p *player) begin(at time.Duration) {
	p.phase, p.start, p.due, p.next = playing, at, at, 0
}

func (p *player) logEvent(text string) {
	if p.log.Admit(p.name) {
		p.log.Printf("%9.3f %s: %s", time.Since(p.epoch).Seconds(), p.name, text)
	}
}

// handle runs one call from the link, and then lets run look at the due time.
func (p *player) handle(act func(now time.Duration)) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.phase == finished {
		return
	}
	act(p.clock.Reach(p.due))
	p.alarm.Wake()
}

func (p *player) Up(peer string) {
	p.handle(func(now time.Duration) {
		p.decoder.Reset()
		p.attached, p.heard = now, false
		if p.dials {
			p.phase = greeting
			p.logEvent("connected to " + peer + "; waiting for a host to answer")
		} else {
			p.begin(now)
			p.logEvent("host attached (" + peer + "); playing")
		}
		p.runDue(now) // before any PONG
	})
}

func (p *player) Received(data []byte) {
	p.handle(func(now time.Duration) {
		p.heard = true
		if p.phase == greeting {
			p.logEvent("a host answered; playing")
			p.begin(now)
			if bytes.Equal(p.frames[0].frame, p.greeting) {
				p.next++
			}
		}
		p.decoder.Arrived(now)
		for frame, rest := p.decoder.Next(data); frame != nil; frame, rest = p.decoder.Next(rest) {
			m, _ := p.parser.Accept(frame, protocol.ToBoard)
			if ping, ok := m.(*protocol.Ping); ok {
				p.answer(ping)
			}
		}
		p.link.Flush()
	})
}

func (p *player) answer(ping *protocol.Ping) {
	var err error
	// This fails only under a profile that has no PONG.
	if p.pong, err = p.profile.Append(p.pong[:0], p.pongSeq, &protocol.Pong{TimeMs: ping.TimeMs}); err == nil {
		p.link.Send(p.pong)
		p.pongSeq++
	}
}

// Flushed starts again for a host that threw away the first frames, as serial
// libraries do on opening a port.
func (p *player) Flushed() {
	p.handle(func(now time.Duration) {
		if !p.heard && now-p.attached < openingTime {
			p.begin(now)
			p.runDue(now)
		}
	})
}

func (p *player) Down(cause error) {
	p.handle(func(now time.Duration) {
		p.phase, p.due = detached, sim.Never
		if p.dials {
			p.due = now + redialWait
		}
		p.logEvent(cmp.Or(cause, errors.New("the session ended")).Error() + "; the next host starts from the beginning")
	})
}
