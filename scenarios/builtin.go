package scenarios

import (
	"embed"
	"io/fs"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

//go:embed builtin/*.yaml
var builtInFiles embed.FS

var builtIns = yamlfile.Builtins{Kind: "scenario", Files: builtInFolder(), Extension: ".yaml"}

func builtInFolder() fs.FS {
	folder, _ := fs.Sub(builtInFiles, "builtin") // only a bad path fails
	return folder
}

// BuiltIn returns the text of a built-in scenario, with or without ".yaml".
func BuiltIn(name string) ([]byte, bool) {
	source, ok := builtIns.BuiltIn(name)
	return source.Data, ok
}

// BuiltInNames lists the built-in scenarios by file name, in alphabetical order.
func BuiltInNames() []string { return builtIns.Names() }
