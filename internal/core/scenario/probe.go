package scenario

import (
	"math"
	"time"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/host"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// probe watches one robot from inside its own time, so that a verdict does not
// depend on how often the run looks. Only its observer and Stage.Do touch it.
type probe struct {
	index int
	scope *bodyScope
	robot *sim.Robot
	// hosts has one for each link. Under an outside host they only listen.
	hosts  []*host.Host
	parser *protocol.Parser
	// carried is the directions in which links to an outside host have carried any bytes.
	carried protocol.Direction

	frameLog
	history   history
	variables []float64
	command   protocol.CmdActuator // what drive sends

	// started is when the steps began on the robot's clock, if watching.
	started  time.Duration
	watching bool
	sequence sequence
	watch    watch
	// checkedAt is when its last `expect` ended; negative before the first.
	checkedAt time.Duration
	failure   *Failure

	ruleWasKnown []bool // by scope.rules
	samples      []metrics.Histogram
	sampledUntil time.Duration

	injections map[*faultSpec][]*sim.Injection // enough of them to tell whether each fired
	early      []earlyFault
}

func newProbe(s *Scenario, index int) *probe {
	scope := s.scopeOf[index]
	p := &probe{
		index: index, scope: scope, checkedAt: -1, parser: scope.Profile.NewParser(),
		frameLog:  frameLog{matches: make([][]match, len(scope.patterns)), awaited: scope.awaited[0], countAfter: match{at: atStep}},
		variables: make([]float64, len(s.variables)), ruleWasKnown: make([]bool, len(scope.rules)),
		samples: make([]metrics.Histogram, len(s.sampled)), injections: map[*faultSpec][]*sim.Injection{},
	}
	for i := range p.variables {
		p.variables[i] = math.NaN()
	}
	for link := range scope.HostLinks {
		p.hosts = append(p.hosts, host.New(host.Config{
			Profile: scope.Profile,
			OnFrame: func(at time.Duration, direction protocol.Direction, frame protocol.Frame, m protocol.Message) {
				if direction == protocol.ToHost {
					p.arrived(at, link, direction, frame, m)
				}
			},
		}))
	}
	return p
}

// observer is how a robot reports to the probe.
func (p *probe) observer() sim.Observer {
	observer := sim.Observer{Change: p.onChange, Event: p.onEvent}
	observer.Frame = func(t sim.Traffic) {
		// The host's end reports a frame to the host, once that is past any faults.
		if t.Direction != protocol.ToHost || t.LinkIndex >= len(p.hosts) {
			p.onFrame(t)
		}
	}
	if p.scope.scenario.options.Host != BuiltInHost {
		observer.HostBytes = p.onHostBytes
	}
	return observer
}

// onHostBytes lets the probe's hosts see what an outside host does.
func (p *probe) onHostBytes(at time.Duration, link int, direction protocol.Direction, data []byte) {
	p.carried |= direction
	if direction == protocol.ToHost {
		p.hosts[link].Input(at, data)
		p.hosts[link].TakeOutput()
	}
}

func (p *probe) onFrame(t sim.Traffic) {
	var m protocol.Message
	if len(p.scope.patterns) > 0 && t.Frame.Intact() {
		m, _ = p.parser.Parse(t.Frame)
	}
	p.arrived(t.At, t.LinkIndex, t.Direction, t.Frame, m)
}

// arrived takes a frame that reached the end of its link.
func (p *probe) arrived(at time.Duration, link int, direction protocol.Direction, frame protocol.Frame, m protocol.Message) {
	p.count++
	t, known := p.scope.Profile.Type(frame.ID())
	p.history.add(seenFrame{p.count, at, link, direction, frame}, known && isStreamed(t))
	fits := func(pattern *framePattern) bool {
		return (pattern.AnyType || known && pattern.Type == t) && pattern.travels(link, direction) && pattern.Matches(frame, m)
	}
	for _, i := range p.awaited {
		if fits(p.scope.patterns[i]) {
			p.addMatch(i, match{p.count, at})
		}
	}
	for _, pattern := range p.scope.forbidden {
		// With `start: boot`, frames come before the steps can be told to start.
		if (p.watching || p.scope.scenario.startAtBoot) && p.failure == nil && fits(pattern.framePattern) {
			p.fail(pattern.by.check, "never "+pattern.text, p.describe(seenFrame{p.count, at, link, direction, frame}))
		}
	}
}

func (p *probe) onChange() {
	if !p.watching {
		return
	}
	for i := range p.scope.rules {
		r := &p.scope.rules[i]
		truth := r.Get(p)
		if math.IsNaN(truth) {
			continue
		}
		p.ruleWasKnown[i] = true
		if truth != r.must && p.failure == nil {
			p.fail(r.check, r.text, r.Explain(p))
		}
	}
	if len(p.samples) > 0 && p.sampledUntil != p.robot.NextStep() {
		p.sampledUntil = p.robot.NextStep()
		for i, value := range p.scope.sampled {
			if number := value.Get(p); !math.IsNaN(number) && !math.IsInf(number, 0) {
				p.samples[i].Add(number)
			}
		}
	}
	if p.watch.pending() {
		p.proceed(false)
	}
}

// evaluate fails the probe if an expression that is needed now has no value.
func (p *probe) evaluate(c check, e *expression) (number float64, known bool) {
	number = e.Get(p)
	if math.IsNaN(number) && p.failure == nil {
		p.fail(c, "a value for "+e.Text, e.Explain(p))
	}
	return number, !math.IsNaN(number)
}

func (p *probe) fail(c check, expected, actual string) { p.failure = p.failureOf(c, expected, actual) }

// failureOf records the robot's state at the moment that a check goes wrong.
func (p *probe) failureOf(c check, expected, actual string) *Failure {
	failure := c.failure(expected, actual)
	failure.Robot, failure.At, failure.Frames = p.robot.Name(), p.robot.Now(), p.history.lines(p)
	for _, injection := range p.robot.Faults() {
		failure.Faults = append(failure.Faults, injection.String()+" since "+Seconds(injection.Began))
	}
	return failure
}

// onEvent fails a run in which a skill has rules that do nothing, since its
// checks might pass only for that reason.
func (p *probe) onEvent(event sim.Event) {
	if s := p.scope.scenario; event.Kind == boards.RulesIgnored && !s.allowsUnknownRules && p.failure == nil {
		p.fail(check{s.root.Pos, "the skill that the host loaded"}, "every rule to be understood; add \"allow: unknown_rules\" if that is fine", event.Text)
	}
}
