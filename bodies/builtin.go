package bodies

import (
	"embed"

	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
)

//go:embed *.yaml
var builtIns embed.FS

var shelf = yamlfile.Shelf{Kind: "body", Files: builtIns, Extension: ".yaml"}

// BuiltIn returns the text of a built-in body, named as "isaac" or "isaac.yaml".
func BuiltIn(name string) ([]byte, bool) {
	source, ok := shelf.BuiltIn(name)
	return source.Data, ok
}

// BuiltInNames lists the built-in bodies by file name, in alphabetical order.
func BuiltInNames() []string { return shelf.Names() }
