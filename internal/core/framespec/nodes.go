package framespec

import (
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// AsMap lets a plain value stand for a map with that one key, so that "NACK"
// means {type: NACK}.
func AsMap(node *yamlfile.Node, key string) *yamlfile.Node {
	if node.Kind == yamlfile.Map {
		return node
	}
	whole, name := *node, *node
	name.Kind, name.Text = yamlfile.String, key
	whole.Kind, whole.Fields = yamlfile.Map, []yamlfile.Field{{Key: &name, Value: node}}
	return &whole
}

// pairs reads a map, or a list of [key, value] pairs.
func pairs(node *yamlfile.Node) []yamlfile.Field {
	if node.Kind != yamlfile.List {
		return node.Map()
	}
	var fields []yamlfile.Field
	for _, item := range node.Items {
		if pair := item.List(); len(pair) == 2 {
			fields = append(fields, yamlfile.Field{Key: pair[0], Value: pair[1]})
		} else {
			item.Errorf("expected a pair, [part, value]")
		}
	}
	return fields
}
