package bodies

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// shape gives the keys that we use in a map, or in each map of a list, and the
// shape of what each holds.
type shape map[string]shape

// anyID stands for every key of a map that is keyed by part id.
const anyID = "*"

var bodyShape = shape{
	"name": nil, "extends": nil, "sim": nil,
	"boards":      {"id": nil, "transport": nil, "roles": nil},
	"buses":       {"id": nil, "type": nil, "board": nil, "peer": nil, "baud": nil},
	"actuators":   {"id": nil, "kind": nil, "role": nil, "board": nil, "encoder": nil},
	"sensors":     {"id": nil, "role": nil, "board": nil, "rate_hz": nil},
	"calibration": calibrationShape(),
}

// respell returns a copy of node that has our names for its aliased keys, and
// records a problem for each near miss.
func (l *loader) respell(node *yamlfile.Node, known shape) *yamlfile.Node {
	if known == nil {
		return node
	}
	respelt := *node
	respelt.Items = nil
	for _, item := range node.Items {
		respelt.Items = append(respelt.Items, l.respell(item, known))
	}
	inner, keyedByID := known[anyID]
	if keyedByID {
		respelt.Fields = slices.Clone(node.Fields)
	} else {
		respelt.Fields = l.renameKeys(node.Fields, known)
		l.checkNearMisses(respelt.Fields, known)
	}
	for i, field := range respelt.Fields {
		if !keyedByID {
			inner = known[field.Key.Text]
		}
		respelt.Fields[i].Value = l.respell(field.Value, inner)
	}
	return &respelt
}

// renameKeys applies an alias only where its target is known, so that "type" can
// mean "kind" for an actuator and stay "type" for a bus. A renamed key displaces
// one that had our name already, which must mean something else in this file.
func (l *loader) renameKeys(fields []yamlfile.Field, known shape) []yamlfile.Field {
	var renamed, others []yamlfile.Field
	for _, field := range fields {
		alias, _ := l.keyAlias(field.Key)
		if _, ok := known[alias]; ok && !hasKey(renamed, alias) {
			key := *field.Key
			key.Text = alias
			renamed = append(renamed, yamlfile.Field{Key: &key, Value: field.Value})
		} else {
			others = append(others, field)
		}
	}
	others = slices.DeleteFunc(others, func(field yamlfile.Field) bool { return hasKey(renamed, field.Key.Text) })
	return append(renamed, others...)
}

func hasKey(fields []yamlfile.Field, name string) bool {
	return slices.ContainsFunc(fields, func(field yamlfile.Field) bool { return field.Key.Text == name })
}

func (l *loader) keyAlias(key *yamlfile.Node) (string, bool) {
	if key.InBuiltIn() {
		return "", false
	}
	alias, ok := l.KeyAliases[key.Text]
	return alias, ok
}

// unaliased reads a kind, role, transport or bus type, and applies any alias to it.
func (l *loader) unaliased(value *yamlfile.Node) string {
	text := value.Str()
	if alias, ok := l.ValueAliases[text]; ok && value.Present() && !value.InBuiltIn() {
		return alias
	}
	return text
}

// checkNearMisses reports each unknown key that looks like a misspelt known one,
// and records all unknown keys in ownKeys.
func (l *loader) checkNearMisses(fields []yamlfile.Field, known shape) {
	var absent []string
	for _, field := range fields {
		_, isKnown := known[field.Key.Text]
		if _, isAliased := l.keyAlias(field.Key); isKnown || isAliased {
			continue
		}
		l.ownKeys[field.Key.Text] = true
		if absent == nil {
			absent = slices.DeleteFunc(slices.Sorted(maps.Keys(known)), func(name string) bool { return hasKey(fields, name) })
		}
		if meant, ok := suggest.Closest(field.Key.Text, absent); ok && !isOwnKey(field, meant) {
			field.Key.Errorf("unknown key %q; did you mean %q?", field.Key.Text, meant)
		}
	}
}

// ordinaryWords are real words that are one typing error away from a known key.
// They are taken as the user's own keys.
var ordinaryWords = []string{
	"activators", "band", "bases", "extents", "names", "peers", "reserve",
	"roll", "rolls", "rope", "ropes", "rule", "rules", "types",
}

// isOwnKey reports whether a key that resembles the known key ours is more likely
// the user's own than a misspelling.
func isOwnKey(field yamlfile.Field, ours string) bool {
	key := strings.ToLower(field.Key.Text)
	suffix, extendsOurs := strings.CutPrefix(key, ours)
	switch {
	case key == ours:
		return false
	case key == "role": // on a board, "role: primary" is not our "roles"
		return !slices.ContainsFunc(field.Value.OneOrList(), func(value *yamlfile.Node) bool {
			_, ok := suggest.Match(value.Text, BoardRoles)
			return ok
		})
	case extendsOurs: // encoder_a, encoder2
		return !unicode.IsLetter(rune(suffix[0])) || slices.Contains(ordinaryWords, key)
	}
	// A different first letter makes another word: hole, fuses, decoder.
	return key[1:] == ours[1:] || slices.Contains(ordinaryWords, key)
}

// words splits a role such as "Distance-Front" into lower-case words.
func words(role string) []string {
	return strings.FieldsFunc(strings.ToLower(role), func(r rune) bool { return !unicode.IsLetter(r) })
}
