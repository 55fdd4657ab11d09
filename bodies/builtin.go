package bodies

import (
	"embed"
	"io/fs"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
)

//go:embed *.yaml
var builtIns embed.FS

// builtInFolder starts the positions inside a built-in, so that nobody looks
// for those lines in a local file of the same name.
const builtInFolder = "<built-in>/"

// BuiltIn returns the text of a built-in body, named as "isaac" or "isaac.yaml".
func BuiltIn(name string) ([]byte, bool) {
	data, err := builtIns.ReadFile(builtInFile(name))
	return data, err == nil
}

// BuiltInNames lists the built-in bodies by file name, in alphabetical order.
func BuiltInNames() []string {
	names, _ := fs.Glob(builtIns, "*.yaml") // only a bad pattern fails
	return names
}

func builtInFile(name string) string { return strings.TrimSuffix(name, ".yaml") + ".yaml" }

func isBuiltIn(at yamlfile.Pos) bool { return strings.HasPrefix(at.File, builtInFolder) }
