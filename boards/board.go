// Package boards is the behaviour of a board's firmware, as a state machine
// with no I/O: bytes and the time go in, and frames come out.
//
// Comments cite the section of the protocol text that states a rule. A rule
// marked "assumed" is our reading of something that the text leaves open.
package boards

import (
	"bytes"
	"cmp"
	"math"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/firmware"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Never is the due time of a timer that is not running.
const Never = time.Duration(math.MaxInt64)

// Hardware is what the firmware drives and reads. Actuators and sensors are
// given by their global indexes in the body.
type Hardware interface {
	// Drive sets an actuator, in the units of CMD_ACTUATOR.
	Drive(actuator, value int)
	// Ticks returns an actuator's encoder count.
	Ticks(actuator int) int
	// Sample reads a sensor in SI units, and reports whether it has a reading.
	Sample(sensor int, values *[protocol.MaxValues]float64) bool
	// Power measures the cell and the charger.
	Power() Power
	// ShutDown cuts every board's power, once the call in progress has returned.
	ShutDown()

	// Store writes non-volatile memory. If it is not done at once, the outcome
	// comes later through Board.Stored.
	Store(Memory) (done bool, err error)
	// NewKey returns a random secp256k1 private key.
	NewKey() ([]byte, error)
	// Reconnect restarts the MQTT session, after the frames already written.
	Reconnect()

	// Play sounds the next samples, and Listen fills in the next ones that the
	// microphone hears. Neither keeps the slice.
	Play(samples []int16)
	Listen(samples []int16, firstOfCapture bool)
	// CallVoice posts a capture. The outcome comes through Board.VoiceReply.
	CallVoice(*VoiceRequest)
}

// Outputs receives everything that a board produces, in order. Its methods must not call
// the board, nor keep a frame.
type Outputs interface {
	// Write sends a frame on a port.
	Write(port int, frame protocol.Frame)
	// Missed reports that a broadcast frame was not sent on a port, because the port is down.
	Missed(port int)
	// Received is called with each frame that a port's decoder finds, before it is handled.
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
	// Stored is the memory that the primary boots with.
	Stored Memory
	// Voice lets the board call the voice service that it is provisioned with.
	Voice    bool
	Hardware Hardware
	Outputs  Outputs
	Quirks   *Quirks
	// OnSkip, if it is not nil, sees the bytes that a port's decoder throws away: those
	// between frames, or an unfinished frame. It must not keep them.
	OnSkip func(port int, data []byte, unfinished bool)
}

// Quirks are ways in which a board is made to misbehave. The board reads them
// as it goes; the zero value is a healthy one.
type Quirks struct {
	TimeOffsetMs  uint32    // added to t_ms
	BodyHash      *[32]byte // in HELLO, in place of the true one
	ProtoVer      *int      // in HELLO, in place of the true one
	StoreIsBroken bool      // so the identity cannot be read
	// BootWarning is sent as a LOG line once the board is acknowledged.
	BootWarning string
}

// Board is one running firmware. Its times are on its own clock, which starts
// at 0 when New boots it and must never go back.
type Board struct {
	Config
	spec     *bodies.Board
	features firmware.Features
	parser   *protocol.Parser
	frame    []byte       // the frame being sent
	skipped  bytes.Buffer // not yet given to OnSkip

	now     time.Duration
	nextDue time.Duration

	ports       []port
	upstream    []port // the ports towards the host
	secondaries []secondary
	sharedSeq   byte // the sequence number of all host links, if features.SharesLinks

	warned  bool // Quirks.BootWarning has been sent
	pingDue time.Duration
	pong    protocol.Pong
	actuation
	streams
	powerWatch
	// rareDue is the earliest of pingDue and the timers in the fields below, which
	// seldom run. Tick checks them all with one comparison.
	rareDue time.Duration
	storage
	calibration corrections
	pairingState
	buttons
	display Display
	speaker
	microphone
	skills
}

// New boots a board. Its UARTs are up at once, so a secondary writes its HELLO
// before New returns.
func New(config Config) *Board {
	b := &Board{Config: config, spec: &config.Body.Boards[config.Index], parser: config.Profile.NewParser()}
	b.features = firmware.Of(config.Body, config.Index)
	for _, timer := range []*time.Duration{&b.pingDue, &b.powerDue, &b.lowSince, &b.challengeDue, &b.eraseDue, &b.playDue, &b.captureDue} {
		*timer = Never
	}
	b.memory, b.display = config.Stored, Display{Brightness: math.MaxUint8}
	b.initPorts()
	b.initActuation()
	b.initStreams()
	if b.isPrimary() {
		b.powerDue, b.pingDue = powerPeriod, cmp.Or(b.Profile.BoardPing, Never)
		b.initSkills()
	} else {
		b.LinkUp(0, 0)
	}
	if b.features.Identity {
		b.makeIdentity(func() {})
	}
	b.schedule()
	return b
}

func (b *Board) isPrimary() bool { return b.Index == 0 }

// Status is what a board is doing.
type Status struct {
	Mode          protocol.Mode
	Skill         protocol.SkillState // as SKILL_STATUS would report it
	Playing       bool                // The speaker has a clip in progress.
	Capturing     bool                // The microphone is on.
	AwaitsConsent bool                // A pairing challenge is waiting for a button.
	Underruns     int                 // times that a clip ran out of samples, since boot
}

// Status returns what the board is doing now.
func (b *Board) Status() Status {
	return Status{
		Mode: b.mode, Skill: b.reportedSkillState(), Playing: b.playing(),
		Capturing: b.capturing, AwaitsConsent: b.challenge != nil, Underruns: b.underruns,
	}
}

// NextDue returns when Tick next has work to do.
func (b *Board) NextDue() time.Duration { return b.nextDue }

// Tick runs the timers that are due at now. One that is late runs once.
func (b *Board) Tick(now time.Duration) {
	b.now = now
	if now >= b.safetyDue {
		b.safetyStop()
	}
	for i := range b.secondaries {
		if s := &b.secondaries[i]; now >= s.held.safetyDue {
			b.followSafetyStop(s)
		}
	}
	b.repeatHello()
	if now >= b.streamDue {
		b.stream()
	}
	if now >= b.powerDue {
		b.watchPower()
	}
	if now >= b.rareDue {
		b.tickRare()
	}
	b.schedule()
}

func (b *Board) tickRare() {
	if b.now >= b.pingDue {
		b.pingDue = nextPeriod(b.pingDue, b.Profile.BoardPing, b.now)
		b.broadcast(&protocol.Ping{TimeMs: b.timeMs()})
	}
	if b.now >= b.challengeDue {
		b.endChallenge(protocol.PairTimeout)
	}
	if b.now >= b.eraseDue {
		b.eraseConfig()
	}
	if b.now >= b.playDue {
		b.play()
	}
	if b.now >= b.captureDue {
		b.capture()
	}
	if b.runtime != nil {
		b.runtime.Tick(b.now)
	}
}

func (b *Board) schedule() {
	b.rareDue = min(b.pingDue, b.challengeDue, b.eraseDue, b.playDue, b.captureDue)
	if b.runtime != nil {
		b.rareDue = min(b.rareDue, b.runtime.NextDue())
	}
	b.nextDue = min(b.safetyDue, b.streamDue, b.powerDue, b.rareDue)
	for i := range b.upstream {
		b.nextDue = min(b.nextDue, b.upstream[i].helloDue)
	}
	for i := range b.secondaries {
		b.nextDue = min(b.nextDue, b.secondaries[i].held.safetyDue)
	}
}

// nextPeriod moves a periodic timer past now, keeping its phase.
func nextPeriod(due, period, now time.Duration) time.Duration {
	due += period
	if due <= now {
		due += (now - due + period) / period * period
	}
	return due
}

// TimeMs returns t_ms at a time on the board's clock. It wraps at 2^32 (section 2.1).
func (b *Board) TimeMs(now time.Duration) uint32 {
	return uint32(now/time.Millisecond) + b.Quirks.TimeOffsetMs
}

func (b *Board) timeMs() uint32 { return b.TimeMs(b.now) }
