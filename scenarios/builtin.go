package scenarios

import (
	"embed"

	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
)

//go:embed *.yaml
var builtIns embed.FS

var shelf = yamlfile.Shelf{Kind: "scenario", Files: builtIns, Extension: ".yaml"}

// BuiltIn returns the text of a built-in scenario, with or without ".yaml".
func BuiltIn(name string) ([]byte, bool) {
	source, ok := shelf.BuiltIn(name)
	return source.Data, ok
}

// BuiltInNames lists the built-in scenarios by file name, in alphabetical order.
func BuiltInNames() []string { return shelf.Names() }
