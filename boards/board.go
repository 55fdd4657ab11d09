// Package boards is the behaviour of a board's firmware, as a state machine
// with no I/O: bytes and the time go in, and frames come out.
//
// Comments cite the section of the protocol text that states a rule. A rule
// marked "assumed" is our reading of something that the text leaves open.
package boards

import (
	"math"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Never is the due time of a timer that is not running.
const Never = time.Duration(math.MaxInt64)

// Hardware is what firmware drives and reads. Indexes are the body's global ones.
type Hardware interface {
	// Drive sets an actuator, in the units of CMD_ACTUATOR.
	Drive(actuator, value int)
	// Ticks is an actuator's encoder count.
	Ticks(actuator int) int
	// Sample reads a sensor in SI units, and reports whether it has a reading.
	Sample(sensor int, values *[protocol.MaxValues]float64) bool
	// Charger reads the charger's status pins.
	Charger() ChargerPins
}

// ChargerPins is what a charger tells the firmware.
type ChargerPins struct {
	ExternalPower, Charging, Charged, Fault bool
}

// Outputs takes all that a board produces, in order. Its methods must not call
// the board, nor keep a frame.
type Outputs interface {
	// Write sends a frame on a port.
	Write(port int, frame protocol.Frame)
	// Received sees each frame that a port's decoder finds, before it is handled.
	Received(port int, frame protocol.Frame)
	// Note reports something that a user may want to know.
	Note(Note)
}

// Config describes one board of a body.
//
// The primary's ports are its HostLinks, then one UART for each secondary in
// body order. A secondary has only port 0, the UART to the primary.
type Config struct {
	Body      *bodies.Body
	Index     int // into Body.Boards
	Profile   *protocol.Profile
	HostLinks []bodies.Transport
	Hardware  Hardware
	Outputs   Outputs
	Quirks    *Quirks
}

// Quirks are ways in which a board is made to misbehave. The board reads them
// as it goes; the zero value is a healthy one.
type Quirks struct {
	TimeOffsetMs uint32    // added to t_ms
	BodyHash     *[32]byte // in HELLO, in place of the true one
	ProtoVer     *int      // likewise
	// BootWarning is sent as a LOG line once the board is acknowledged.
	BootWarning string
}

// Board is one running firmware. Its times are on its own clock, which starts
// at 0 when New boots it and must never go back.
type Board struct {
	Config
	spec   *bodies.Board
	parser *protocol.Parser
	frame  []byte // the frame being sent

	now     time.Duration
	nextDue time.Duration

	ports       []port
	upstream    []port // the ports towards the host
	secondaries []secondary
	// sharesLinks is true of the Isaac firmware, which cannot tell its host
	// links apart (section 2.1): they share a handshake and, assumed, a seq.
	sharesLinks bool
	sharedSeq   byte

	warned  bool // Quirks.BootWarning has been sent
	pingDue time.Duration
	pong    protocol.Pong
	actuation
	streams
}

// New boots a board. Its UARTs are up at once, so a secondary writes its HELLO
// before New returns.
func New(config Config) *Board {
	b := &Board{Config: config, spec: &config.Body.Boards[config.Index], parser: config.Profile.NewParser()}
	b.sharesLinks = b.isPrimary() && b.spec.Firmware == bodies.Isaac
	b.initPorts()
	b.initActuation()
	b.initStreams()
	b.pingDue = Never
	if b.isPrimary() && b.Profile.BoardPing > 0 {
		b.pingDue = b.Profile.BoardPing
	}
	if !b.isPrimary() {
		b.LinkUp(0, 0)
	}
	b.schedule()
	return b
}

func (b *Board) isPrimary() bool { return b.Index == 0 }

// NextDue is when Tick next has work to do.
func (b *Board) NextDue() time.Duration { return b.nextDue }

// Tick runs the timers that are due at now. One that is late runs once.
func (b *Board) Tick(now time.Duration) {
	b.now = now
	if now >= b.safetyDue {
		b.safetyStop()
	}
	b.repeatHello()
	if now >= b.streamDue {
		b.stream()
	}
	if now >= b.pingDue {
		b.pingDue = nextPeriod(b.pingDue, b.Profile.BoardPing, now)
		b.broadcast(&protocol.Ping{TimeMs: b.timeMs()})
	}
	b.schedule()
}

func (b *Board) schedule() {
	b.nextDue = min(b.safetyDue, b.streamDue, b.pingDue)
	for i := range b.upstream {
		b.nextDue = min(b.nextDue, b.upstream[i].helloDue)
	}
}

// nextPeriod moves a periodic timer past now, keeping its phase.
func nextPeriod(due, period, now time.Duration) time.Duration {
	if due += period; due <= now {
		due += (now - due + period) / period * period
	}
	return due
}

// TimeMs is t_ms at a time on the board's clock. It wraps at 2^32 (section 2.1).
func (b *Board) TimeMs(now time.Duration) uint32 {
	return uint32(now/time.Millisecond) + b.Quirks.TimeOffsetMs
}

func (b *Board) timeMs() uint32 { return b.TimeMs(b.now) }
