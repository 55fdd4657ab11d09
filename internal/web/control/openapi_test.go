package control

import (
	"testing"

	"gopkg.in/yaml.v3"
)

// OpenAPI asks for YAML 1.2, which has no merge keys. Go's parsers take them, but swagger-parser does not.
func TestOpenAPIHasNoMergeKeys(t *testing.T) {
	var document yaml.Node
	if err := yaml.Unmarshal(openAPI, &document); err != nil {
		t.Fatal(err)
	}
	var check func(*yaml.Node)
	check = func(node *yaml.Node) {
		if node.Tag == "!!merge" {
			t.Errorf("openapi.yaml:%d has a merge key; write its fields out", node.Line)
		}
		for _, child := range node.Content {
			check(child)
		}
	}
	check(&document)
}
