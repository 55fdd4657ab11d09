package scenario

import (
	"fmt"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/sim"
)

// faultSpec is one fault of a file.
type faultSpec struct {
	check
	node    *yamlfile.Node
	robots  selection
	byScope map[*bodyScope]*faults.Fault
	instant bool
	// optional faults need not fire.
	optional bool
}

// timedFault is a fault on the clock, counted from the start of the steps.
type timedFault struct {
	*faultSpec
	at time.Duration
	// length, if not 0, replaces the fault's own.
	length time.Duration
}

// earlyFault is in place from power-on, though its length counts from the start
// of the steps.
type earlyFault struct {
	*sim.Injection
	length time.Duration
}

// maxInForce bounds the faults that steps can pile up on one robot.
const maxInForce = 2000

func (l *loader) readFault(node *yamlfile.Node, robots selection, otherKeys ...string) *faultSpec {
	spec := &faultSpec{
		check: check{node.Pos, "fault: " + framespec.Shown(node)}, node: node,
		robots: l.readSelection(node.Get("robots"), robots), optional: yamlfile.ReadKey(node, "optional", (*yamlfile.Node).Bool),
	}
	spec.byScope = perScope(l, spec.robots, func(scope *bodyScope) *faults.Fault {
		fault := scope.Read(node, append(otherKeys, "robots", "optional")...)
		if fault != nil {
			scope.checkFaultIsOnWire(node, fault)
			if fault.Sends != nil {
				l.wrongWays.noteForged(fault.SentFrame, fault.Direction)
			}
			spec.instant, spec.optional = fault.Kind.Instant, spec.optional || fault.NeverFires
		}
		return fault
	})
	l.faults = append(l.faults, spec)
	return spec
}

func (l *loader) readTimedFaults(list *yamlfile.Node) {
	for _, node := range list.List() {
		l.timed = append(l.timed, timedFault{faultSpec: l.readFault(node, nil, "at"), at: yamlfile.ReadKey(node, "at", (*yamlfile.Node).Duration)})
	}
}

func (l *loader) readFaultStep(s *step, value *yamlfile.Node) {
	spec := l.readFault(value, s.robots)
	s.play = func(r *Run) error {
		inForce := 0
		r.each(spec.robots, func(p *probe) {
			p.inject(spec, spec.byScope[p.scope], p.robot.Now())
			// A check at this same instant came before the fault.
			p.checkedAt = min(p.checkedAt, p.robot.Now()-1)
			inForce = max(inForce, len(p.robot.Faults()))
		})
		if inForce > maxInForce {
			return fmt.Errorf("more than the limit of %d faults are in force; give this one a \"for\", or clear it", maxInForce)
		}
		return nil
	}
}

func (p *probe) inject(spec *faultSpec, fault *faults.Fault, at time.Duration) *sim.Injection {
	injection := p.robot.Schedule(fault, at)
	// A loop would otherwise make the list as long as the run.
	if earlier := p.injections[spec]; len(earlier) == 0 || !hasFired(earlier[len(earlier)-1]) {
		p.injections[spec] = append(earlier, injection)
	}
	return injection
}

func hasFired(injection *sim.Injection) bool { return injection.Hits > 0 }

// on returns the fault as it is for a probe's robot, or nil if it spares it.
func (t timedFault) on(p *probe) *faults.Fault {
	if !t.robots.has(p.index) {
		return nil
	}
	fault := *t.byScope[p.scope]
	if t.length > 0 {
		fault.For = t.length
	}
	return &fault
}

// fromPowerOn reports whether a fault is in place before the robot boots. One
// that would rule out the handshake that the steps wait for begins with them.
func (r *Run) fromPowerOn(t timedFault, fault *faults.Fault) bool {
	return t.at == 0 && (r.startAtBoot || !fault.PreventsHandshake())
}

// placeFirstFaults runs before a robot boots.
func (r *Run) placeFirstFaults(p *probe) {
	for _, t := range r.schedule {
		if fault := t.on(p); fault != nil && r.fromPowerOn(t, fault) {
			var length time.Duration
			if !r.startAtBoot {
				length, fault.For = fault.For, 0
			}
			if injection := p.inject(t.faultSpec, fault, 0); length > 0 {
				p.early = append(p.early, earlyFault{injection, length})
			}
		}
	}
}

// scheduleFaults runs when the steps start.
func (r *Run) scheduleFaults(p *probe) {
	for _, early := range p.early {
		p.robot.End(early.Injection, p.started+early.length)
	}
	for _, t := range r.schedule {
		if fault := t.on(p); fault != nil && !r.fromPowerOn(t, fault) {
			p.inject(t.faultSpec, fault, p.started+t.at)
		}
	}
}

func (l *loader) readClear(s *step, value *yamlfile.Node) {
	l.clears = append(l.clears, value)
	name := value.Str()
	l.act(s, func(*bodyScope) action {
		return func(p *probe) {
			for _, injection := range p.robot.Faults() {
				if slices.Contains(injection.Names(), name) {
					p.robot.End(injection, p.robot.Now())
				}
			}
		}
	})
}

// namesOf lists, in order, what `clear` can call some faults.
func namesOf(specs ...*faultSpec) []string {
	names := []string{faults.AnyName}
	for _, spec := range specs {
		for _, fault := range spec.byScope {
			names = append(names, fault.Names()...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func (l *loader) checkClears() {
	if slices.ContainsFunc(l.faults, func(spec *faultSpec) bool { return len(spec.robots) == 0 }) {
		return // only another shard has read that fault's names
	}
	names := namesOf(l.faults...)
	for _, node := range l.clears {
		if _, known := slices.BinarySearch(names, node.Str()); !known && !l.Full() {
			node.Errorf("no fault of this scenario goes by %q; %s", node.Text, suggest.Fix(node.Text, names))
		}
	}
}
