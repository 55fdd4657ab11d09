package rules

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed *.json
var builtIns embed.FS

// BuiltIn returns a bundle that ships with the simulator, with or without ".json".
func BuiltIn(name string) ([]byte, bool) {
	data, err := builtIns.ReadFile(strings.TrimSuffix(name, ".json") + ".json")
	return data, err == nil
}

// BuiltInNames lists the built-in bundles by file name, in alphabetical order.
func BuiltInNames() []string {
	names, _ := fs.Glob(builtIns, "*.json") // only a bad pattern fails
	return names
}
