// Package sim is a virtual robot: boards wired to physics and to links, on a
// clock that the caller moves. It has no goroutines, I/O or wall time, so the
// same calls and seed always give the same bytes.
//
// A [Robot] takes bytes through Input and time through Advance, and answers
// with [Effect] values for its caller to carry out. A [Bench] does that on
// virtual time, with the reference host attached.
package sim

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/seeded"
	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// Never is the due time of something that will not happen.
const Never = boards.Never

// Config describes one robot. Only Body is required.
type Config struct {
	Body    *bodies.Body
	Profile *protocol.Profile
	World   *physics.World
	// Arena, from NewArena, is needed in a shared world, and is the same for all its robots.
	Arena *Arena
	// BatterySpeed hastens charge and heat only; 0 means 1.
	BatterySpeed float64
	// Links are the robot's ways to a host; by default, the first transport of
	// its primary board. Methods name a link by its index here.
	Links []Link

	// Seed and Number, the robot's place in its fleet, fix all randomness.
	Seed   uint64
	Number int
	// RobotID is the id of a registered robot. Without one, MQTT topics use the
	// body hash (section 3.2).
	RobotID *[32]byte
	// Roster is the fleet that it is of, for Sibling. It may be nil.
	Roster *Roster

	// Epoch is where its clock starts, for one that joins a run in progress,
	// and BootAt how long after that it is switched on.
	Epoch, BootAt time.Duration
	// Varied gives it a charge and clocks of its own, unless its body is ideal.
	Varied bool
	// Activity makes it wander while idle, press its buttons and talk.
	Activity bool

	// Memory is what the primary has stored from earlier runs. With Persists,
	// each write is a Persist effect, and is acknowledged only after Stored.
	Memory   boards.Memory
	Persists bool
	// Entropy is where a new identity's key comes from. Without it the key
	// follows from the seed, and so is public. If it fails, the board has no
	// identity, and an event says why.
	Entropy io.Reader
	// Unprovisioned keeps the robot off MQTT while it has no stored configuration.
	Unprovisioned bool
	// AutoConsent presses talk for each pairing challenge.
	AutoConsent bool
	// Voice lets the robot ask, by CallVoice effects, for its voice service.
	Voice      bool
	Microphone Microphone // nil hears silence

	// Remote, if set, stands for a real board at the end of the robot's one
	// link. No board boots: Remote gets the bytes that reach that end, and
	// FromRemote takes the board's frames.
	Remote func(data []byte)

	// These watch the robot. They may read it, but must not change it.
	OnEvent func(Event)
	OnFrame func(Traffic)
	// OnHostBytes sees a host link as its host does: what the host sent, before
	// any fault, and what reaches it, after them.
	OnHostBytes func(at time.Duration, link int, direction protocol.Direction, data []byte)
	// OnMTU gets the MTU of later BLE connections, whenever a fault changes it.
	// A driver that sets it is given whole frames, and splits them itself.
	OnMTU func(mtu int)
	// OnSpeaker gets the sound that the robot plays, at 16 kHz.
	OnSpeaker func(samples []int16)
	// OnChange is called after each physics step and each instant of activity.
	OnChange func()
}

// Name is the body's name and the robot's number, such as "isaac-0".
func (c *Config) Name() string { return fmt.Sprintf("%s-%d", c.Body.Name, c.Number) }

func (c *Config) idWith(memory *boards.Memory) string {
	if memory.RobotID != nil {
		return fmt.Sprintf("0x%x", memory.RobotID)
	}
	return fmt.Sprintf("0x%x", *cmp.Or(c.RobotID, &c.Body.Hash))
}

// ID is the robot id of its MQTT topics at first: "0x" and 64 lowercase hex
// digits. That of a stored pairing comes before RobotID.
func (c *Config) ID() string { return c.idWith(&c.Memory) }

// Check fails if a robot cannot be built from the config.
func (c *Config) Check() error {
	for _, link := range c.Links {
		if err := c.Body.RequireTransport(link.Transport); err != nil {
			return err
		}
	}
	return boards.CheckCalibration(c.Body)
}

// Robot is one simulated robot. Its clock starts at Config.Epoch. A
// time passed to any method moves the clock forward to it; an earlier one
// counts as now. It is not safe for concurrent use.
type Robot struct {
	config  Config
	streams seeded.Streams

	now      time.Duration
	nextDue  time.Duration
	pausedAt time.Duration // as NotePause last gave it

	physics  *physics.Robot
	start    physics.Pose
	step     time.Duration
	nextStep time.Duration

	nodes []node // by board
	links []link // to hosts, then each secondary's UART

	remoteDecoder protocol.Decoder // of what goes to Config.Remote

	memory  boards.Memory
	writing *boards.Memory       // the Persist effect under way
	calling *boards.VoiceRequest // the CallVoice effect under way
	outage  outage
	played  int         // samples
	presses map[int]int // changes so far, by sensor
	shaking float64     // as last set
	tilt    [2]float64  // likewise

	timers timers
	injector
	metrics metrics.Set

	values []*Value // made when first needed
	// Room for values to be read into without allocating.
	pose    physics.Pose
	reading [protocol.MaxValues]float64

	effects        []Effect
	effectBytes    []byte
	releaseBuffers bool // by a fault's burst, so those two are to be let go
}

