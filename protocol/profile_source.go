package protocol

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// profileSource is the default profile with a user's file over it.
type profileSource struct {
	base, override *yamlfile.Node
}

// profileEntry is one name of a section. Either node may be nil.
type profileEntry struct {
	name           string
	key            *yamlfile.Node
	base, override *yamlfile.Node
}

func (e profileEntry) value() *yamlfile.Node { return cmp.Or(e.override, e.base) }

// ProfileKeys lists the top-level keys of a profile file.
func ProfileKeys() []string {
	return []string{
		"types", "layouts", "errors", "display_ops", "events", "charger_bits",
		"sense_kinds", "sense_roles", "stream_hz", "board_ping", "body_aliases",
	}
}

func readProfileSource(reader *yamlfile.Reader, file string, data []byte) profileSource {
	source := profileSource{reader.Parse(defaultProfileName, defaultProfileText), reader.Parse(file, data)}
	source.override.Only(ProfileKeys()...)
	return source
}

func (s profileSource) value(key string) *yamlfile.Node {
	return cmp.Or(s.override.Get(key), s.base.Get(key))
}

// section pairs the default entries of a map with the user's.
func (s profileSource) section(key string) []profileEntry {
	var entries []profileEntry
	var names []string
	for _, field := range s.base.Get(key).Map() {
		entries = append(entries, profileEntry{name: field.Key.Text, key: field.Key, base: field.Value})
		names = append(names, field.Key.Text)
	}
	for _, field := range s.override.Get(key).Map() {
		name, known := suggest.Match(field.Key.Text, names)
		switch {
		case known:
			entries[slices.Index(names, name)].override = field.Value
		case key == "sense_kinds":
			entries = append(entries, profileEntry{name: field.Key.Text, key: field.Key, override: field.Value})
		case isStated(key, field.Key.Text):
			field.Key.Errorf("the protocol text states %s under %s, so it cannot be changed; remove this entry", field.Key.Text, key)
		default:
			field.Key.Errorf("unknown name %q under %s; %s", field.Key.Text, key, suggest.Fix(field.Key.Text, names))
		}
	}
	return entries
}

func isStated(section, name string) bool {
	stated := map[string][]string{"layouts": TypeNames(), "errors": statedErrors.names, "charger_bits": statedChargerBits.names}
	_, ok := suggest.Match(name, stated[section])
	return ok
}

// ProfileText returns the whole profile as commented YAML, with the entries of
// a partial profile, which may be empty, in place of the defaults.
func ProfileText(file string, data []byte) ([]byte, error) {
	profile, err := LoadProfile(file, data)
	if err != nil {
		return nil, err
	}
	tables := map[string]*Table{"display_ops": profile.DisplayOps, "events": profile.Events, "charger_bits": profile.ChargerBits}
	source := readProfileSource(&yamlfile.Reader{}, file, data)
	// The default profile has one entry a line, so each can be swapped in place.
	lines := bytes.SplitAfter(defaultProfileText, []byte("\n"))
	line := func(indent, name string, value *yamlfile.Node) []byte {
		return []byte(indent + name + ": " + value.Flow() + " # overridden\n")
	}
	for _, top := range source.base.Map() {
		key, at := top.Key.Text, top.Key.Line-1
		if top.Value.Kind != yamlfile.Map {
			if override := source.override.Get(key); override != nil {
				lines[at] = line("", key, override)
			}
			continue
		}
		for _, entry := range source.section(key) {
			if entry.base != nil {
				at = entry.key.Line - 1
			}
			switch {
			case entry.base == nil:
				lines[at] = slices.Concat(lines[at], line("  ", entry.name, entry.override))
			case key == "sense_roles" && entry.override.Present():
				lines[at] = line("  ", entry.name, withDefaults(entry.override, entry.base))
			case entry.override != nil:
				lines[at] = line("  ", entry.name, entry.override)
			case tables[key] != nil && !slices.Contains(tables[key].names, entry.name):
				lines[at] = line("  ", entry.name, nil)
			}
		}
	}
	return bytes.Join(lines, nil), nil
}

func withDefaults(node, defaults *yamlfile.Node) *yamlfile.Node {
	whole := *node
	for _, field := range defaults.Map() {
		if node.Get(field.Key.Text) == nil {
			whole.Fields = append(slices.Clip(whole.Fields), field)
		}
	}
	return &whole
}
