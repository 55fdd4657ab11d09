package scenario

import (
	"cmp"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// Device is a real board, at the far end of a link. An error from any method
// ends the run, as a skip if it was made by Skip.
type Device interface {
	// Begin readies the board for a run. With atBoot the board must be waiting
	// for HELLO_ACK, and its HELLO is the first frame received.
	Begin(atBoot bool) error
	Send(data []byte) error
	// Receive waits up to limit for a frame, and returns nil if none came.
	// passed is the time since it, or Begin, last returned.
	Receive(limit time.Duration) (frame protocol.Frame, passed time.Duration, err error)
}

// Skip returns an error that ends a run as Skipped.
func Skip(reason string) error { return skip(reason) }

// PlayOn plays a scenario that was loaded with OnDevice, at the device's pace.
// config is the one of Configs.
func (r *Run) PlayOn(device Device, config sim.Config, simulation Simulation) (*Result, error) {
	stage := &deviceStage{device: device}
	config.NewBoard = func(_ int, outputs boards.Outputs) sim.Board {
		return &deviceBoard{outputs: outputs, send: stage.send}
	}
	bench, err := r.newBench(0, config, simulation)
	if err != nil {
		return nil, err
	}
	bench.Robot.Plug(true) // a real board does not run down the simulated cell
	stage.bench, r.stage = bench, stage
	result := r.NewResult(r.plan.Seed)
	if stage.err = device.Begin(r.startAtBoot); stage.err == nil {
		bench.Exchange()
		result = r.Play(stage, simulation.Outside)
	}
	if stage.err != nil { // even from a last step, after which no time passes
		result.Failure = nil
		result.conclude(stage.err, r)
	}
	return result, nil
}

// deviceBoard stands for a real board, whose own firmware has the timers and
// the sessions. A secondary's gets no bytes, since its bus is real too.
type deviceBoard struct {
	outputs boards.Outputs
	send    func([]byte)
	decoder protocol.Decoder
}

// Input passes the device's frames to its one link, and the link's bytes to the device.
func (b *deviceBoard) Input(now time.Duration, port int, data []byte) {
	if port == boards.NoPort {
		b.outputs.Write(0, data)
		return
	}
	b.send(data)
	b.decoder.Arrived(now)
	for frame, rest := b.decoder.Next(data); frame != nil; frame, rest = b.decoder.Next(rest) {
		b.outputs.Received(port, frame)
	}
}

func (*deviceBoard) LinkUp(time.Duration, int)      {}
func (*deviceBoard) LinkDown(int)                   {}
func (*deviceBoard) HostFlushed(time.Duration, int) {}
func (*deviceBoard) Tick(time.Duration)             {}
func (*deviceBoard) NextDue() time.Duration         { return sim.Never }

// deviceStage moves a bench as frames come from a device, one at a time.
type deviceStage struct {
	device Device
	bench  *sim.Bench
	err    error // the device's first
}

func (d *deviceStage) send(data []byte) {
	if d.err == nil {
		d.err = d.device.Send(data)
	}
}

func (d *deviceStage) Now() time.Duration { return d.bench.Robot.Now() }

func (d *deviceStage) Advance(to time.Duration, _ bool) error {
	if d.err != nil {
		return d.err
	}
	limit := min(to, d.bench.NextDue()) - d.Now()
	frame, passed, err := d.device.Receive(limit)
	// The clock skips a stall of this process, which must not use up the board's time to answer.
	d.bench.Robot.Metrics().Time(metrics.Lag, max(0, passed-limit))
	d.bench.Run(min(passed, limit))
	if frame != nil {
		err = cmp.Or(err, d.bench.Robot.Apply(sim.Input{At: d.Now(), Kind: sim.BoardBytes, Bytes: frame}))
		d.bench.Exchange()
	}
	d.err = cmp.Or(d.err, err)
	return d.err
}

// Totals leaves out open waits, since Device.Begin may have made the handshake unseen.
func (d *deviceStage) Totals() *metrics.Totals {
	return &metrics.Totals{Set: *d.bench.Robot.Metrics(), Robots: 1, Seconds: d.Now().Seconds()}
}

func (d *deviceStage) Do(_ int, act func()) {
	act()
	d.bench.Exchange()
}

// The keys of a file, and the steps, that mean nothing to a real board.
var (
	simulatedKeys  = []string{"world", "ramp", "unprovisioned", "auto_consent", "activity", "thresholds", "chaos"}
	simulatedSteps = []string{"press", "hold", "release", "plug", "unplug", "tap", "set"}
)

// needsSimulator records a problem if the scenario is for a device.
func (s *Scenario) needsSimulator(node *yamlfile.Node, what string) {
	if s.options.OnDevice {
		node.Errorf("%s needs the simulator: of a real board there is only the wire", what)
	}
}

// refuseSimulated checks the keys of a map against some that need the simulator.
func (s *Scenario) refuseSimulated(node *yamlfile.Node, keys []string) {
	for _, field := range node.Fields {
		if slices.Contains(keys, field.Key.Text) {
			s.needsSimulator(field.Key, `"`+field.Key.Text+`"`)
		}
	}
}

// checkFaultIsOnWire allows on a device only what can be done to the bytes of its link.
func (scope *bodyScope) checkFaultIsOnWire(node *yamlfile.Node, fault *faults.Fault) {
	if fault.Sends == nil && !fault.Kind.PerFrame {
		scope.scenario.needsSimulator(node, "the fault "+fault.Kind.Name)
	}
	scope.checkLinksAreHosts(node, fault.Links)
}

func (scope *bodyScope) checkLinksAreHosts(node *yamlfile.Node, links []int) {
	if scope.FramesOn(links).Board > 0 {
		scope.scenario.needsSimulator(node, "a bus between boards")
	}
}

// isHidden reports whether a value is known only to the simulator, and the scenario is for a device.
func (scope *bodyScope) isHidden(name string) bool {
	return scope.scenario.options.OnDevice && scope.values[name] != nil && name != "time"
}

// checkWasOnWire refuses the expression just compiled, if it read a hidden value.
func (scope *bodyScope) checkWasOnWire(node *yamlfile.Node) {
	if scope.hidden != "" {
		scope.scenario.needsSimulator(node, "the true value "+scope.hidden)
		scope.hidden = ""
	}
}
