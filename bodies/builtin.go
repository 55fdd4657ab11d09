package bodies

import (
	"embed"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

//go:embed *.yaml
var builtInFiles embed.FS

var builtIns = yamlfile.Builtins{Kind: "body", Files: builtInFiles, Extension: ".yaml"}

// BuiltIn returns the text of a built-in body, named as "isaac" or "isaac.yaml".
func BuiltIn(name string) ([]byte, bool) {
	source, ok := builtIns.BuiltIn(name)
	return source.Data, ok
}

// BuiltInNames lists the built-in bodies by file name, in alphabetical order.
func BuiltInNames() []string { return builtIns.Names() }
