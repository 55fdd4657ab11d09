// Package run is the life of one run: it builds the robots, attaches what
// watches them, starts the clock and the host, plays the scenario, and leaves
// nothing behind. The commands `run` and `test` both use it.
//
// The host and the clock are separate choices, which the scenario was loaded with.
// The built-in host is simulated with its robots, as fast as can be or at the real
// pace. Any other host meets a live fleet through its transports. A program that
// the run starts can be supervised, and so share the fleet's virtual clock.
package run

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/console/logbook"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/run/pace"
	"github.com/isaac-tools/isaac-sim/internal/run/peripherals"
	"github.com/isaac-tools/isaac-sim/internal/web/control"
	"github.com/isaac-tools/isaac-sim/sim"
)

// Options configures New. Only Scenario is required.
type Options struct {
	// Scenario gives the robots and, unless it is unscripted, what to play.
	Scenario *scenario.Scenario
	Plan     scenario.Plan
	// Entropy is where new keys come from; nil to derive them from the seed.
	Entropy io.Reader

	Commands Commands
	// Device, if set, is a real board that takes the place of the one robot.
	Device      scenario.Device
	Peripherals peripherals.Options
	// Log gets the robots' events and, with Trace, their frames. It may be nil.
	Log   *logbook.Logger
	Trace bool

	// Observe, if set, is called with the config of each robot that the run begins with, to add observers.
	Observe func(*sim.Config)

	// The remaining fields do not apply to the built-in host.
	Transports fleet.Transports
	// AwaitHost keeps each robot off the built-in broker until a client has subscribed to it.
	AwaitHost bool
	// Duration, if not 0, ends the run. It is measured on the run's clock.
	Duration time.Duration
	// Speed is the multiple of real time that a supervised run keeps to; 0 for as fast as it can.
	Speed float64
	// JudgesBursts says that a threshold outside the scenario reads cpu_burst_ms.
	JudgesBursts bool
	// MaxLag is how far the simulator may fall behind before a verdict is void.
	MaxLag time.Duration
	// HTTP is the address of the dashboard and the API, and Token is their secret.
	HTTP, Token string
	ReadyFile   string
}

// Run is one session of robots with their host. Call Start, then Play or Wait or
// both, and in any case Close. One goroutine must make all of these calls.
type Run struct {
	// Fleet is the live robots, from Start on. It is nil with the built-in host.
	Fleet *fleet.Fleet

	options     Options
	script      *scenario.Run // nil if the scenario is unscripted
	robots      []sim.Config
	peripherals *peripherals.Set
	programs    *programs
	stage       scenario.Stage   // nil with the built-in host
	supervised  *supervisedStage // the same, if the host is on the virtual clock
	server      *control.Server
	readyFile   fleet.ReadyFile
	readyErr    error // from writing the ready file

	ctx    context.Context // ends with the run
	end    context.CancelFunc
	closed bool
}

