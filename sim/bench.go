package sim

import (
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// Peer is a host on virtual time. *host.Host is one.
type Peer interface {
	// LinkUp and LinkDown bracket a session.
	LinkUp(at time.Duration)
	LinkDown(at time.Duration)
	// Input takes bytes from the robot, and does not keep them.
	Input(at time.Duration, data []byte)
	// Advance runs the peer's timers; NextDue is when it next needs to, or Never.
	Advance(to time.Duration)
	NextDue() time.Duration
	// TakeOutput returns the bytes to send since the last call. They are valid
	// until the next call of any other method.
	TakeOutput() []byte
}

// Bench runs a robot against peers on virtual time, as fast as the CPU allows.
// Bytes cross its host links with no delay.
type Bench struct {
	Robot *Robot
	peers []Peer
}

// NewBench attaches peers[i] to the robot's link i. A link with a nil peer, or
// with none, stays down.
func NewBench(robot *Robot, peers ...Peer) *Bench {
	b := &Bench{Robot: robot, peers: make([]Peer, len(robot.config.Links))}
	copy(b.peers, peers)
	robot.Advance(robot.now)
	for link := range b.peers {
		if l := &robot.links[link]; !l.dials() && !l.blocked {
			b.connect(link)
		}
	}
	return b
}

func (b *Bench) connect(link int) {
	if peer, now := b.peers[link], b.Robot.now; peer != nil {
		peer.LinkUp(now)
		b.Robot.mustApply(Present, Input{Kind: LinkUp, Link: link, Text: "the bench"})
	}
}

func (b *Bench) disconnect(link int) {
	if peer, now := b.peers[link], b.Robot.now; peer != nil {
		peer.LinkDown(now)
		b.Robot.mustApply(Present, Input{Kind: LinkDown, Link: link})
	}
}

// Run moves the clock on by d.
func (b *Bench) Run(d time.Duration) { b.Advance(b.Robot.now + d) }

// Advance runs the robot and its peers up to and including the time to.
func (b *Bench) Advance(to time.Duration) {
	b.Exchange()
	for {
		at := min(to, b.NextDue())
		b.Robot.Advance(at)
		for _, peer := range b.peers {
			if peer != nil {
				peer.Advance(at)
			}
		}
		b.Exchange()
		if at == to && b.NextDue() > to {
			return
		}
	}
}

// NextDue is the earliest time at which the robot or a peer has work to do.
func (b *Bench) NextDue() time.Duration {
	due := b.Robot.nextDue
	for _, peer := range b.peers {
		if peer != nil {
			due = min(due, peer.NextDue())
		}
	}
	return due
}

// Exchange passes bytes both ways until neither side has more to say. The clock
// stays where it is.
func (b *Bench) Exchange() {
	for {
		if b.Robot.nextDue <= b.Robot.now { // such as a frame that a fault let through
			b.Robot.Advance(b.Robot.now)
		}
		var requests []Effect // they call the robot, so they wait for the writes
		for _, effect := range b.Robot.TakeEffects() {
			if effect.Kind == Write {
				b.write(effect)
			} else {
				requests = append(requests, effect)
			}
		}
		for _, effect := range requests {
			switch effect.Kind {
			case Open:
				b.connect(effect.Link)
			case Close:
				b.disconnect(effect.Link)
			case Persist:
				b.Robot.mustApply(Present, Input{Kind: Stored})
			case CallVoice:
				b.Robot.mustApply(Present, Input{Kind: VoiceReply, Index: effect.Number, Text: "a bench has no voice service"})
			}
		}
		for link, peer := range b.peers {
			if peer == nil {
				continue
			}
			if output := peer.TakeOutput(); len(output) > 0 {
				b.Robot.Input(b.Robot.now, link, output)
			}
		}
		if len(b.Robot.effects) == 0 && b.Robot.nextDue > b.Robot.now {
			return
		}
	}
}

// write gives a peer the bytes of a Write, on BLE one notification at a time.
func (b *Bench) write(effect Effect) {
	peer := b.peers[effect.Link]
	if effect.Number == 0 {
		peer.Input(effect.At, effect.Bytes)
		return
	}
	for piece := range slices.Chunk(effect.Bytes, effect.Number-protocol.ATTHeader) {
		peer.Input(effect.At, piece)
	}
}
