package fileschema

import (
	"cmp"
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
)

func robots() *schema { return oneOrList(text()).doc("Which robots: names, a number or a share.") }

func expression() *schema { return ofType("string", "number", "boolean") }

// timeLimit is a length of time, or the time that a host is given to notice a fault.
func timeLimit(d definitions) *schema { return either(d.duration(), enum([]string{"host_timeout"})) }

func framePattern(d definitions) *schema {
	return frame(d, "frame_pattern", slices.Concat(framespec.PatternKeys, []string{"on", "dir", "count"})...)
}

// frameFilterKeys holds the keys that may stand beside a frame pattern.
func frameFilterKeys() keys {
	return keys{"on": text().doc(frameKeyDocs["on"]), "dir": choice("to_host", "to_board", "both").doc("Which way the frame goes.")}
}

func steps(d definitions) *schema {
	return d.define("steps", func() *schema {
		values := stepValues(d)
		beside := keys{
			"for":      timeLimit(d).doc("How long the press lasts."),
			"within":   timeLimit(d).doc("How long the program may take."),
			"may_fail": boolean().doc("The program need not exit 0."),
			"steps":    steps(d).doc("The steps to repeat."),
		}
		step := &schema{Type: []string{"object"}, Others: false}
		step.Properties = beside.with(keys{"name": text().doc("What reports call the step."), "robots": robots()})
		for _, kind := range scenario.StepKinds() {
			value := cmp.Or(values[kind.Key], anything())
			step.Properties[kind.Key] = value.doc(kind.Doc + " For example, `" + kind.Example + "`.")
			allowed := anyValues(kind.Key, "name", "robots").with(anyValues(kind.Beside...))
			step.AnyOf = append(step.AnyOf, closedMap(allowed, kind.Key))
		}
		return listOf(step)
	})
}

// stepValues narrows what each kind of step holds.
func stepValues(d definitions) keys {
	buttons, expressions := oneOrList(text()), mapOf(expression())
	return keys{
		"send":  frame(d, "sent_frame", slices.Concat(framespec.TemplateKeys, []string{"on", "bytes"})...),
		"drive": expressions, "set": expressions, "let": expressions,
		"calibrate": ofType("object"),
		"skill":     ofType("string", "object"),
		"play":      d.quantity("s"),
		"fault":     fault(d, "fault", nil),
		"clear":     suggested("all"),
		"press": mapOr(closedMap(keys{
			"button": buttons.doc("The ids of buttons or touch sensors."),
			"for":    timeLimit(d).doc("How long the press lasts."),
		}, "button"), buttons),
		"hold": buttons, "release": buttons,
		"plug": choice("charger"), "unplug": choice("charger"),
		"tap":    choice("chassis"),
		"wait":   d.duration(),
		"expect": expectation(d), "assume": expectation(d),
		"repeat": mapOr(exactlyOne(closedMap(keys{
			"times":  number().doc("How many rounds."),
			"for":    timeLimit(d).doc("How long to go on."),
			"until":  expression().doc("A condition that ends the loop."),
			"within": timeLimit(d).doc("How soon `until` must hold."),
			"steps":  steps(d).doc("The steps to repeat."),
		}), "times", "for", "until"), number()),
		"exec": oneOrList(text()),
		"host": choice(scenario.HostActions...),
	}
}

func expectation(d definitions) *schema {
	return d.define("expectation", func() *schema {
		return mapOr(exactlyOne(closedMap(frameFilterKeys().with(keys{
			"that":        expression().doc("A condition."),
			"frame":       framePattern(d).doc("A frame that must come."),
			"no_frame":    framePattern(d).doc("A frame that must not come."),
			"host_output": text().doc("Text, or a /regular expression/, that the host program must print."),
			"within":      timeLimit(d).doc("The deadline."),
			"for":         timeLimit(d).doc("How long it must hold, or the time to count frames over."),
			"count":       text().doc(frameKeyDocs["count"]),
			"at_least":    text().doc("The number or share of robots that must pass."),
			"robots":      robots(),
		})), "that", "frame", "no_frame", "host_output"), expression())
	})
}
