package scenario

import (
	"fmt"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// check is a place in a file that can fail: a step, a rule or a threshold.
type check struct {
	yamlfile.Pos
	text string
}

func (c check) failure(expected, actual string) *Failure {
	return &Failure{File: c.File, Line: c.Line, Check: c.text, Expected: expected, Actual: actual}
}

// place says where a run is while this check is its current one.
func (c check) place() string {
	if c.text == beforeSteps || c.text == afterSteps {
		return c.text
	}
	return fmt.Sprintf("in the step on line %d", c.Line)
}

// The texts of the checks that are current while no step is.
const (
	beforeSteps = "before the first step"
	afterSteps  = "after the last step"
)

// step is one item of `steps`.
type step struct {
	check
	node   *yamlfile.Node
	name   string
	robots selection
	kind   *StepKind
	sends  bool // frames, in the host's name
	// stretch numbers the run of steps that it is in. A new one begins at each top-level
	// action that follows a wait or a check. No step reads a frame of another stretch.
	stretch int
	play    func(*Run) error
	// longest is the most time that it can take.
	longest time.Duration

	// What an `expect` or a `let` does for each body.
	expectations  map[*bodyScope]*expectation
	assignments   map[*bodyScope]action
	readsVariable bool
	// sequence is the steps that robots take together with this one, and place
	// its index among them.
	sequence []*step
	place    int
}

// longestOf is the most time that steps can take, up to forever.
func longestOf(steps []*step) (longest time.Duration) {
	for _, s := range steps {
		longest = min(longest+min(s.longest, forever), forever)
	}
	return longest
}

// role is what a kind of step means for the frames that later ones can read.
type role int

const (
	neutral  role = iota
	acts          // it makes something happen
	observes      // it waits or checks, and so ends a group of actions
)

// StepKind defines one kind of step, for files and the reference alike.
type StepKind struct {
	Key, Example, Doc string
	Beside            []string // other keys that the step may have

	role role
	// overHTTP opens the step to [Act], and so to the HTTP API. Such a step must
	// take no time, and reach nothing but its robots.
	overHTTP bool
	read     func(l *loader, s *step, value *yamlfile.Node)
}

// StepKinds lists the kinds of step.
func StepKinds() []StepKind {
	return []StepKind{
		{
			Key: "send", role: acts, overHTTP: true, read: (*loader).readSend, Example: "send: {type: CMD_MODE, mode: teleop}",
			Doc: "The built-in host sends a frame, or raw `bytes`, on the link `on` or else the first that is up. With none up, it is lost.",
		},
		{
			Key: "drive", role: acts, overHTTP: true, read: (*loader).readDrive, Example: "drive: {left: 600, right: 600}",
			Doc: "The built-in host sends one CMD_ACTUATOR. Each value may be an expression.",
		},
		{
			Key: "calibrate", role: acts, overHTTP: true, read: (*loader).readCalibrate, Example: "calibrate: {imu: {gyro_offset: [0, 0, 0.01]}}",
			Doc: "The built-in host sends CAL_SET. Each number may be an expression.",
		},
		{
			Key: "skill", role: acts, overHTTP: true, read: (*loader).readSkill, Example: "skill: wander.json",
			Doc: "The built-in host loads a rule bundle: a file, a built-in, or a map that is one.",
		},
		{
			Key: "play", role: acts, overHTTP: true, read: (*loader).readPlay, Example: "play: 500ms",
			Doc: "The built-in host sends a clip of a 440 Hz tone, all at once.",
		},
		{
			Key: "fault", role: acts, overHTTP: true, read: (*loader).readFaultStep, Example: "fault: {on: usb, do: drop, for: 2s}",
			Doc: "Begins a fault, and goes on at once.",
		},
		{
			Key: "clear", role: acts, overHTTP: true, read: (*loader).readClear, Example: "clear: drop",
			Doc: "Ends the faults with this `name`, `on` or `do`; or `all`.",
		},
		{
			Key: "press", role: acts, overHTTP: true, read: (*loader).readPress, Beside: []string{"for"}, Example: "press: talk",
			Doc: "Presses buttons or touch sensors for 100 ms, or `for` a time, and goes on at once.",
		},
		{Key: "hold", role: acts, overHTTP: true, read: (*loader).readHold, Example: "hold: [a, b]", Doc: "Presses buttons or touch sensors until they are released."},
		{Key: "release", role: acts, overHTTP: true, read: (*loader).readHold, Example: "release: [a, b]", Doc: "Lets go of buttons or touch sensors."},
		{Key: "plug", role: acts, overHTTP: true, read: (*loader).readPlug, Example: "plug: charger", Doc: "Connects the charger."},
		{Key: "unplug", role: acts, overHTTP: true, read: (*loader).readPlug, Example: "unplug: charger", Doc: "Removes the charger."},
		{Key: "tap", role: acts, overHTTP: true, read: (*loader).readTap, Example: "tap: chassis", Doc: "Knocks on the robot."},
		{
			Key: "set", role: acts, overHTTP: true, read: (*loader).readSet, Example: "set: {cell.soc: 3%}",
			Doc: "Sets physical states: any value that is marked as settable.",
		},
		{
			Key: "let", read: (*loader).readLet, Example: "let: {before: left.ticks}",
			Doc: "Keeps the values of expressions under names, for later ones. Each robot has its own.",
		},
		{Key: "wait", role: observes, read: (*loader).readWait, Example: "wait: 1s", Doc: "Lets time pass."},
		{
			Key: "expect", role: observes, read: (*loader).readExpect, Example: "expect: {that: left.rpm > 100, within: 400ms}",
			Doc: "Checks `that`, `frame`, `no_frame` or `host_output`.",
		},
		{
			Key: "assume", role: observes, read: (*loader).readAssume, Example: "assume: {frame: NACK}",
			Doc: "As `expect`, but if it is not met the scenario is skipped, with the step's `name` as the reason.",
		},
		{
			Key: "repeat", read: (*loader).readRepeat, Beside: []string{"steps"}, Example: "repeat: {times: 3, steps: [wait: 1s]}",
			Doc: "Runs `steps` a number of `times`, `for` a time, or `until` a condition holds, which it must `within` a time.",
		},
		{
			Key: "exec", role: acts, read: (*loader).readExec, Beside: []string{"within", "may_fail"},
			Example: `exec: [./agentctl, teleop, "{robot_id}"]`,
			Doc: "Runs a program, or one string through the shell, and waits for it: 30 s, or `within`. It must exit 0 unless `may_fail` is true. " +
				"With `robots`, or a placeholder of a robot, it runs once for each.",
		},
		{
			Key: "host", role: acts, read: (*loader).readHostControl, Example: "host: restart",
			Doc: "Acts on the host program: `kill`, `start`, `restart`, `pause` or `resume`.",
		},
	}
}

// Actions lists the kinds of step that [Act] can do.
func Actions() []StepKind {
	return slices.DeleteFunc(StepKinds(), func(kind StepKind) bool { return !kind.overHTTP })
}

func keysOfSteps(kinds []StepKind) (keys []string) {
	for _, kind := range kinds {
		keys = append(keys, kind.Key)
	}
	return keys
}

// readSteps reads a list of steps. robots are those of each step that names none.
func (l *loader) readSteps(list *yamlfile.Node, robots selection) (steps []*step) {
	kinds := StepKinds()
	keys := keysOfSteps(kinds)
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
		if l.depth == 0 && kind.role == acts && len(steps) > 0 && steps[len(steps)-1].kind.role == observes {
			l.stretch++
		}
		s := &step{
			check: check{node.Pos, kind.Key + ": " + framespec.Shown(field.Value)}, node: node, kind: &kind, stretch: l.stretch,
			name: node.Get("name").Str(), robots: l.readSelection(node.Get("robots"), robots),
		}
		l.refuseSimulated(node, simulatedSteps)
		if l.checkStepKeys(node, kind, keys) {
			kind.read(l, s, field.Value)
		}
		steps = append(steps, s)
	}
	l.joinSequences(steps)
	return steps
}

