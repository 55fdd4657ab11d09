package bodies

import (
	"path"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// trees holds a body's files, merged, in two spellings.
type trees struct {
	written *yamlfile.Node // for the hash
	respelt *yamlfile.Node // with our names for the keys
}

// readChain reads a file and all that it extends. above names the files that
// led to it. The result is of no use if a problem was recorded.
func (l *loader) readChain(file yamlfile.Source, above []string) trees {
	written := l.Parse(file.Shown(), file.Data)
	if written == nil {
		return trees{}
	}
	own := trees{written, l.respell(written, bodyShape)}
	extends := own.respelt.Get("extends")
	if !extends.Present() {
		l.body.BaseFile, l.body.BaseBuiltIn = file.Name, file.BuiltIn
		return own
	}
	chain := append(slices.Clone(above), path.Clean(file.Shown()))
	baseFile, ok := l.findBase(extends, chain)
	if !ok {
		return trees{}
	}
	base := l.readChain(baseFile, chain)
	return trees{l.merge(base.written, own.written), l.merge(base.respelt, own.respelt)}
}

// findBase finds the file that the last one of chain extends.
func (l *loader) findBase(extends *yamlfile.Node, chain []string) (yamlfile.Source, bool) {
	if extends.Text == "" {
		extends.Errorf(`extends takes the name of one file; write it like "extends: robot.yaml"`)
		return yamlfile.Source{}, false
	}
	file := extends.Path()
	if builtIn, ok := builtIns.BuiltIn(extends.Text); ok && file == chain[len(chain)-1] {
		return builtIn, true
	}
	if slices.Contains(chain, file) {
		extends.Errorf("extends makes a cycle: %s -> %s; remove one of these links", strings.Join(chain, " -> "), file)
		return yamlfile.Source{}, false
	}
	if len(chain) == maxFiles {
		extends.Errorf("extends goes past the limit of %d files; join some of them", maxFiles)
		return yamlfile.Source{}, false
	}
	base, err := builtIns.Find(l.fsys, file, extends.Text)
	if err != nil {
		extends.Errorf("%v", err)
	}
	return base, err == nil
}

// merge returns base with the values of over applied. Maps merge by key, and lists
// of entries by id. An empty value changes nothing, and any other replaces the one
// in base. Values keep their positions.
func (l *loader) merge(base, over *yamlfile.Node) *yamlfile.Node {
	if !over.Present() {
		return base
	}
	if base == nil || base.Kind != over.Kind {
		return over
	}
	merged := *over
	switch {
	case over.Kind == yamlfile.Map:
		merged.Fields = mergeByName(base.Fields, over.Fields,
			func(field yamlfile.Field) string { return field.Key.Text },
			func(base, over yamlfile.Field) yamlfile.Field {
				return yamlfile.Field{Key: over.Key, Value: l.merge(base.Value, over.Value)}
			})
	case len(base.Items) > 0 && l.entryID(base.Items[0]) != "":
		merged.Items = mergeByName(base.Items, over.Items, l.entryID, l.merge)
	}
	return &merged
}

// mergeByName combines the items that share a name, in base's order, and appends
// the rest of over. A name that over repeats stays repeated, to be reported.
func mergeByName[T any](base, over []T, name func(T) string, combine func(base, over T) T) []T {
	unmatched := make(map[string]int, len(base))
	for i, item := range base {
		unmatched[name(item)] = i
	}
	merged := slices.Clone(base)
	for _, item := range over {
		if i, ok := unmatched[name(item)]; ok {
			merged[i] = combine(merged[i], item)
			delete(unmatched, name(item))
		} else {
			merged = append(merged, item)
		}
	}
	return merged
}

// entryID returns the id of a list's entry in either spelling, or "".
func (l *loader) entryID(entry *yamlfile.Node) string {
	id := ""
	for _, field := range entry.Fields {
		if alias, _ := l.keyAlias(field.Key); alias == "id" {
			return field.Value.Text
		}
		if field.Key.Text == "id" {
			id = field.Value.Text
		}
	}
	return id
}
