package rules

import (
	"embed"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

//go:embed *.json
var builtInFiles embed.FS

var builtIns = yamlfile.Builtins{Kind: "skill", Files: builtInFiles, Extension: ".json"}

// BuiltIn returns a bundle that ships with the simulator, with or without ".json".
func BuiltIn(name string) ([]byte, bool) {
	source, ok := builtIns.BuiltIn(name)
	return source.Data, ok
}

// BuiltInNames lists the built-in bundles by file name, in alphabetical order.
func BuiltInNames() []string { return builtIns.Names() }
