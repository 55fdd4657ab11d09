package scenarios

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed *.yaml
var builtIns embed.FS

// BuiltIn returns the text of a built-in scenario, with or without ".yaml".
func BuiltIn(name string) ([]byte, bool) {
	data, err := builtIns.ReadFile(strings.TrimSuffix(name, ".yaml") + ".yaml")
	return data, err == nil
}

// BuiltInNames lists the built-in scenarios by file name, in alphabetical order.
func BuiltInNames() []string {
	names, _ := fs.Glob(builtIns, "*.yaml") // only a bad pattern fails
	return names
}
