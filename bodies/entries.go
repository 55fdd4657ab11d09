package bodies

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// entries returns the items of a list, or none if there are more than limit.
func entries(list *yamlfile.Node, what string, limit int) []*yamlfile.Node {
	items := list.List()
	if len(items) > limit {
		items[limit].Errorf("there are %d %s, and the limit is %d; remove those from here on", len(items), what, limit)
		return nil
	}
	return items
}

// require returns the value of a key that an entry must have, or nil.
func require(entry *yamlfile.Node, key, example string) *yamlfile.Node {
	value := entry.Get(key)
	if value.Present() {
		return value
	}
	if entry.Kind == yamlfile.Map || entry.Kind == yamlfile.Null {
		entry.Errorf(`%q is missing; add it, like "%s: %s", or give this file's spelling in a profile's body_aliases`, key, key, example)
	}
	return nil
}

// idSet holds the places of the ids that must differ from each other.
type idSet map[string]yamlfile.Pos

// add reads an id, which may be absent, and checks that it is new.
func (s idSet) add(value *yamlfile.Node) string {
	if !value.Present() {
		return ""
	}
	id := value.Text
	first, repeated := s[id]
	switch {
	case strings.TrimSpace(id) == "" || strings.ContainsFunc(id, unicode.IsControl):
		value.Errorf("an id must be one line of text; write a short name")
	case len(id) > maxIDBytes:
		value.Errorf("the id %.20q… is over the limit of %d bytes; shorten it", id, maxIDBytes)
	case repeated:
		value.Errorf("the id %q is already used at %s; rename one of them", id, first)
	default:
		s[id] = value.Pos
	}
	return id
}

// lookUp returns the index of the id that reference holds.
func (l *loader) lookUp(reference *yamlfile.Node, what string, indexes map[string]int) (int, bool) {
	id := reference.Str()
	index, ok := indexes[id]
	if !ok && !l.Full() {
		reference.Errorf("there is no %s %q; %s", what, id, suggest.Fix(id, slices.Sorted(maps.Keys(indexes))))
	}
	return index, ok
}

// boardOf returns the index of an entry's board, which defaults to the primary.
func (l *loader) boardOf(entry *yamlfile.Node) (int, bool) {
	if board := entry.Get("board"); board.Present() {
		return l.lookUp(board, "board", l.boards)
	}
	return 0, true
}
