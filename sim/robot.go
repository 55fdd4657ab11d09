// Package sim is a virtual robot: boards wired to physics and to links, on a
// clock that the caller moves. It has no goroutines, I/O or wall time, so the
// same calls and seed always give the same bytes.
//
// A [Robot] takes each [Input] through Apply, and time through Advance. It
// answers with [Effect] values for its caller to carry out, and any number of
// [Observer] values can watch it. A [Bench] runs a robot on virtual time, with
// hosts attached.
package sim

import (
	"cmp"
	"slices"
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

// Robot is one simulated robot. Its clock starts at Config.Epoch. A
// time passed to any method moves the clock forward to it; an earlier one
// counts as now. It is not safe for concurrent use.
type Robot struct {
	config    Config
	observers []Observer
	streams   seeded.Streams
	// showsPassages is true if an observer wants them. Otherwise no fate is worked out.
	showsPassages bool

	now      time.Duration
	nextDue  time.Duration
	pausedAt time.Duration // the time of the last Paused input
	started  bool          // Advance has been called

	physics  *physics.Robot
	start    physics.Pose
	step     time.Duration
	nextStep time.Duration

	nodes []node // by board
	links []link // to hosts, then each secondary's UART

	memory  boards.Memory
	writing *boards.Memory // the Persist effect under way
	calls   int            // CallVoice effects so far
	calling bool           // the last of them is under way
	entropy []Input        // not yet used
	sound   []int16        // not yet heard
	outage  outage
	played  int          // samples
	presses []int        // how often each sensor has been pressed or released
	shaking float64      // as last set
	tilt    [2]float64   // likewise
	manual  *manualDrive // nil unless a Drive input is in force

	reception reception

	timers timers
	injector
	metrics metrics.Set

	values []*Value // made when first needed
	// Room for values to be read into without allocating.
	pose    physics.Pose
	reading [protocol.MaxValues]float64

	effects        []Effect
	effectBytes    []byte
	releaseBuffers bool // a fault's burst has grown those two, so they are not to be reused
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
	if config.OnEvent != nil || config.OnFrame != nil {
		config.Observe(Observer{Event: config.OnEvent, Frame: config.OnFrame})
	}
	r.observers = slices.Clone(config.Observers)
	r.showsPassages = slices.ContainsFunc(r.observers, func(o Observer) bool { return o.Passage != nil })
	r.presses, r.repeats = make([]int, len(body.Sensors)), map[string]int{}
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
	r.nodes = make([]node, len(body.Boards))
	r.initLinks()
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
// nil while the board is off, and for one from Config.NewBoard.
func (r *Robot) Board(index int) *boards.Board { return r.nodes[index].board }

// Now is the robot's time.
func (r *Robot) Now() time.Duration { return r.now }

// NextDue is the earliest time at which Advance can have an effect. It is never before Now.
func (r *Robot) NextDue() time.Duration { return r.nextDue }

// NextStep is when the physics next moves.
func (r *Robot) NextStep() time.Duration { return r.nextStep }

// Advance runs the robot up to and including the time to.
func (r *Robot) Advance(to time.Duration) {
	r.started = true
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
				n.firmware.Tick(n.now())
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
	if r.now < r.nextDue {
		r.showChange()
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
	r.showChange()
}

// How robots of one fleet differ, beside their parts' tolerances.
const (
	chargeSpread = 0.2   // of the body's charge, either way
	clockSpread  = 30e-6 // a crystal's error, either way
)

// vary gives a robot with Config.Varied its own charge and clocks.
func (r *Robot) vary() {
	random := r.streams("variety")
	either := func(spread float64) float64 { return 1 + spread*(2*random.Float64()-1) }
	r.physics.SetSoC(r.physics.Cell().SoC * either(chargeSpread))
	for i := range r.nodes {
		r.nodes[i].crystal = either(clockSpread)
	}
}
