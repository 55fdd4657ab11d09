package scenarios

import (
	"fmt"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
	"github.com/isaac-tools/isaac-sim/sim/framespec"
)

// PlainText writes a run as a scenario file with no chaos: its seed is fixed,
// and its schedule stands under `faults`. relocate turns the path of a file
// that the scenario names into one that works from the new file's folder.
func (s *Scenario) PlainText(plan Plan, relocate func(path string) string) []byte {
	text := fmt.Appendf(nil, "# The fewest faults of a chaos schedule that still fail.\nseed: %d\n", plan.Seed)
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
		case key == "seed" || key == "chaos" || key == "faults":
		case key == "body" || key == "world":
			text = fmt.Appendf(text, "%s: %s\n", key, s.relocated(field.Value, relocate).Flow())
		case field.Value.Kind == yamlfile.List:
			list(key, flows(field.Value))
		default:
			text = fmt.Appendf(text, "%s: %s\n", key, field.Value.Flow())
		}
	}
	list("faults", append(flows(s.root.Get("faults")), plan.Chaos.lines((*yamlfile.Node).Flow)...))
	return text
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

// relocated copies a reference to files, with their paths changed.
func (s *Scenario) relocated(node *yamlfile.Node, relocate func(string) string) *yamlfile.Node {
	changed := *node
	changed.Items, changed.Fields = slices.Clone(node.Items), slices.Clone(node.Fields)
	for i, item := range node.Items {
		changed.Items[i] = s.relocated(item, relocate)
	}
	for i, field := range node.Fields {
		if field.Key.Text == "extends" {
			changed.Fields[i].Value = s.relocated(field.Value, relocate)
		}
	}
	if node.Kind == yamlfile.String && s.isOtherFile(s.pathOf(node)) {
		changed.Text = relocate(s.pathOf(node))
	}
	return &changed
}
