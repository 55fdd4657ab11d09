package protocol

import (
	"cmp"
	_ "embed" // for the default profile
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
	"github.com/isaac-tools/isaac-sim/internal/core/units"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

//go:embed profile.yaml
var defaultProfileText []byte

const defaultProfileName = "the default profile"

// The limits on the rate of SENSE and ENC. t_ms counts milliseconds.
const (
	MinStreamHz = 0.01
	MaxStreamHz = 1000
)

var defaultProfile = func() *Profile {
	p, err := LoadProfile("", nil)
	if err != nil {
		panic(err)
	}
	return p
}()

// DefaultProfile returns the profile with nothing overridden.
func DefaultProfile() *Profile { return defaultProfile }

// LoadProfile reads a partial profile in YAML or JSON, over the default one.
// file is the name that errors show.
func LoadProfile(file string, data []byte) (*Profile, error) {
	var reader yamlfile.Reader
	source := readProfileSource(&reader, file, data)
	if err := reader.Err(); err != nil {
		return nil, err
	}
	p := &Profile{
		StreamHz:     source.value("stream_hz").Float(MinStreamHz, MaxStreamHz),
		KeyAliases:   source.aliases("keys"),
		ValueAliases: source.aliases("values"),
	}
	if ping := source.value("board_ping"); ping.Present() {
		p.BoardPing = time.Duration(math.Round(ping.Quantity("s", 1e-3, 86400) * 1e9))
	}
	p.Errors = p.loadTable(source, "errors", statedErrors, 255)
	p.DisplayOps = p.loadTable(source, "display_ops", Table{}, 65535)
	p.Events = p.loadTable(source, "events", Table{}, 65535)
	p.ChargerBits = p.loadTable(source, "charger_bits", statedChargerBits, 31)
	p.loadTypes(p.loadTable(source, "types", Table{}, 255))
	p.loadLayouts(source.section("layouts"))
	p.loadKinds(source.section("sense_kinds"))
	p.loadRoles(source.section("sense_roles"))
	if err := reader.Err(); err != nil {
		return nil, err
	}
	return p, nil
}

// loadTable reads a section of names and codes, after those that the text states.
func (p *Profile) loadTable(source profileSource, key string, stated Table, highest int64) *Table {
	table := &Table{slices.Clone(stated.names), slices.Clone(stated.codes)}
	givenAt := map[int]*yamlfile.Node{} // the user's entry with each code
	// The user's entries go first, so that a clash is reported in their file.
	for _, overridden := range []bool{true, false} {
		for _, entry := range source.section(key) {
			if !entry.value().Present() || (entry.override != nil) != overridden {
				continue
			}
			code := int(entry.value().Int(0, highest))
			clash := fmt.Sprintf("%s and %s both have the code %d (0x%02X)", table.Name(code), entry.name, code, code)
			switch {
			// Firmware may well use one ERR code for two causes.
			case !table.Has(code) || key == "errors":
				table.add(entry.name, code)
				givenAt[code] = entry.override
			// A board needs every type, but any other default may give way to the user's code.
			case !overridden && key != "types":
				p.Warnings = append(p.Warnings, fmt.Sprintf("%s: %s, so %s is left out; give it a code, or null", givenAt[code].Pos, clash, entry.name))
			default:
				cmp.Or(entry.override, givenAt[code]).Errorf("%s; give one another code, or null", clash)
			}
		}
	}
	return table
}

func (s profileSource) aliases(key string) map[string]string {
	s.override.Get("body_aliases").Only("keys", "values")
	aliases := map[string]string{}
	for _, alias := range s.override.Get("body_aliases").Get(key).Map() {
		aliases[alias.Key.Text] = alias.Value.Str()
	}
	return aliases
}

func (p *Profile) loadTypes(ids *Table) {
	for id := range p.types {
		p.types[id] = typeCount
	}
	for t := range typeCount {
		p.ids[t] = -1
		if id, ok := ids.Code(t.String()); ok {
			p.ids[t], p.types[id] = int16(id), t
		}
	}
}

func (p *Profile) loadLayouts(entries []profileEntry) {
	for t := range typeCount {
		p.layouts[t] = newLayout()
		for _, item := range schemas[t].layout {
			if err := p.layouts[t].addItem(t, item); err != nil {
				panic(err)
			}
		}
	}
	names := TypeNames()
	for _, entry := range entries {
		t := Type(slices.Index(names, entry.name))
		if !entry.value().Present() {
			entry.value().Errorf("the layout of %s is empty; write [] for no payload, or set it to null under types", t)
		} else if at, err := p.layouts[t].compile(t, entry.value()); err != nil {
			at.Errorf("layout of %s: %v", t, err)
		} else if fields := t.Fields(); len(fields) == 1 && fields[0].Name != "t_ms" && !p.layouts[t].holds(fields[0]) {
			at.Errorf("layout of %s: it means nothing without %s; add that", t, fields[0].Name)
		}
	}
}

// compile reads a layout, and on an error also returns the node at fault.
func (l *layout) compile(t Type, list *yamlfile.Node) (*yamlfile.Node, error) {
	for _, item := range list.List() {
		var err error
		if item.Kind != yamlfile.Map {
			err = l.addItem(t, item.Str())
		} else if item.Only("entries", "readings") {
			var parts []string
			for _, part := range cmp.Or(item.Get("entries"), item.Get("readings")).List() {
				parts = append(parts, part.Str())
			}
			err = l.addEntries(t, parts)
		}
		if err != nil {
			return item, err
		}
	}
	return list, l.finish()
}

func (p *Profile) loadKinds(entries []profileEntry) {
	for _, entry := range entries {
		node := entry.value()
		if !node.Present() {
			continue
		}
		number := int(entry.key.Int(0, 255))
		kind := senseKind{count: 1, wraps: number == statedKinds["encoder"]}
		if number == statedKinds["motion"] {
			kind.count = MaxValues
		}
		wireType := node
		if node.Kind == yamlfile.Map {
			node.Only("type", "count", "scale")
			wireType = node.Require("type")
			kind.count = cmp.Or(int(node.Get("count").Int(1, MaxValues)), kind.count)
			kind.scale = readScale(node.Get("scale"), kind.count)
		}
		kind.scalar = scalars[yamlfile.Choice(wireType, "type", ScalarNames())]
		for len(p.kinds) <= number {
			p.kinds = append(p.kinds, senseKind{})
		}
		p.kinds[number] = kind
	}
}

// ScalarNames lists the types that a SENSE kind can have on the wire.
func ScalarNames() []string { return slices.Sorted(maps.Keys(scalars)) }

func readScale(node *yamlfile.Node, count int) *[MaxValues]float64 {
	steps := node.OneOrList()
	if len(steps) == 0 {
		return nil
	}
	if len(steps) != 1 && len(steps) != count {
		node.Errorf("scale has %d numbers for %d values; give one for all, or one each", len(steps), count)
	}
	var scale [MaxValues]float64
	for i := range count {
		scale[i] = readFactor(steps[i%len(steps)])
	}
	return &scale
}

func readFactor(node *yamlfile.Node) float64 {
	if number, ok := node.AsNumber(); ok && number == 0 {
		node.Errorf("a scale cannot be zero")
	}
	return node.Float(-1e12, 1e12)
}

func (p *Profile) loadRoles(entries []profileEntry) {
	p.SenseRoles = map[string]SenseRole{}
	for _, entry := range entries {
		if !entry.value().Present() {
			continue
		}
		get := func(key string) *yamlfile.Node { return cmp.Or(entry.override.Get(key), entry.base.Get(key)) }
		keys := []string{"scale", "rate_hz"}
		kind, kindIsStated := statedKinds[entry.name]
		if !kindIsStated {
			keys, kind = append(keys, "kind"), int(get("kind").Int(0, 255))
		}
		role := SenseRole{Kind: kind, Scale: 1}
		// A raw level, such as that of a line sensor, has no unit in the default profile.
		if entry.base.Get("unit") != nil {
			keys = append(keys, "unit")
			role.Scale, role.Offset = readUnit(get("unit"), sensors.Of(entry.name).Unit)
		}
		entry.override.Only(keys...)
		if scale := get("scale"); scale.Present() {
			factor := readFactor(scale)
			role.Scale, role.Offset = role.Scale*factor, role.Offset*factor
		}
		if rate := get("rate_hz"); rate.Present() {
			role.RateHz = rate.Float(0.001, MaxStreamHz)
		}
		if p.kind(kind) != nil {
			p.SenseRoles[entry.name] = role
		} else if given := entry.override.Get("kind"); given != nil {
			given.Errorf("there is no SENSE kind %d; add it under sense_kinds", kind)
		}
	}
}

// readUnit returns the map from an SI unit to the one that node names.
func readUnit(node *yamlfile.Node, si string) (scale, offset float64) {
	step, zero, err := units.Scale(node.Str(), si)
	if err != nil {
		node.Errorf("%q is not a unit of this role: %v", node.Str(), err)
		return 1, 0
	}
	return 1 / step, -zero / step
}
