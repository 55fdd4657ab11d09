package scenario

import (
	"fmt"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// PlainText writes a run as a scenario file with no chaos: its seed is fixed,
// and its schedule stands under `faults`. relocate turns the path of a file
// that the scenario names into one that works from the new file's folder.
func (s *Scenario) PlainText(plan Plan, relocate func(path string) string) []byte {
	text := fmt.Appendf(nil, "# The fewest faults of a chaos schedule that still fail.\nseed: %d\n", plan.Seed)
	if s.chosenClock != "" {
		text = fmt.Appendf(text, "clock: %s\n", s.clock)
	}
	list := func(key string, items []string) {
		if len(items) > 0 {
			text = fmt.Appendf(text, "%s:\n  - %s\n", key, strings.Join(items, "\n  - "))
		}
	}
	flows := func(node *yamlfile.Node) (items []string) {
		for _, item := range node.List() {
			items = append(items, item.Flow())
		}
		return items
	}
	for _, field := range s.root.Fields {
		switch key := field.Key.Text; {
		case key == "seed" || key == "clock" || key == "chaos" || key == "faults":
		case key == "steps":
			list(key, flows(s.relocated(field.Value, relocate)))
		case key == "body" || key == "world":
			text = fmt.Appendf(text, "%s: %s\n", key, s.relocated(field.Value, relocate).Flow())
		case field.Value.Kind == yamlfile.List:
			list(key, flows(field.Value))
		default:
			text = fmt.Appendf(text, "%s: %s\n", key, field.Value.Flow())
		}
	}
	list("faults", slices.Concat(flows(s.root.Get("faults")), plan.Chaos.lines(optionalFlow), s.clearedOnly(plan.Chaos)))
	return text
}

// optionalFlow writes a fault of chaos, which need not fire in a plain file either.
func optionalFlow(fault *yamlfile.Node) string {
	rest := *fault
	rest.Fields = slices.DeleteFunc(slices.Clone(fault.Fields), func(f yamlfile.Field) bool { return f.Key.Text == "optional" })
	return strings.TrimSuffix(rest.Flow(), "}") + ", optional: true}"
}

// clearedOnly lists faults that never begin, for any `clear` step that names
// only what chaos left out of a schedule, and so would not load.
func (s *Scenario) clearedOnly(schedule Schedule) (lines []string) {
	if s.chaos == nil {
		return nil
	}
	kept := slices.DeleteFunc(slices.Clone(s.faults), func(spec *faultSpec) bool {
		return slices.Contains(s.chaos.faults, spec) && !slices.ContainsFunc(schedule, func(t timedFault) bool { return t.faultSpec == spec })
	})
	names := namesOf(kept...)
	for _, step := range s.clears {
		for _, spec := range s.chaos.faults {
			if more := namesOf(spec); !slices.Contains(names, step.Text) && slices.Contains(more, step.Text) {
				names = append(names, more...)
				lines = append(lines, "{at: 3650d, "+optionalFlow(spec.node)[1:]+" # only for `clear` to name")
			}
		}
	}
	return lines
}

// lines writes each fault as an item of `faults`, with show for its own keys.
func (s Schedule) lines(show func(*yamlfile.Node) string) (lines []string) {
	for _, t := range s {
		timing := fmt.Sprintf("{at: %v, ", t.at)
		if t.length > 0 {
			timing += fmt.Sprintf("for: %v, ", t.length)
		}
		lines = append(lines, timing+strings.TrimPrefix(show(t.node), "{"))
	}
	return lines
}

// Lines writes each fault as an item of `faults`, without any secrets.
func (s Schedule) Lines() []string { return s.lines(framespec.Shown) }

// relocated copies a value, with the paths of any files in it changed.
func (s *Scenario) relocated(node *yamlfile.Node, relocate func(string) string) *yamlfile.Node {
	changed := *node
	changed.Items, changed.Fields = slices.Clone(node.Items), slices.Clone(node.Fields)
	for i, item := range node.Items {
		changed.Items[i] = s.relocated(item, relocate)
	}
	for i, field := range node.Fields {
		if slices.Contains([]string{"extends", "skill", "repeat", "steps"}, field.Key.Text) {
			changed.Fields[i].Value = s.relocated(field.Value, relocate)
		}
	}
	if node.Kind == yamlfile.String && s.isOtherFile(node.Path()) {
		changed.Text = relocate(node.Path())
	}
	return &changed
}