// New describes the robots and claims the run's files. It may wait for the reader
// of a FIFO. Any error but a control.ListenError is a mistake in the options.
func New(options Options) (*Run, error) {
	r := &Run{options: options, end: func() {}}
	if s := options.Scenario; s.IsScripted() {
		r.script = s.NewRun(options.Plan)
		r.robots = r.script.Configs()
	} else {
		r.robots = s.Robots(options.Plan.Seed)
	}
	r.programs = &programs{placeholders: placeholders{Commands: options.Commands, robots: r.robots}, launcher: realLauncher{}, blocking: r.isSimulated()}
	if options.Scenario.IsOpenEnded() && options.Log != nil {
		r.programs.echo = &lineLog{log: options.Log}
	}
	if err := r.open(); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// open claims the ready file, the HTTP address and the peripherals, and attaches them to the robots.
func (r *Run) open() (err error) {
	o := &r.options
	if r.readyFile, err = fleet.ClaimReadyFile(o.ReadyFile); err != nil {
		return err
	}
	if o.HTTP != "" {
		if r.server, err = control.Listen(o.HTTP, o.Token); err != nil {
			return err
		}
	}
	for i := range r.robots {
		r.robots[i].Entropy = o.Entropy
		if o.Observe != nil {
			o.Observe(&r.robots[i])
		}
		if r.server != nil {
			r.server.Watch(&r.robots[i])
		}
		if o.Log != nil && !r.isLive() { // a fleet attaches the log itself, since more robots can join
			fleet.Watch(&r.robots[i], o.Log, o.Trace)
		}
	}
	o.Peripherals.Live, o.Peripherals.Virtual = r.isLive(), o.Scenario.IsSupervised()
	r.peripherals, err = peripherals.Open(o.Peripherals, r.robots)
	return err
}

func (r *Run) isLive() bool      { return r.options.Scenario.HostMode() != scenario.BuiltInHost }
func (r *Run) isSimulated() bool { return !r.isLive() && r.options.Device == nil }

// Start opens the robots' ports, and starts their clock and the host program.
// The run ends with ctx at the latest.
func (r *Run) Start(ctx context.Context) (err error) {
	o := &r.options
	if !r.isLive() {
		r.ctx, r.programs.placeholders.ready = ctx, fleet.NewReady(r.robots)
		return nil
	}
	options := fleet.Options{Robots: r.robots, Transports: o.Transports, AwaitHost: o.AwaitHost, Serve: r.peripherals.Serve, Log: o.Log, Trace: o.Trace}
	options.Witnessed = r.server != nil
	if r.script != nil {
		options.Prepare = r.script.Prepare
	}
	if o.Scenario.IsSupervised() {
		if r.supervised, err = newSupervisedStage(r); err != nil {
			return err
		}
		options.Loop = r.supervised.loop
	}
	if r.Fleet, err = fleet.Start(options); err != nil {
		return err
	}
	if o.Duration > 0 && r.supervised == nil {
		r.ctx, r.end = context.WithTimeout(ctx, o.Duration)
	} else {
		r.ctx, r.end = context.WithCancel(ctx)
	}
	if r.supervised != nil {
		r.supervised.attach(r.ctx, r.Fleet)
		r.stage, r.programs.launcher = r.supervised, r.supervised
	} else {
		r.stage = liveStage{r.Fleet, r.ctx, r.programs.checkHost}
	}
	r.programs.placeholders.ready = &r.Fleet.Ready
	r.peripherals.Start(r.end)
	if r.server != nil {
		r.Fleet.Ready.HTTP = r.server.URL()
		r.server.Serve(control.Run{Fleet: r.Fleet, Connect: r.peripherals.Connect, Roster: o.Scenario.Roster()})
	}
	if o.Commands.Host == nil {
		return nil
	}
	return r.programs.startHost()
}

// Announce writes a live run's ready file, and keeps a status line in the log. If
// the file cannot be written, it ends the run and reports false; Close says why.
func (r *Run) Announce() bool {
	if r.readyErr = r.readyFile.Write(&r.Fleet.Ready); r.readyErr != nil {
		r.end()
	}
	go r.Fleet.ShowStatus(r.ctx)
	return r.readyErr == nil
}

// Stop ends the run early. Any goroutine may call it, after Start.
func (r *Run) Stop() { r.end() }

// hostLinesShown is how much of the host's output a failure carries.
const hostLinesShown = 20

// Play runs the scenario to its verdict, and then ends the programs that it started.
// An open-ended run's robots and host go on. An error means that no run could be made.
func (r *Run) Play() (outcome report.Outcome, err error) {
	began := time.Now()
	simulation := scenario.Simulation{Outside: r.programs, Stopped: func() bool { return r.ctx.Err() != nil }}
	switch {
	case r.isLive():
		outcome.Result = r.script.Play(r.stage, r.programs)
		outcome.JudgedAt, outcome.Paced, err = r.stage.Now(), r.supervised.paced(), r.supervised.whyBroken()
		outcome.Held = r.supervised.held()
	case r.isSimulated():
		if r.options.Scenario.Clock() == scenario.RealClock {
			throttle := &pace.Throttle{Speed: 1}
			simulation.Pace = func(to time.Duration) { time.Sleep(throttle.Wait(to)) }
		}
		outcome.Result, err = r.script.Simulate(r.robots, simulation)
	default:
		outcome.Result, err = r.script.PlayOn(r.options.Device, r.robots[0], simulation)
	}
	if r.options.Scenario.IsOpenEnded() {
		r.programs.killOthers()
	} else {
		r.closePrograms()
	}
	if err != nil {
		return report.Outcome{}, err
	}
	// A real board's skip comes from what it is, and not from when it answered.
	if r.isLive() || outcome.Status != scenario.Skipped {
		outcome.VoidIfLate(r.options.MaxLag)
	}
	outcome.Took, outcome.Schedule = time.Since(began), r.options.Plan.Chaos.Lines()
	if outcome.Failure != nil {
		outcome.HostOutput = r.programs.tail(&r.programs.output, hostLinesShown)
	}
	return outcome, nil
}

// closePrograms ends the host and all other programs. It can be called again.
func (r *Run) closePrograms() {
	r.supervised.windDown()
	r.programs.close()
}

// Close stops the robots and finishes every file. Later calls do nothing.
func (r *Run) Close() (err error) {
	if r.closed {
		return nil
	}
	r.closed = true
	r.end()
	// The host goes first, so that it does not see its robots vanish.
	r.closePrograms()
	r.server.Close()
	if r.Fleet != nil {
		err = errors.Join(r.readyErr, r.Fleet.Close())
	}
	err = errors.Join(err, r.supervised.close())
	if r.peripherals != nil {
		err = errors.Join(err, r.peripherals.Close())
	}
	r.readyFile.Remove()
	return err
}
