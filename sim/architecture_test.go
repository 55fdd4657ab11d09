package sim_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/isaac-tools/isaac-sim/"

// core lists the deterministic packages, each with those of ours that it may
// import beside helpers. Packages below one of them share its rules.
var core = map[string][]string{
	"protocol":  {},
	"physics":   {},
	"bodies":    {"physics"},
	"worlds":    {"physics"},
	"boards":    {"protocol", "bodies", "internal/core/firmware", "internal/core/rules"},
	"sim":       {"protocol", "physics", "bodies", "boards", "internal/core/faults", "internal/core/frametext"},
	"scenarios": {"protocol", "sim", "internal/core/scenario"},

	"internal/core/scenario": {"protocol", "physics", "bodies", "worlds", "boards", "sim", "internal/core/faults", "internal/core/framespec", "internal/core/frametext", "internal/core/formula", "internal/core/firmware", "internal/core/rules"},

	"internal/core/faults":    {"protocol", "physics", "bodies", "internal/core/framespec"},
	"internal/core/framespec": {"protocol", "bodies", "internal/core/frametext"},
	"internal/core/frametext": {"protocol"},
	"internal/core/formula":   {"sim"},
	"internal/core/firmware":  {"bodies"},
	"internal/core/rules":     {"protocol", "bodies"},
}

var helpers = []string{"internal/core/calibration", "internal/core/cbortree", "internal/core/plaintext", "internal/core/seeded", "internal/core/sensors", "internal/core/suggest", "internal/core/units", "internal/core/yamlfile"}

var (
	impureImports = []string{"os", "net", "sync", "syscall", "context", "log", "crypto/rand", "io/ioutil", "golang.org/x/sys"}
	// usable lists all that the core may use of packages with an impure side.
	usable = map[string][]string{
		"time": {"Duration", "ParseDuration", "Nanosecond", "Microsecond", "Millisecond", "Second", "Minute", "Hour"},
		"rand": {"Rand", "New", "NewPCG", "PCG"},
	}
)

func within(path string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return path == root || strings.HasPrefix(path, root+"/") })
}

func TestTheCoreIsPureAndImportsOneWay(t *testing.T) {
	roots := slices.Clone(helpers)
	for root := range core {
		roots = append(roots, root)
	}
	for _, root := range roots {
		files := 0
		err := filepath.WalkDir(filepath.Join("..", root), func(path string, _ fs.DirEntry, err error) error {
			if err == nil && strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
				files++
				checkCoreFile(t, path, slices.Concat(core[root], helpers, []string{root}))
			}
			return err
		})
		if err != nil || files == 0 {
			t.Errorf("%s: %d files, error %v", root, files, err)
		}
	}
}

func checkCoreFile(t *testing.T, path string, allowed []string) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	ast.Inspect(file, func(node ast.Node) bool {
		var problem string
		switch node := node.(type) {
		case *ast.ImportSpec:
			imported := strings.Trim(node.Path.Value, `"`)
			if ours, ok := strings.CutPrefix(imported, module); ok && !within(ours, allowed) || within(imported, impureImports) && imported != "net/url" {
				problem = "imports " + imported
			}
		case *ast.GoStmt, *ast.ChanType:
			problem = "uses goroutines or channels"
		case *ast.SelectorExpr:
			if from, ok := node.X.(*ast.Ident); ok && usable[from.Name] != nil && !slices.Contains(usable[from.Name], node.Sel.Name) {
				problem = "uses " + from.Name + "." + node.Sel.Name
			}
		}
		if problem != "" {
			t.Errorf("%s %s", positions.Position(node.Pos()), problem)
		}
		return true
	})
}
