package rules

import (
	"embed"

	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
)

//go:embed *.json
var builtIns embed.FS

var shelf = yamlfile.Shelf{Kind: "skill", Files: builtIns, Extension: ".json"}

// BuiltIn returns a bundle that ships with the simulator, with or without ".json".
func BuiltIn(name string) ([]byte, bool) {
	source, ok := shelf.BuiltIn(name)
	return source.Data, ok
}

// BuiltInNames lists the built-in bundles by file name, in alphabetical order.
func BuiltInNames() []string { return shelf.Names() }
