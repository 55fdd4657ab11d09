package scenario

import (
	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/sim"
)

// rule is an item of `always` or `never`.
type rule struct {
	check
	must float64 // what its condition has to be
}

// scopedRule is a rule's condition for one body.
type scopedRule struct {
	*rule
	*expression
}

// readRules reads the rules under word, which is "always" or "never".
func (l *loader) readRules(word string) {
	always := word == "always"
	for _, item := range l.root.Get(word).OneOrList() {
		r := &rule{check{item.Pos, word + ": " + framespec.Shown(item)}, sim.Truth(always)}
		if item.Kind != yamlfile.Map {
			r.text = word + ": " + item.Text
		}
		l.rules = append(l.rules, r)
		node := framespec.AsMap(item, "that")
		frame := node.Get("frame")
		switch {
		case frame != nil && always:
			frame.Errorf("a frame cannot always be coming; put it under \"never\", or expect it in a step")
		case frame != nil && framespec.AsMap(frame, "type").Get("count") != nil:
			frame.Errorf("\"never\" allows no such frame at all; remove \"count\", or count them in a step")
		case frame != nil && node.Only("frame", "on", "dir"):
			for _, scope := range l.scopes {
				pattern := scope.readPattern(frame, node)
				scope.forbidden = append(scope.forbidden, forbiddenPattern{scope.patterns[pattern], r})
			}
		case frame == nil && node.Only("that", "frame") && node.Require("that") != nil:
			for _, scope := range l.scopes {
				scope.rules = append(scope.rules, scopedRule{r, scope.condition(node.Get("that"))})
			}
		}
	}
}

// checkRulesWereKnown fails a run in which a rule never had a value to judge.
func (r *Run) checkRulesWereKnown() error {
	known, first := map[*rule]bool{}, map[*rule]*Failure{}
	r.each(r.everyone, func(p *probe) {
		for i, scoped := range p.scope.rules {
			if known[scoped.rule] = known[scoped.rule] || p.ruleWasKnown[i]; !known[scoped.rule] && first[scoped.rule] == nil {
				first[scoped.rule] = p.failureOf(scoped.check, scoped.text, "it was never known: "+scoped.Explain(p))
			}
		}
	})
	for _, rule := range r.rules {
		if !known[rule] && first[rule] != nil {
			return first[rule]
		}
	}
	return nil
}
