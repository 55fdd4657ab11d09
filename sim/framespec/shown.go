package framespec

import (
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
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

// Shown writes a part of a scenario on one line, without provisioning secrets.
func Shown(node *yamlfile.Node) string { return redacted(node).Flow() }

func redacted(node *yamlfile.Node) *yamlfile.Node {
	clean := *node
	clean.Items, clean.Fields = slices.Clone(node.Items), slices.Clone(node.Fields)
	for i, item := range node.Items {
		clean.Items[i] = redacted(item)
	}
	for i, field := range node.Fields {
		if clean.Fields[i].Value = redacted(field.Value); protocol.IsSecret(field.Key.Text) {
			clean.Fields[i].Value = &yamlfile.Node{Kind: yamlfile.String, Text: protocol.Hidden}
		}
	}
	return &clean
}
