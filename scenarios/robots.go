package scenarios

import (
	"bytes"
	"cmp"
	"io/fs"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
	"github.com/isaac-tools/isaac-sim/sim"
)

func (l *loader) readRobots() (err error) {
	roster := l.options.Roster
	roster.Count = cmp.Or(roster.Count, int(l.root.Get("count").Int(1, sim.MaxRobots)), 1)
	if roster.Bodies = slices.Clone(roster.Bodies); roster.Bodies == nil {
		for _, node := range l.root.Require("body").OneOrList() {
			body, err := l.readBody(node)
			if err != nil {
				return err
			}
			roster.Bodies, l.Warnings = append(roster.Bodies, body), append(l.Warnings, body.Warnings...)
		}
	}
	override := l.readOverride()
	if len(roster.Bodies) == 0 && l.Count() == 0 {
		l.root.Get("body").Errorf("the list of bodies is empty")
	}
	roster.Unregistered = l.root.Get("unregistered").Bool() || roster.Unregistered
	roster.Ramp, roster.Varied = l.readRamp(), l.options.Way != BuiltInHost
	shared, err := l.readShared()
	if l.Count() > 0 || err != nil {
		return err
	}
	if err := l.readNeeds(roster, override); err != nil {
		return err
	}
	shared.Links = l.readLinks(roster.Bodies[0])
	castByBody := map[*bodies.Body]*cast{}
	for i, body := range roster.Bodies {
		roster.Bodies[i] = body.With(override)
		shared.Body = roster.Bodies[i]
		if err := shared.Check(); err != nil {
			return err
		}
		l.casts = append(l.casts, newCast(l.Scenario, shared))
		castByBody[shared.Body] = l.casts[i]
	}
	l.robots, err = roster.Configs(shared)
	l.unsplit = roster
	l.unsplit.Shard = sim.Shard{}
	if err != nil && shared.World.Shared && l.options.Shared.World == nil {
		return l.placed(l.root.Get("world"), err)
	}
	for _, robot := range l.robots {
		l.castOf = append(l.castOf, castByBody[robot.Body])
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

// readBody loads a body from a path, a built-in's name, or a map that is one.
func (l *loader) readBody(node *yamlfile.Node) (*bodies.Body, error) {
	options := bodies.Options{KeyAliases: l.options.Profile.KeyAliases, ValueAliases: l.options.Profile.ValueAliases}
	fsys, name := l.source(node, bodies.BuiltIn)
	body, err := bodies.Load(fsys, name, options)
	return body, l.placed(node, err)
}

// locate finds a file that the scenario names: beside it, or else built in.
func (l *loader) locate(node *yamlfile.Node, builtIn func(string) ([]byte, bool)) (fs.FS, string) {
	name := l.pathOf(node)
	if _, isBuiltIn := builtIn(node.Str()); isBuiltIn && !l.isOtherFile(name) {
		return nil, node.Str()
	}
	return l.options.FS, name
}

func (s *Scenario) isOtherFile(name string) bool {
	if s.options.FS == nil || name == path.Clean(s.File) {
		return false
	}
	info, err := fs.Stat(s.options.FS, name)
	return err == nil && !info.IsDir()
}

func (s *Scenario) pathOf(node *yamlfile.Node) string {
	name := strings.ReplaceAll(node.Str(), `\`, "/")
	if path.IsAbs(name) || strings.Index(name, ":/") == 1 {
		return name
	}
	return path.Join(path.Dir(s.File), name)
}

// overlay is a file system with one file's text replaced.
type overlay struct {
	base fs.FS
	name string
	data []byte
}

func (o overlay) Open(name string) (fs.File, error) {
	switch {
	case path.Clean(name) == path.Clean(o.name):
		return textFile{Reader: bytes.NewReader(o.data)}, nil
	case o.base == nil:
		return nil, fs.ErrNotExist
	}
	return o.base.Open(name)
}

// textFile is a file that can only be read.
type textFile struct{ *bytes.Reader }

func (textFile) Stat() (fs.FileInfo, error) { return nil, fs.ErrInvalid }
func (textFile) Close() error               { return nil }

// Transports that a scenario can name.
const (
	OnUSB  = "usb"
	OnMQTT = "mqtt"
	OnBLE  = "ble"
)

var transportSpellings = map[string]string{OnUSB: OnUSB, OnMQTT: OnMQTT, OnBLE: OnBLE, "usb-serial": OnUSB, "pty": OnUSB, "tcp": OnUSB, "wifi-mqtt": OnMQTT}

// TransportNames lists what `transport` can say.
func TransportNames() []string { return slices.Sorted(maps.Keys(transportSpellings)) }

func (l *loader) readTransports() (named []string, links []sim.Link) {
	for _, node := range l.root.Get("transport").OneOrList() {
		name, known := transportSpellings[strings.ToLower(node.Str())]
		if !known {
			name = yamlfile.Choice(node, "transport", []string{OnUSB, OnMQTT, OnBLE})
		}
		if name != "" && !slices.Contains(named, name) {
			named = append(named, name)
			links = append(links, map[string]sim.Link{OnUSB: sim.USB, OnMQTT: sim.MQTT, OnBLE: sim.BLE}[name])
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

// selection is some of a scenario's robots, by index.
type selection []int

// readSelection reads `robots`: names, a number of robots or a share of them.
// The last two take the first robots, so that a later step can pick the same.
// It picks from the whole fleet, so a shard may be left with none.
func (l *loader) readSelection(node *yamlfile.Node, fallback selection) selection {
	if node == nil && fallback != nil {
		return fallback
	}
	chosen, shard := selection{}, l.options.Roster.Shard
	choose := func(place int) {
		if shards := max(1, shard.Count); place%shards == shard.Index {
			chosen = append(chosen, place/shards)
		}
	}
	_, isNumber := node.AsNumber()
	if node == nil || isNumber || strings.HasSuffix(node.Text, "%") || node.Text == "all" {
		for place := range readShare(node, l.fleetSize()) {
			choose(place)
		}
		return chosen
	}
	names := l.fleetNames()
	for _, item := range node.OneOrList() {
		if place := slices.Index(names, yamlfile.Choice(item, "robot", names)); place >= 0 {
			choose(place)
		}
	}
	if len(node.OneOrList()) == 0 {
		node.Errorf("no robot is named here")
	}
	slices.Sort(chosen)
	return slices.Compact(chosen)
}

func (l *loader) isShard() bool { return l.options.Roster.Shard.Count > 1 }

// fleetSize counts the robots of all shards.
func (l *loader) fleetSize() int { return cmp.Or(len(l.unsplit.Bodies)*l.unsplit.Count, len(l.robots)) }

// fleetNames names the robots of all shards, in order.
func (l *loader) fleetNames() (names []string) {
	robots := l.robots
	if l.isShard() {
		robots, _ = l.unsplit.Configs(robots[0]) // it held for the shard
	}
	for i := range robots {
		names = append(names, robots[i].Name())
	}
	return names
}

// readQuorum reads `at_least`. A shard cannot count on the others, so it must
// reach the number by itself, or with all that it has.
func (l *loader) readQuorum(node *yamlfile.Node, robots selection) int {
	if _, isNumber := node.AsNumber(); isNumber && l.isShard() {
		return min(len(robots), readShare(node, l.fleetSize()))
	}
	return min(len(robots), readShare(node, len(robots)))
}

// readShare reads how many of total: a number or a percentage, by default all.
func readShare(node *yamlfile.Node, total int) int {
	if node == nil || node.Text == "all" {
		return total
	}
	if !strings.HasSuffix(node.Text, "%") {
		return int(node.Int(1, int64(max(1, total))))
	}
	const roundingError = 1e-9
	return max(1, int(math.Ceil(node.Quantity("%", roundingError, 1)*float64(total)-roundingError)))
}

// perCast reads something once for each body that a selection includes.
func perCast[T any](l *loader, robots selection, read func(*cast) T) map[*cast]T {
	results := map[*cast]T{}
	for _, robot := range robots {
		c := l.castOf[robot]
		if _, done := results[c]; !done {
			results[c] = read(c)
		}
	}
	return results
}
