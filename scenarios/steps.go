package scenarios

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/suggest"
	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
	"github.com/isaac-tools/isaac-sim/sim/framespec"
)

// check is a place in a file that can fail: a step, a rule or a threshold.
type check struct {
	yamlfile.Pos
	text string
}

func (c check) failure(expected, actual string) *Failure {
	return &Failure{File: c.File, Line: c.Line, Check: c.text, Expected: expected, Actual: actual}
}

// step is one item of `steps`.
type step struct {
	check
	node   *yamlfile.Node
	name   string
	robots selection
	// acts is true of a step that makes something happen.
	acts bool
	play func(*Run) error
}

// stepKind defines one kind of step, for files and the reference alike.
type stepKind struct {
	key, example, doc string
	acts              bool
	beside            []string // other keys that the step may have
	read              func(l *loader, s *step, value *yamlfile.Node)
}

func stepKinds() []stepKind {
	return []stepKind{
		{
			key: "send", acts: true, read: (*loader).readSend, example: "send: {type: CMD_MODE, mode: teleop}",
			doc: "The built-in host sends a frame, or raw `bytes`, on the link `on` or else the first that is up. With none up, it is lost.",
		},
		{
			key: "drive", acts: true, read: (*loader).readDrive, example: "drive: {left: 600, right: 600}",
			doc: "The built-in host sends one CMD_ACTUATOR. Each value may be an expression.",
		},
		{
			key: "fault", acts: true, read: (*loader).readFaultStep, example: "fault: {on: usb, do: drop, for: 2s}",
			doc: "Begins a fault, and goes on at once.",
		},
		{
			key: "clear", acts: true, read: (*loader).readClear, example: "clear: drop",
			doc: "Ends the faults with this `name`, `on` or `do`; or `all`.",
		},
		{
			key: "press", acts: true, read: (*loader).readPress, beside: []string{"for"}, example: "press: talk",
			doc: "Presses buttons or touch sensors for 100 ms, or `for` a time, and goes on at once.",
		},
		{key: "hold", acts: true, read: holder(true), example: "hold: [a, b]", doc: "Presses them until they are released."},
		{key: "release", acts: true, read: holder(false), example: "release: [a, b]", doc: "Lets them go."},
		{key: "plug", acts: true, read: plugger(true), example: "plug: charger", doc: "Connects the charger."},
		{key: "unplug", acts: true, read: plugger(false), example: "unplug: charger", doc: "Removes it."},
		{
			key: "set", acts: true, read: (*loader).readSet, example: "set: {cell.soc: 3%}",
			doc: "Sets physical states: any value that is marked as settable.",
		},
		{
			key: "let", read: (*loader).readLet, example: "let: {before: left.ticks}",
			doc: "Keeps the values of expressions under names, for later ones. Each robot has its own.",
		},
		{key: "wait", read: (*loader).readWait, example: "wait: 1s", doc: "Lets time pass."},
		{
			key: "expect", read: (*loader).readExpect, example: "expect: {that: left.rpm > 100, within: 400ms}",
			doc: "Checks `that`, `frame`, `no_frame` or `host_output`.",
		},
		{
			key: "assume", read: (*loader).readAssume, example: "assume: {frame: NACK}",
			doc: "As `expect`, but if it is not met the scenario is skipped, with the step's `name` as the reason.",
		},
		{
			key: "repeat", read: (*loader).readRepeat, beside: []string{"steps"}, example: "repeat: {times: 3, steps: [wait: 1s]}",
			doc: "Runs `steps` a number of `times`, `for` a time, or `until` a condition holds, which it must `within` a time.",
		},
		{
			key: "exec", acts: true, read: (*loader).readExec, beside: []string{"within", "may_fail"},
			example: `exec: [./agentctl, teleop, "{robot_id}"]`,
			doc: "Runs a program, or one string through the shell, and waits for it: 30 s, or `within`. It must exit 0 unless `may_fail` is true. " +
				"With `robots`, or a placeholder of a robot, it runs once for each.",
		},
		{
			key: "host", acts: true, read: (*loader).readHostControl, example: "host: restart",
			doc: "Acts on the host program: `kill`, `start`, `restart`, `pause` or `resume`.",
		},
	}
}

func (l *loader) readSteps(list *yamlfile.Node) (steps []*step) {
	kinds := stepKinds()
	keys := make([]string, len(kinds))
	for i, kind := range kinds {
		keys[i] = kind.key
	}
	everyone := l.readSelection(nil, nil)
	for _, node := range list.List() {
		if node.Kind != yamlfile.Map || len(node.Fields) == 0 {
			node.Errorf("a step is a key and a value, like \"wait: 1s\"; %s", suggest.Fix(node.Text, keys))
			continue
		}
		at := slices.IndexFunc(node.Fields, func(f yamlfile.Field) bool { return slices.Contains(keys, f.Key.Text) })
		if at < 0 {
			node.Only(append(keys, "name", "robots")...)
			node.Errorf("this step does nothing; %s", suggest.Fix(node.Fields[0].Key.Text, keys))
			continue
		}
		field := node.Fields[at]
		kind := kinds[slices.Index(keys, field.Key.Text)]
		s := &step{
			check: check{node.Pos, kind.key + ": " + framespec.Shown(field.Value)}, node: node, acts: kind.acts,
			name: node.Get("name").Str(), robots: l.readSelection(node.Get("robots"), everyone),
		}
		if l.checkStepKeys(node, kind, keys) {
			kind.read(l, s, field.Value)
		}
		steps = append(steps, s)
	}
	return steps
}