// New builds a robot, whose boards boot once its clock is moved to BootAt. It fails
// if the primary board lacks the transport of a link.
func New(config Config) (*Robot, error) {
	body := config.Body
	config.Profile = cmp.Or(config.Profile, protocol.DefaultProfile())
	if config.World == nil {
		config.World = physics.DefaultWorld()
	}
	if config.Links == nil {
		config.Links = []Link{DefaultLink(body)}
	}
	if err := config.Check(); err != nil {
		return nil, err
	}
	r := &Robot{config: config, pausedAt: Never, streams: seeded.ForRobot(config.Seed, config.Number)}
	r.memory, r.physics = config.Memory, physics.NewAt(body.Physics, config.World, config.Number, r.streams)
	r.setBatterySpeed(cmp.Or(config.BatterySpeed, 1))
	if config.Arena != nil {
		if err := config.Arena.physics.Add(r.physics); err != nil {
			return nil, err
		}
	}
	r.start = r.physics.Pose()
	r.physics.SetPowerFault(physics.PowerFault{BoardsOff: true}) // until BootAt
	r.step = cmp.Or(body.Physics.Step, physics.DefaultStep)
	r.now, r.nextStep = config.Epoch, config.Epoch+r.step
	r.initLinks()
	r.nodes = make([]node, len(body.Boards))
	for i := range r.nodes {
		r.nodes[i] = node{robot: r, index: i, clock: boardClock{rate: 1}, crystal: 1}
	}
	r.ambient = r.physics.Ambient()
	if config.Varied && !body.Physics.Ideal {
		r.vary()
	}
	r.nextDue = Never
	r.after(config.BootAt, func() {
		r.switchedOn = true
		if config.Activity {
			r.startActivity()
		}
		r.applyFaults()
	})
	return r, nil
}

// Name is the robot's name, as Config.Name gives it.
func (r *Robot) Name() string { return r.config.Name() }

// Body is the body that the robot was built from.
func (r *Robot) Body() *bodies.Body { return r.config.Body }

// ID is the robot id of its MQTT topics, which a pairing changes.
func (r *Robot) ID() string { return r.config.idWith(&r.memory) }

// Physics is the ground truth, as of the last step before Now.
func (r *Robot) Physics() *physics.Robot { return r.physics }

// Board returns a board's firmware, by its index in the body, to look at. It is
// nil while the board is off.
func (r *Robot) Board(index int) *boards.Board { return r.nodes[index].board }

// Now is the robot's time.
func (r *Robot) Now() time.Duration { return r.now }

// NextDue is the earliest time at which Advance can have an effect. It is never before Now.
func (r *Robot) NextDue() time.Duration { return r.nextDue }

// NextStep is when the physics next moves.
func (r *Robot) NextStep() time.Duration { return r.nextStep }

// Advance runs the robot up to and including the time to.
func (r *Robot) Advance(to time.Duration) {
	for {
		if r.nextStep <= min(r.nextDue, to) {
			r.stepPhysics()
			continue
		}
		r.now = max(r.now, min(r.nextDue, to))
		if r.nextDue > to {
			return
		}
		r.timers.runDue(r.now)
		for i := range r.links {
			if l := &r.links[i]; l.nextDue() <= r.now {
				l.runDue()
			}
		}
		for i := range r.nodes {
			if n := &r.nodes[i]; n.nextDue() <= r.now {
				n.tick()
			}
		}
		r.settle()
	}
}

// stepPhysics moves the clock to the end of the next physics step. In an
// arena, the first robot to get there takes the step for all.
func (r *Robot) stepPhysics() {
	r.now, r.nextStep = r.nextStep, r.nextStep+r.step
	if arena := r.config.Arena; arena == nil {
		r.physics.Step()
	} else if arena.steppedTo < r.now {
		arena.steppedTo = r.now
		arena.physics.Step()
	}
	r.watchSupply()
	// A step that falls on an event is seen once that has been handled.
	if r.config.OnChange != nil && r.now < r.nextDue {
		r.config.OnChange()
	}
}

// MaxBatterySpeed is the most that charge and heat can be hastened.
const MaxBatterySpeed = 1e5

func (r *Robot) setBatterySpeed(factor float64) {
	r.config.BatterySpeed = factor
	r.physics.SetBatterySpeed(factor)
}

// settle ends an instant of activity.
func (r *Robot) settle() {
	due := r.timers.nextDue()
	for i := range r.links {
		due = min(due, r.links[i].nextDue())
	}
	for i := range r.nodes {
		due = min(due, r.nodes[i].nextDue())
	}
	// What was put off, as a hung board's timers are, is due now and not in the past.
	r.nextDue = max(due, r.now)
	if r.config.OnChange != nil {
		r.config.OnChange()
	}
}
