package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/internal/units"
	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/worlds"
)

// readShared reads what all of the robots have in common. Options come first.
func (l *loader) readShared() (shared sim.Config, err error) {
	shared = l.options.Shared
	shared.Profile = l.options.Profile
	shared.AutoConsent = l.root.Get("auto_consent").Bool() || shared.AutoConsent
	shared.Unprovisioned = l.root.Get("unprovisioned").Bool() || shared.Unprovisioned
	shared.Activity = l.root.Get("activity").Bool() || shared.Activity
	if node := l.root.Get("world"); node.Present() && shared.World == nil {
		shared.World, err = l.readWorld(node)
	}
	shared.World = cmp.Or(shared.World, physics.DefaultWorld())
	return shared, err
}

// readWorld loads a world from a path, a built-in's name, or a map that is one.
func (l *loader) readWorld(node *yamlfile.Node) (*physics.World, error) {
	world, err := worlds.Load(l.source(node, worlds.BuiltIn))
	return world, l.placed(node, err)
}

// source finds the text of a body or a world that the scenario holds or names.
func (l *loader) source(node *yamlfile.Node, builtIn func(string) ([]byte, bool)) (fs.FS, string) {
	if node.Kind != yamlfile.Map {
		return l.locate(node, builtIn)
	}
	// The blank lines make its mistakes point at this line.
	text := strings.Repeat("\n", node.Line-1) + node.Flow()
	return overlay{l.options.FS, l.File, []byte(text)}, l.File
}

// placed gives an error that has no line that of node.
func (l *loader) placed(node *yamlfile.Node, err error) error {
	if _, isPlaced := errors.AsType[yamlfile.Problem](err); err != nil && !isPlaced {
		node.Errorf("%v", err)
		return l.Err()
	}
	return err
}

// ParseRamp reads robots a second, such as "100/s" or "5/2s".
func ParseRamp(text string) (float64, error) {
	number, per, _ := strings.Cut(text, "/")
	robots, err := units.Parse(number, "")
	seconds, _, perErr := units.Scale(cmp.Or(per, "s"), "s")
	if rate := robots / seconds; err == nil && perErr == nil && rate >= 1e-3 && rate <= 1e9 {
		return rate, nil
	}
	return 0, fmt.Errorf("%q is not a rate of robots; write it like 100/s", text)
}

func (l *loader) readRamp() (rate float64) {
	if node := l.root.Get("ramp"); node != nil {
		var err error
		if rate, err = ParseRamp(node.Str()); err != nil {
			node.Errorf("%v", err)
		}
	}
	return cmp.Or(l.options.Roster.Ramp, rate)
}

func (l *loader) readAllow() {
	for _, item := range l.root.Get("allow").OneOrList() {
		l.allowsUnknownRules = yamlfile.Choice(item, "allowance", []string{"unknown_rules"}) != ""
	}
}

// onEvent fails a run in which a skill has rules that do nothing, since its
// checks might pass only for that reason.
func (p *probe) onEvent(event sim.Event) {
	if s := p.cast.scenario; event.Kind == boards.RulesIgnored && !s.allowsUnknownRules && p.failure == nil {
		p.fail(check{s.root.Pos, "the skill that the host loaded"}, "every rule to be understood; add \"allow: unknown_rules\" if that is fine", event.Text)
	}
}
