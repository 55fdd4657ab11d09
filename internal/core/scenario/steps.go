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
	role   role
	sends  bool // frames, in the host's name
	// stretch counts the times before it that the top-level steps went from
	// observing to acting. No step reads a frame that came in another stretch.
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

// stepKind defines one kind of step, for files and the reference alike.
type stepKind struct {
	key, example, doc string
	role              role
	beside            []string // other keys that the step may have
	// overHTTP opens the step to [Act], and so to the HTTP API. Such a step must
	// take no time, and reach nothing but its robots.
	overHTTP bool
	read     func(l *loader, s *step, value *yamlfile.Node)
}

func stepKinds() []stepKind {
	return []stepKind{
		{
			key: "send", role: acts, overHTTP: true, read: (*loader).readSend, example: "send: {type: CMD_MODE, mode: teleop}",
			doc: "The built-in host sends a frame, or raw `bytes`, on the link `on` or else the first that is up. With none up, it is lost.",
		},
		{
			key: "drive", role: acts, overHTTP: true, read: (*loader).readDrive, example: "drive: {left: 600, right: 600}",
			doc: "The built-in host sends one CMD_ACTUATOR. Each value may be an expression.",
		},
		{
			key: "calibrate", role: acts, overHTTP: true, read: (*loader).readCalibrate, example: "calibrate: {imu: {gyro_offset: [0, 0, 0.01]}}",
			doc: "The built-in host sends CAL_SET. Each number may be an expression.",
		},
		{
			key: "skill", role: acts, overHTTP: true, read: (*loader).readSkill, example: "skill: wander.json",
			doc: "The built-in host loads a rule bundle: a file, a built-in, or a map that is one.",
		},
		{
			key: "play", role: acts, overHTTP: true, read: (*loader).readPlay, example: "play: 500ms",
			doc: "The built-in host sends a clip of a 440 Hz tone, all at once.",
		},
		{
			key: "fault", role: acts, overHTTP: true, read: (*loader).readFaultStep, example: "fault: {on: usb, do: drop, for: 2s}",
			doc: "Begins a fault, and goes on at once.",
		},
		{
			key: "clear", role: acts, overHTTP: true, read: (*loader).readClear, example: "clear: drop",
			doc: "Ends the faults with this `name`, `on` or `do`; or `all`.",
		},
		{
			key: "press", role: acts, overHTTP: true, read: (*loader).readPress, beside: []string{"for"}, example: "press: talk",
			doc: "Presses buttons or touch sensors for 100 ms, or `for` a time, and goes on at once.",
		},
		{key: "hold", role: acts, overHTTP: true, read: holder(true), example: "hold: [a, b]", doc: "Presses buttons or touch sensors until they are released."},
		{key: "release", role: acts, overHTTP: true, read: holder(false), example: "release: [a, b]", doc: "Lets go of buttons or touch sensors."},
		{key: "plug", role: acts, overHTTP: true, read: plugger(true), example: "plug: charger", doc: "Connects the charger."},
		{key: "unplug", role: acts, overHTTP: true, read: plugger(false), example: "unplug: charger", doc: "Removes the charger."},
		{key: "tap", role: acts, overHTTP: true, read: (*loader).readTap, example: "tap: chassis", doc: "Knocks on the robot."},
		{
			key: "set", role: acts, overHTTP: true, read: (*loader).readSet, example: "set: {cell.soc: 3%}",
			doc: "Sets physical states: any value that is marked as settable.",
		},
		{
			key: "let", read: (*loader).readLet, example: "let: {before: left.ticks}",
			doc: "Keeps the values of expressions under names, for later ones. Each robot has its own.",
		},
		{key: "wait", role: observes, read: (*loader).readWait, example: "wait: 1s", doc: "Lets time pass."},
		{
			key: "expect", role: observes, read: (*loader).readExpect, example: "expect: {that: left.rpm > 100, within: 400ms}",
			doc: "Checks `that`, `frame`, `no_frame` or `host_output`.",
		},
		{
			key: "assume", role: observes, read: (*loader).readAssume, example: "assume: {frame: NACK}",
			doc: "As `expect`, but if it is not met the scenario is skipped, with the step's `name` as the reason.",
		},
		{
			key: "repeat", read: (*loader).readRepeat, beside: []string{"steps"}, example: "repeat: {times: 3, steps: [wait: 1s]}",
			doc: "Runs `steps` a number of `times`, `for` a time, or `until` a condition holds, which it must `within` a time.",
		},
		{
			key: "exec", role: acts, read: (*loader).readExec, beside: []string{"within", "may_fail"},
			example: `exec: [./agentctl, teleop, "{robot_id}"]`,
			doc: "Runs a program, or one string through the shell, and waits for it: 30 s, or `within`. It must exit 0 unless `may_fail` is true. " +
				"With `robots`, or a placeholder of a robot, it runs once for each.",
		},
		{
			key: "host", role: acts, read: (*loader).readHostControl, example: "host: restart",
			doc: "Acts on the host program: `kill`, `start`, `restart`, `pause` or `resume`.",
		},
	}
}

// readSteps reads steps that are for robots, unless they name their own.
func (l *loader) readSteps(list *yamlfile.Node, robots selection) (steps []*step) {
	kinds := stepKinds()
	keys := make([]string, len(kinds))
	for i, kind := range kinds {
		keys[i] = kind.key
	}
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
		if l.depth == 0 && kind.role == acts && len(steps) > 0 && steps[len(steps)-1].role == observes {
			l.stretch++
		}
		s := &step{
			check: check{node.Pos, kind.key + ": " + framespec.Shown(field.Value)}, node: node, role: kind.role, stretch: l.stretch,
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
		if s.role == acts && !r.acting {
			r.each(r.everyone, func(p *probe) { p.skipAll(p.scope.awaited[s.stretch]) })
			if r.options.Host == HostCommand {
				r.outside.SkipOutput()
			}
		}
		r.acting, r.current = s.role == acts || s.role == neutral && r.acting, s.check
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
