package scenario

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// Target is a running robot for Act, Clear and Inject. It need not belong to a scenario.
type Target struct {
	Config sim.Config
	// Do calls act while the robot stands at the present.
	Do func(act func(*sim.Robot))
}

// ErrNoHost is why frames cannot be sent in a host's name.
var ErrNoHost = errors.New("no host is attached, so there is no link for these frames")

// ErrNoFault is why a `clear` is refused whose name would end nothing.
var ErrNoFault = errors.New("no fault in force")

// Act does one step, or a list of them, at once. All are checked before any is
// done. Frames that the built-in host would send reach the robot as if from
// whichever host is attached. It reads no files.
func Act(text []byte, robots []Target) error {
	return actOn(robots, func(l *loader) []*step {
		if l.root = l.Parse(l.File, text); l.root == nil {
			return nil
		}
		return l.readActions()
	})
}

// Clear ends the faults that go by a name, as the step `clear` does.
func Clear(name string, robots []Target) error {
	return actOn(robots, func(l *loader) []*step {
		s := &step{robots: l.readSelection(nil, nil)}
		l.readClear(s, &yamlfile.Node{Kind: yamlfile.String, Text: name})
		return []*step{s}
	})
}

// Inject begins one fault, written as in a scenario.
func Inject(text []byte, robots []Target) error {
	return actOn(robots, func(l *loader) []*step {
		if l.root = l.Parse(l.File, text); l.root == nil {
			return nil
		}
		s := &step{robots: l.readSelection(nil, nil)}
		l.readFaultStep(s, l.root)
		return []*step{s}
	})
}

func actOn(robots []Target, read func(*loader) []*step) error {
	if len(robots) == 0 {
		return errors.New("there are no robots")
	}
	l := newLoader("request", Options{})
	l.scopeTargets(robots)
	l.root = new(yamlfile.Node)
	steps := read(l)
	if slices.ContainsFunc(l.scopeOf, func(scope *bodyScope) bool { return scope.readsHost }) {
		l.root.Errorf("what the host has seen is only for scenario files; write a number, or a true value with no %q", hostPrefix)
	}
	if err := l.Err(); err != nil {
		return err
	}
	if err := l.checkRequestClears(robots); err != nil {
		return err
	}
	r := l.NewRun(Plan{})
	stage := &requestStage{probes: r.probes, robots: robots}
	r.stage = stage
	for _, s := range steps {
		stage.sent, stage.failure = false, nil
		if err := s.play(r); err != nil {
			return err
		} else if stage.failure != nil {
			return fmt.Errorf("%s: expected %s, but %s", stage.failure.Robot, stage.failure.Expected, stage.failure.Actual)
		} else if s.sends && !stage.sent {
			return ErrNoHost
		}
	}
	return nil
}

// checkRequestClears refuses a name that no fault has, either in force or in the same request.
func (l *loader) checkRequestClears(robots []Target) error {
	if len(l.clears) == 0 {
		return nil
	}
	names := namesOf(l.faults...)
	for _, target := range robots {
		target.Do(func(robot *sim.Robot) {
			for _, fault := range robot.Faults() {
				names = append(names, fault.Names()...)
			}
		})
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for _, node := range l.clears {
		if !slices.Contains(names, node.Text) {
			return fmt.Errorf("%w goes by %q; %s", ErrNoFault, node.Text, suggest.Fix(node.Text, names))
		}
	}
	return nil
}

func (l *loader) scopeTargets(robots []Target) {
	scopes := map[*bodies.Body]*bodyScope{}
	for _, robot := range robots {
		config := robot.Config
		if scopes[config.Body] == nil {
			scopes[config.Body] = newBodyScope(l.Scenario, config)
		}
		l.robots, l.scopeOf, l.options.Profile = append(l.robots, config), append(l.scopeOf, scopes[config.Body]), config.Profile
	}
}

func (l *loader) readActions() []*step {
	list := &yamlfile.Node{Kind: yamlfile.List, Items: l.root.OneOrList()}
	for _, node := range list.Items {
		for _, kind := range StepKinds() {
			if node.Kind == yamlfile.Map && node.Get(kind.Key) != nil && !kind.overHTTP {
				node.Errorf("%s is only for scenario files; %s", kind.Key, suggest.Fix("", keysOfSteps(Actions())))
			}
		}
	}
	if len(list.Items) == 0 {
		l.root.Errorf("there is nothing to do; write a step, like {press: talk}")
	}
	if l.Count() > 0 {
		return nil
	}
	return l.readSteps(list, l.readSelection(nil, nil))
}

// requestStage lends robots to probes, for one step at a time.
type requestStage struct {
	probes  []*probe
	robots  []Target
	sent    bool
	failure *Failure
}

func (*requestStage) Now() time.Duration                { return 0 }
func (*requestStage) Advance(time.Duration, bool) error { return ErrStopped }
func (*requestStage) Totals() *metrics.Totals           { return nil }

func (s *requestStage) Do(index int, act func()) {
	p := s.probes[index]
	s.robots[index].Do(func(robot *sim.Robot) {
		p.robot = robot
		for _, h := range p.hosts {
			h.LinkUp(robot.Now())
		}
		act()
		for link, h := range p.hosts {
			if frames := h.TakeOutput(); len(frames) > 0 {
				s.sent = true
				robot.Input(robot.Now(), link, frames)
			}
		}
	})
	if p.failure != nil {
		s.failure = p.failure
	}
}
