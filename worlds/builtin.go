// Package worlds loads world files, which say what surrounds a robot, and holds
// the built-in ones. docs/worlds.md gives the format.
package worlds

import (
	"embed"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

//go:embed *.yaml
var builtInFiles embed.FS

var builtIns = yamlfile.Builtins{Kind: "world", Files: builtInFiles, Extension: ".yaml"}

// BuiltIn returns the text of a built-in world, named as "desk" or "desk.yaml".
func BuiltIn(name string) ([]byte, bool) {
	source, ok := builtIns.BuiltIn(name)
	return source.Data, ok
}

// BuiltInNames lists the built-in worlds by file name, in alphabetical order.
func BuiltInNames() []string { return builtIns.Names() }