func (l *loader) checkStepKeys(node *yamlfile.Node, kind StepKind, stepKeys []string) bool {
	for _, field := range node.Fields {
		switch key := field.Key.Text; {
		case key != kind.Key && slices.Contains(stepKeys, key):
			field.Key.Errorf("%s and %s are two steps; start this one with \"- \"", kind.Key, key)
			return false
		case slices.Contains([]string{"within", "for", "at_least"}, key) && !slices.Contains(kind.Beside, key):
			field.Key.Errorf("%s stands beside %s; indent it, or move it inside the braces", key, kind.Key)
			return false
		}
	}
	return node.Only(append([]string{kind.Key, "name", "robots"}, kind.Beside...)...)
}

func (r *Run) playSteps(steps []*step) error {
	for _, s := range steps {
		// What came before a group of actions cannot be their result.
		if s.kind.role == acts && !r.acting {
			r.each(r.everyone, func(p *probe) { p.skipAll(p.scope.awaited[s.stretch]) })
			if r.options.Host == HostCommand {
				r.outside.SkipOutput()
			}
		}
		r.acting, r.current = s.kind.role == acts || s.kind.role == neutral && r.acting, s.check
		if err := s.play(r); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) readWait(s *step, value *yamlfile.Node) {
	length := value.Duration()
	s.longest = length
	s.play = func(r *Run) error {
		if err := r.waitUntil(r.stage.Now() + length); err != nil {
			return err
		}
		r.each(r.everyone, (*probe).passOver)
		return nil
	}
}
