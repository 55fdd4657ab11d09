package fileschema

import (
	"maps"
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/worlds"
)

func scenarioSchema(d definitions) *schema {
	inlineOrNamed := func(kind string, build func(definitions) *schema, builtIns []string) *schema {
		return mapOr(d.define(kind, func() *schema { return build(d) }), suggested(builtIns...))
	}
	condition := keys{"that": expression().doc("A condition.")}
	forbidden := condition.with(frameFilterKeys()).with(keys{"frame": framePattern(d).doc("A frame that must never come.")})
	needs := append(scenario.FeatureNames(), slices.Sorted(maps.Keys(scenario.Allowances))...)
	return closedMap(keys{
		"name":          text().doc("By default, the file's."),
		"body":          oneOrList(inlineOrNamed("body", body, bodies.BuiltInNames())).doc("A path, a built-in, a body written in place, or a list of those."),
		"world":         inlineOrNamed("world", world, worlds.BuiltInNames()).doc("A path, a built-in, or a world written in place."),
		"count":         integer(1, scenario.MaxRobots).doc("Robots of each body."),
		"ramp":          text().doc("How fast the robots are switched on, such as 100/s."),
		"transport":     oneOrList(choice(scenario.TransportNames()...)).doc("How the host reaches the robots."),
		"firmware":      choice(bodies.Firmwares...).doc("Overrides that of the primary board."),
		"revision":      revision().doc("Overrides that of every board."),
		"seed":          orEmpty(number()).doc("Fixes all randomness."),
		"clock":         choice(scenario.Clocks...).doc("How time passes. By default it is virtual with the built-in host, and real with a host command."),
		"start":         choice("acknowledged", "boot").doc("When the steps begin."),
		"duration":      d.duration().doc("How long the run lasts, from the start of the steps."),
		"unregistered":  boolean().doc("Puts every robot on the MQTT topic of its body hash."),
		"unprovisioned": boolean().doc("Keeps each robot off MQTT while it has no stored configuration."),
		"auto_consent":  boolean().doc("Presses `talk` after each pairing challenge."),
		"activity":      boolean().doc("Idle robots wander, press buttons and talk."),
		"allow":         oneOrList(choice("unknown_rules")).doc("Lets a skill have rules that the board ignores."),
		"needs":         oneOrList(suggested(needs...)).doc("What the board must have, or the scenario is skipped. Also `no FEATURE`, `since 1.2` or `before 1.2`."),
		"steps":         steps(d).doc("Run in order."),
		"faults":        listOf(fault(d, "timed_fault", keys{"at": d.duration().doc("From the start of the steps.")})).doc("Begin at a time, beside the steps."),
		"always":        oneOrList(mapOr(closedMap(condition, "that"), expression())).doc("Conditions that must hold at every change."),
		"never":         oneOrList(mapOr(exactlyOne(closedMap(forbidden), "that", "frame"), expression())).doc("Conditions that must never hold, and frames that must never come."),
		"thresholds":    oneOrList(expression()).doc("Conditions on the whole run, checked at its end."),
		"chaos": closedMap(keys{
			"faults": listOf(fault(d, "fault", nil)).doc("The faults to draw from."),
			"count":  number().doc("Faults in each schedule."),
			"during": d.duration().doc("They begin within this time."),
			"for":    ofType("string").doc("How long each lasts: a time, or a range such as 100ms..2s."),
			"runs":   number().doc("Seeds to try."),
		}, "faults").doc("Faults drawn at random."),
	}).doc("Steps, faults and checks that end in a verdict.")
}
