package scenario

import (
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/formula"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/sim"
)

// action is what a step does to one robot. It may fail the robot's probe.
type action func(*probe)

// act makes a step that does an action to each of its robots.
func (l *loader) act(s *step, read func(*bodyScope) action) {
	actions := perScope(l, s.robots, read)
	apply := func(p *probe) { actions[p.scope](p) }
	s.play = func(r *Run) error {
		r.each(s.robots, apply)
		return nil
	}
}

// apply gives the robot an input that was checked when the scenario was loaded.
func (p *probe) apply(in sim.Input) {
	in.At = sim.Present
	if err := p.robot.Apply(in); err != nil && p.failure == nil {
		p.fail(check{p.scope.scenario.root.Pos, string(in.Kind)}, "the robot to take it", err.Error())
	}
}

// entries reads a map that would do nothing if it were empty.
func entries(value *yamlfile.Node, example string) []yamlfile.Field {
	if !value.Present() || value.Kind == yamlfile.Map && len(value.Fields) == 0 {
		value.Errorf("this step is empty; write it like {%s}", example)
	}
	return value.Map()
}

// readButtons returns the indexes of the named buttons and touch sensors.
func (c *bodyScope) readButtons(value *yamlfile.Node) (sensors []int) {
	var ids []string
	var indexes []int
	for i, sensor := range c.Body.Sensors {
		if sensor.Class == bodies.Button || sensor.Class == bodies.Touch {
			ids, indexes = append(ids, sensor.ID), append(indexes, i)
		}
	}
	if !value.Present() {
		value.Errorf("name a button, or a list of them")
	}
	for _, item := range value.OneOrList() {
		if at := slices.Index(ids, yamlfile.Choice(item, "button", ids)); at >= 0 {
			sensors = append(sensors, indexes[at])
		}
	}
	return sensors
}

func (l *loader) readPress(s *step, value *yamlfile.Node) {
	length := l.readTime(s.node.Get("for"), sim.PressTime)
	if value.Kind == yamlfile.Map && value.Only("button", "for") {
		length = l.readTime(value.Get("for"), length)
		if value.Require("button") == nil {
			return
		}
		value = value.Get("button")
	}
	l.act(s, func(c *bodyScope) action {
		sensors := c.readButtons(value)
		return func(p *probe) {
			for _, sensor := range sensors {
				p.robot.Press(sensor, length)
			}
		}
	})
}

func holder(pressed bool) func(*loader, *step, *yamlfile.Node) {
	return func(l *loader, s *step, value *yamlfile.Node) {
		l.act(s, func(c *bodyScope) action {
			sensors := c.readButtons(value)
			return func(p *probe) {
				for _, sensor := range sensors {
					p.robot.Hold(sensor, pressed)
				}
			}
		})
	}
}

func plugger(plugged bool) func(*loader, *step, *yamlfile.Node) {
	return func(l *loader, s *step, value *yamlfile.Node) {
		if !strings.EqualFold(value.Str(), "charger") {
			value.Errorf("only \"charger\" is plugged by this step; pull a cable with {on: usb, do: disconnect}")
		}
		l.act(s, func(*bodyScope) action { return func(p *probe) { p.robot.Plug(plugged) } })
	}
}

func (l *loader) readTap(s *step, value *yamlfile.Node) {
	yamlfile.Choice(value, "thing to tap", []string{"chassis"})
	l.act(s, func(*bodyScope) action { return func(p *probe) { p.apply(sim.Input{Kind: sim.Tap}) } })
}

func (l *loader) readSet(s *step, value *yamlfile.Node) {
	l.act(s, func(c *bodyScope) action {
		var targets []*sim.Value
		var numbers []float64
		for _, field := range entries(value, "cell.soc: 3%") {
			if target := c.readSettable(field.Key); target != nil {
				targets, numbers = append(targets, target), append(numbers, readState(field.Value, target))
			}
		}
		return func(p *probe) {
			for i, target := range targets {
				p.apply(target.SetTo(numbers[i]))
			}
		}
	})
}

// readSettable reads the name of a value that can be set; nil if it is not one.
func (c *bodyScope) readSettable(key *yamlfile.Node) *sim.Value {
	value := c.values[key.Text]
	if value != nil && value.Settable {
		return value
	}
	settable := slices.DeleteFunc(slices.Clone(c.names), func(name string) bool { return c.values[name] == nil || !c.values[name].Settable })
	switch _, exists := c.terms[key.Text]; {
	case !exists:
		return c.values[yamlfile.Choice(key, "state", settable)]
	case value != nil && value.WhyFixed != "":
		key.Errorf("%s cannot be set, since %s", key.Text, value.WhyFixed)
	default:
		key.Errorf("%s follows from other things, and cannot be set; %s", key.Text, suggest.Fix("", settable))
	}
	return nil
}

// readState reads a number for a value: bare in the value's own unit, or with any other.
func readState(node *yamlfile.Node, target *sim.Value) float64 {
	if target.Unit.IsFlag {
		return sim.Truth(node.Bool())
	}
	number, isBare := node.AsNumber()
	if !isBare {
		var err error
		if number, err = formula.In(node.Str(), target.Unit); err != nil {
			node.Errorf("%v", err)
		}
	}
	if number < target.Min || number > target.Max {
		limits := target.Unit.Format(target.Min) + " to " + target.Unit.Format(target.Max)
		if target.Unit == sim.Fraction {
			limits += ", or a percentage with its % sign"
		}
		node.Errorf("%s is out of range for %s; use %s", node.Text, target.Name, limits)
	}
	return number
}

// declare gives a variable its slot in probe.variables.
func (l *loader) declare(c *bodyScope, key *yamlfile.Node, source *expression) int {
	name := key.Text
	slot, declared := l.variables[name]
	switch earlier, taken := c.terms[name]; {
	case taken && !declared || bodies.Identifier(name) != name:
		key.Errorf("%q cannot name a variable; use letters, digits and _, and no value's name", name)
	case taken && earlier.Unit.IsFlag != source.Unit.IsFlag:
		key.Errorf("%s cannot be a number in one step and true or false in another; use two names", name)
	}
	if !declared {
		slot = len(l.variables)
		l.variables[name] = slot
	}
	c.define(source.Kept(name, func(p *probe) float64 { return p.variables[slot] }))
	return slot
}
