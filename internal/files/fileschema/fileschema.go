// Package fileschema describes the files that users write as JSON Schemas, for
// editors. The loaders decide what is valid: a schema accepts all that they do,
// but cannot check what depends on another part of a file, such as an id.
package fileschema

import "encoding/json"

// draft7 is the draft that editors know best.
const draft7 = "http://json-schema.org/draft-07/schema#"

// Kinds lists the kinds of file.
var Kinds = []string{"body", "world", "scenario", "profile"}

var roots = map[string]func(definitions) *schema{"body": body, "world": world, "scenario": scenarioSchema, "profile": profile}

// Text returns the schema of one of Kinds.
func Text(kind string) ([]byte, error) {
	shared := definitions{}
	root := roots[kind](shared)
	root.Draft, root.Title, root.Definitions = draft7, "isaac-sim "+kind, shared
	text, err := json.MarshalIndent(root, "", "  ")
	return append(text, '\n'), err
}
