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
	"time"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/seeded"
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
	// Links are the robot's ways to a host; by default, the first transport of
	// its primary board. Methods name a link by its index here.
	Links []Link

	// Seed and Number, the robot's place in its fleet, fix all randomness.
	Seed   uint64
	Number int
	// RobotID is the id of a registered robot. Without one, MQTT topics use the
	// body hash (section 3.2).
	RobotID *[32]byte

	// These watch the robot. They may read it, but must not change it.
	OnEvent func(Event)
	OnFrame func(Traffic)
	// OnHostBytes sees a host link as its host does: what the host sent, before
	// any fault, and what reaches it, after them.
	OnHostBytes func(at time.Duration, link int, direction protocol.Direction, data []byte)
	// OnChange is called after each physics step and each instant of activity.
	OnChange func()
}

// Name is the body's name and the robot's number, such as "isaac-0".
func (c *Config) Name() string { return fmt.Sprintf("%s-%d", c.Body.Name, c.Number) }

// ID is the robot id of its MQTT topics: "0x" and 64 lowercase hex digits.
func (c *Config) ID() string { return fmt.Sprintf("0x%x", *cmp.Or(c.RobotID, &c.Body.Hash)) }

// Robot is one simulated robot. Its clock starts at 0, when its boards boot. A
// time passed to any method moves the clock forward to it; an earlier one
// counts as now. It is not safe for concurrent use.
type Robot struct {
	config  Config
	streams seeded.Streams

	now     time.Duration
	nextDue time.Duration

	physics  *physics.Robot
	step     time.Duration
	nextStep time.Duration

	nodes []node // by board
	links []link // to hosts, then each secondary's UART

	timers timers
	injector
	metrics metrics.Set

	values []*Value // made when first needed
	// Room for values to be read into without allocating.
	pose    physics.Pose
	reading [protocol.MaxValues]float64

	effects     []Effect
	effectBytes []byte
}

// New builds a robot, whose boards boot when its clock is first moved. It fails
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
	if err := CheckLinks(body, config.Links); err != nil {
		return nil, err
	}
	r := &Robot{config: config, streams: seeded.ForRobot(config.Seed, config.Number)}
	r.physics = physics.New(body.Physics, config.World, r.streams)
	r.step = cmp.Or(body.Physics.Step, physics.DefaultStep)
	r.nextStep = r.step
	r.initLinks()
	r.nodes = make([]node, len(body.Boards))
	for i := range r.nodes {
		r.nodes[i] = node{robot: r, index: i, clock: boardClock{rate: 1}}
	}
	r.ambient = r.physics.Ambient()
	r.after(0, func() {
		r.switchedOn = true
		r.applyFaults()
	})
	return r, nil
}

// Name is the robot's name, as Config.Name gives it.
func (r *Robot) Name() string { return r.config.Name() }

// Body is the body that the robot was built from.
func (r *Robot) Body() *bodies.Body { return r.config.Body }

// ID is the robot id of its MQTT topics, as Config.ID gives it.
func (r *Robot) ID() string { return r.config.ID() }

// Physics is the ground truth, as of the last step before Now.
func (r *Robot) Physics() *physics.Robot { return r.physics }

// Board returns a board's firmware, by its index in the body, to look at. It is
// nil while the board is off.
func (r *Robot) Board(index int) *boards.Board { return r.nodes[index].board }

// Now is the robot's time.
func (r *Robot) Now() time.Duration { return r.now }

// NextDue is the earliest time at which Advance can have an effect.
func (r *Robot) NextDue() time.Duration { return r.nextDue }

// NextStep is when the physics next moves.
func (r *Robot) NextStep() time.Duration { return r.nextStep }

// Advance runs the robot up to and including the time to.
func (r *Robot) Advance(to time.Duration) {
	for r.nextDue <= to {
		r.moveClock(r.nextDue)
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
	r.moveClock(to)
}

// moveClock takes every physics step that ends by the time to.
func (r *Robot) moveClock(to time.Duration) {
	for r.nextStep <= to {
		r.now, r.nextStep = r.nextStep, r.nextStep+r.step
		r.physics.Step()
		// A step that falls on an event is seen once that has been handled.
		if r.config.OnChange != nil && r.now < r.nextDue {
			r.config.OnChange()
		}
	}
	r.now = max(r.now, to)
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
	r.nextDue = due
	if r.config.OnChange != nil {
		r.config.OnChange()
	}
}