func (l *loader) checkStepKeys(node *yamlfile.Node, kind stepKind, stepKeys []string) bool {
	for _, field := range node.Fields {
		switch key := field.Key.Text; {
		case key != kind.key && slices.Contains(stepKeys, key):
			field.Key.Errorf("%s and %s are two steps; start this one with \"- \"", kind.key, key)
			return false
		case slices.Contains([]string{"within", "for", "at_least"}, key) && !slices.Contains(kind.beside, key):
			field.Key.Errorf("%s stands beside %s; indent it, or move it inside the braces", key, kind.key)
			return false
		}
	}
	return node.Only(append([]string{kind.key, "name", "robots"}, kind.beside...)...)
}

func (r *Run) playSteps(steps []*step) error {
	for _, s := range steps {
		// What came before a group of actions cannot be their result.
		if s.acts && !r.acting {
			r.each(r.everyone, func(p *probe) { p.moveTo(p.count) })
			if r.options.Way == HostCommand {
				r.outside.SkipOutput()
			}
		}
		r.acting, r.current = s.acts, s.check
		if err := s.play(r); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) readWait(s *step, value *yamlfile.Node) {
	length := value.Duration()
	s.play = func(r *Run) error {
		if err := r.waitUntil(r.stage.Now() + length); err != nil {
			return err
		}
		r.each(r.everyone, func(p *probe) { p.quietAfter = p.count })
		return nil
	}
}

// maxRepeats bounds `times`, multiplied through any nesting.
const maxRepeats = 10_000_000

func (l *loader) readRepeat(s *step, value *yamlfile.Node) {
	value = framespec.AsMap(value, "times")
	value.Only("times", "for", "until", "within", "steps")
	times, length, until := value.Get("times"), value.Get("for"), value.Get("until")
	if given := slices.DeleteFunc([]*yamlfile.Node{times, length, until}, func(n *yamlfile.Node) bool { return n == nil }); len(given) != 1 {
		value.Errorf("repeat needs exactly one of times, for and until")
	}
	count, outer := int(times.Int(1, maxRepeats)), l.repeats
	if l.repeats = min(outer*max(1, count), maxRepeats+1); l.repeats > maxRepeats && outer <= maxRepeats {
		value.Errorf("these steps would run more often than the limit of %d times", maxRepeats)
	}
	list := s.node.Get("steps")
	if list == nil {
		list = value.Require("steps")
	}
	steps := l.readSteps(list)
	l.repeats = outer
	switch {
	case times != nil:
		s.play = func(r *Run) (err error) {
			for i := 0; i < count && err == nil; i++ {
				err = r.playSteps(steps)
			}
			return err
		}
	case until != nil:
		conditions := perCast(l, s.robots, func(c *cast) *expression { return c.condition(until) })
		within := l.readTime(value.Require("within"), 0)
		s.play = func(r *Run) error { return r.repeatUntil(s, steps, conditions, within) }
	default:
		limit := l.readTime(length, 0)
		s.play = func(r *Run) (err error) {
			for end := r.stage.Now() + limit; err == nil && r.stage.Now() < end; {
				err = r.playRound(s, steps)
			}
			return err
		}
	}
}

// playRound plays the steps of a loop that only time can end.
func (r *Run) playRound(loop *step, steps []*step) error {
	before := r.stage.Now()
	if err := r.playSteps(steps); err != nil {
		return err
	}
	const patience = 1000 // an expectation can be met at once several times in a row
	if r.idleRounds++; r.stage.Now() > before {
		r.idleRounds = 0
	} else if r.idleRounds > patience {
		return fmt.Errorf("%s: %w", loop.Pos, errTimelessLoop)
	}
	return nil
}

var errTimelessLoop = errors.New("no time passes in these steps, so they would repeat for ever; add a wait")

func (r *Run) repeatUntil(s *step, steps []*step, conditions map[*cast]*expression, within time.Duration) error {
	for end := r.stage.Now() + within; ; {
		met, late := true, r.stage.Now() >= end
		var failure *Failure
		r.each(s.robots, func(p *probe) {
			if until := conditions[p.cast]; met && until.Get(p) != 1 {
				if met = false; late {
					failure = p.failureOf(s.check, fmt.Sprintf("%s, within %v", until.Text, within), until.Explain(p))
				}
			}
		})
		if met {
			return nil
		} else if late {
			return failure
		}
		if err := r.playRound(s, steps); err != nil {
			return err
		}
	}
}
