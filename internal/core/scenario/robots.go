package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/units"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/sim"
)

func (l *loader) readRobots() (err error) {
	l.readClock()
	roster := l.options.Roster
	roster.Count = cmp.Or(roster.Count, int(l.root.Get("count").Int(1, MaxRobots)), 1)
	if roster.Bodies = slices.Clone(roster.Bodies); roster.Bodies == nil {
		for _, node := range l.root.Require("body").OneOrList() {
			body, err := l.readBody(node)
			if err != nil {
				return err
			}
			roster.Bodies, l.Warnings = append(roster.Bodies, body), append(l.Warnings, body.Warnings...)
		}
	}
	roster.Override = l.readOverride()
	if len(roster.Bodies) == 0 && l.Count() == 0 {
		l.root.Get("body").Errorf("the list of bodies is empty")
	}
	roster.Unregistered = l.root.Get("unregistered").Bool() || roster.Unregistered
	roster.Ramp, roster.Staggered = l.readRamp(), l.hasClockOffset()
	shared, err := l.readShared()
	if l.Count() > 0 || err != nil {
		return err
	}
	if err := l.readNeeds(roster); err != nil {
		return err
	}
	shared.Links = l.readLinks(roster.Bodies[0])
	scopeByBody := map[*bodies.Body]*bodyScope{}
	for i, body := range roster.Bodies {
		roster.Bodies[i] = body.With(roster.Override)
		shared.Body = roster.Bodies[i]
		if err := shared.Check(); err != nil {
			return err
		}
		l.scopes = append(l.scopes, newBodyScope(l.Scenario, shared))
		scopeByBody[shared.Body] = l.scopes[i]
	}
	l.robots, err = roster.Configs(shared)
	l.roster = roster
	if err != nil && shared.World.Shared && l.options.Shared.World == nil {
		return l.withLine(l.root.Get("world"), err)
	}
	for _, robot := range l.robots {
		l.scopeOf = append(l.scopeOf, scopeByBody[robot.Body])
	}
	return err
}

func (l *loader) readOverride() bodies.Override {
	override := l.options.Override
	override.Firmware = cmp.Or(override.Firmware, yamlfile.Choice(l.root.Get("firmware"), "firmware", bodies.Firmwares))
	if node := l.root.Get("revision"); node != nil {
		revision, err := bodies.ParseRevision(node.Str())
		if err != nil {
			node.Errorf("%v", err)
		}
		override.Revision = cmp.Or(override.Revision, revision)
	}
	return override
}

// readShared reads what all of the robots have in common. Options override the file.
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

// TransportNames lists the values that `transport` accepts.
func TransportNames() []string {
	names := slices.Clone(bodies.LinkNames)
	for _, kind := range bodies.LinkKinds {
		names = append(names, kind.Aliases...)
	}
	slices.Sort(names)
	return names
}

func readTransport(node *yamlfile.Node) string {
	name := strings.ToLower(node.Str())
	for _, kind := range bodies.LinkKinds {
		if name == kind.Name || slices.Contains(kind.Aliases, name) {
			return kind.Name
		}
	}
	return yamlfile.Choice(node, "transport", bodies.LinkNames)
}

func (l *loader) readTransports() (named []string, links []sim.Link) {
	for _, node := range l.root.Get("transport").OneOrList() {
		if name := readTransport(node); name != "" && !slices.Contains(named, name) {
			named = append(named, name)
			links = append(links, sim.Link{Name: name, Transport: bodies.Transports[slices.Index(bodies.LinkNames, name)]})
		}
	}
	return named, links
}

func (l *loader) readLinks(first *bodies.Body) []sim.Link {
	named, links := l.readTransports()
	if l.options.Links != nil {
		return l.options.Links(named)
	}
	if links == nil {
		return []sim.Link{sim.DefaultLink(first)}
	}
	return links
}
