package scenario

import (
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/formula"
	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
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

// applyInputs makes a step that gives each of its robots some inputs.
func (l *loader) applyInputs(s *step, read func(*bodyScope) []sim.Input) {
	l.act(s, func(scope *bodyScope) action {
		inputs := read(scope)
		return func(p *probe) {
			for _, in := range inputs {
				p.apply(in)
			}
		}
	})
}

// readEntries reads a map that would do nothing if it were empty.
func readEntries(value *yamlfile.Node, example string) []yamlfile.Field {
	if !value.Present() || value.Kind == yamlfile.Map && len(value.Fields) == 0 {
		value.Errorf("this step is empty; write it like {%s}", example)
	}
	return value.Map()
}

// readButtons returns a copy of in for each button or touch sensor that value names.
func (scope *bodyScope) readButtons(value *yamlfile.Node, in sim.Input) (inputs []sim.Input) {
	var ids []string
	var indexes []int
	for i, sensor := range scope.Body.Sensors {
		if sensors.Of(sensor.Class).Shape == sensors.Switch {
			ids, indexes = append(ids, sensor.ID), append(indexes, i)
		}
	}
	if !value.Present() {
		value.Errorf("name a button, or a list of them")
	}
	for _, item := range value.OneOrList() {
		if at := slices.Index(ids, yamlfile.Choice(item, "button", ids)); at >= 0 {
			in.Index = indexes[at]
			inputs = append(inputs, in)
		}
	}
	return inputs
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
	l.applyInputs(s, func(scope *bodyScope) []sim.Input {
		return scope.readButtons(value, sim.Input{Kind: sim.Press, Time: length})
	})
}

// readHold reads `hold` and `release`.
func (l *loader) readHold(s *step, value *yamlfile.Node) {
	in := sim.Input{Kind: sim.Hold, Number: sim.Truth(s.kind.Key == "hold")}
	l.applyInputs(s, func(scope *bodyScope) []sim.Input { return scope.readButtons(value, in) })
}

// readPlug reads `plug` and `unplug`.
func (l *loader) readPlug(s *step, value *yamlfile.Node) {
	if !strings.EqualFold(value.Str(), "charger") {
		value.Errorf("only \"charger\" is plugged by this step; pull a cable with {on: usb, do: disconnect}")
	}
	l.applyInputs(s, func(scope *bodyScope) []sim.Input {
		return []sim.Input{scope.values["charger.plugged"].SetTo(sim.Truth(s.kind.Key == "plug"))}
	})
}

func (l *loader) readTap(s *step, value *yamlfile.Node) {
	yamlfile.Choice(value, "thing to tap", []string{"chassis"})
	l.applyInputs(s, func(*bodyScope) []sim.Input { return []sim.Input{{Kind: sim.Tap}} })
}

func (l *loader) readSet(s *step, value *yamlfile.Node) {
	l.applyInputs(s, func(scope *bodyScope) (inputs []sim.Input) {
		for _, field := range readEntries(value, "cell.soc: 3%") {
			if target := scope.readSettable(field.Key); target != nil {
				inputs = append(inputs, target.SetTo(readState(field.Value, target)))
			}
		}
		return inputs
	})
}

// readSettable reads the name of a value that can be set; nil if it is not one.
func (scope *bodyScope) readSettable(key *yamlfile.Node) *sim.Value {
	value := scope.values[key.Text]
	if value != nil && value.Settable {
		return value
	}
	settable := slices.DeleteFunc(slices.Clone(scope.names), func(name string) bool { return scope.values[name] == nil || !scope.values[name].Settable })
	switch _, exists := scope.terms[key.Text]; {
	case !exists:
		return scope.values[yamlfile.Choice(key, "state", settable)]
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
func (l *loader) declare(scope *bodyScope, key *yamlfile.Node, source *expression) int {
	name := key.Text
	slot, declared := l.variables[name]
	switch earlier, taken := scope.terms[name]; {
	case taken && !declared || bodies.Identifier(name) != name:
		key.Errorf("%q cannot name a variable; use letters, digits and _, and no value's name", name)
	case taken && earlier.Unit.IsFlag != source.Unit.IsFlag:
		key.Errorf("%s cannot be a number in one step and true or false in another; use two names", name)
	}
	if !declared {
		slot = len(l.variables)
		l.variables[name] = slot
	}
	scope.define(source.AsVariable(name, func(p *probe) float64 { return p.variables[slot] }))
	return slot
}
