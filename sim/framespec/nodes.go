package framespec

import (
	"errors"

	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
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

// ReadKey reads the value of a key, and puts the key before each mistake in it,
// since a line may hold many. An absent key gives the zero value.
func ReadKey[T any](parent *yamlfile.Node, key string, read func(*yamlfile.Node) T) (result T) {
	value := parent.Get(key)
	if value == nil {
		return result
	}
	var aside yamlfile.Reader
	result = read(reportingAs(aside.Parse("", nil), value))
	if problems, ok := aside.Err().(interface{ Unwrap() []error }); ok {
		for _, err := range problems.Unwrap() {
			problem, _ := errors.AsType[yamlfile.Problem](err)
			at := *value
			at.Pos = problem.Pos
			at.Errorf("%s: %s", key, problem.Text)
		}
	}
	return result
}

// reportingAs copies node, so that its mistakes go to the reader of other.
func reportingAs(other, node *yamlfile.Node) *yamlfile.Node {
	twin := *other
	twin.Pos, twin.Kind, twin.Text = node.Pos, node.Kind, node.Text
	for _, item := range node.Items {
		twin.Items = append(twin.Items, reportingAs(other, item))
	}
	for _, field := range node.Fields {
		twin.Fields = append(twin.Fields, yamlfile.Field{Key: reportingAs(other, field.Key), Value: reportingAs(other, field.Value)})
	}
	return &twin
}
