package publicapi

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/packages"
)

const (
	root   = "../../.."
	module = "github.com/isaac-tools/isaac-sim/"
	// tooMany is the count of exported functions, methods and types that the API must stay under.
	tooMany = 450
)

// loadPublic finds the packages by listing their folders, which also makes the
// Go tool run these tests again when a file there changes.
var loadPublic = sync.OnceValues(func() ([]*packages.Package, error) {
	var folders []string
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == root:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "cmd", "deploy", "e2e", "internal", "testdata"}, entry.Name()):
			return fs.SkipDir
		case filepath.Ext(path) == ".go":
			folders = append(folders, filepath.Dir(path))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	mode := packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedTypes
	return packages.Load(&packages.Config{Mode: mode}, folders...)
})

func publicPackages(t *testing.T) []*packages.Package {
	t.Helper()
	public, err := loadPublic()
	if err != nil || len(public) == 0 || packages.PrintErrors(public) > 0 {
		t.Fatalf("loaded %d packages, error %v", len(public), err)
	}
	return public
}

// exported lists the exported names at the top level of a package.
func exported(p *packages.Package) (objects []types.Object) {
	for _, name := range p.Types.Scope().Names() {
		if token.IsExported(name) {
			objects = append(objects, p.Types.Scope().Lookup(name))
		}
	}
	return objects
}

// methods lists what `go doc` shows for a concrete type: its own exported methods,
// and those that it gets from unexported types that it embeds.
func methods(named *types.Named) (own []types.Object) {
	for selection := range types.NewMethodSet(types.NewPointer(named)).Methods() {
		index := selection.Index()
		if selection.Obj().Exported() && (len(index) == 1 || !named.Underlying().(*types.Struct).Field(index[0]).Exported()) {
			own = append(own, selection.Obj())
		}
	}
	return own
}

func TestTheAPIIsSmall(t *testing.T) {
	total := 0
	for _, p := range publicPackages(t) {
		count := 0
		for _, object := range exported(p) {
			switch object.(type) {
			case *types.Func:
				count++
			case *types.TypeName:
				count++
				if named, ok := object.Type().(*types.Named); ok {
					count += len(methods(named))
				}
			}
		}
		t.Logf("%4d %s", count, strings.TrimPrefix(p.PkgPath, module))
		total += count
	}
	t.Logf("%4d in all", total)
	if total >= tooMany {
		t.Errorf("%d functions, methods and types are exported; want fewer than %d", total, tooMany)
	}
}

// leakFinder follows all that a caller can reach from an exported name.
type leakFinder struct {
	t    *testing.T
	seen map[*types.TypeName]bool
}

// visit reports each internal type in typ. where names what has that type.
func (f leakFinder) visit(where string, typ types.Type) {
	member := func(object types.Object) { f.visit(where+"."+object.Name(), object.Type()) }
	switch typ := typ.(type) {
	case *types.Alias:
		f.visit(where, typ.Rhs())
	case *types.Named:
		f.visitNamed(where, typ)
	case *types.Map:
		f.visit(where, typ.Key())
		f.visit(where, typ.Elem())
	case interface{ Elem() types.Type }: // a pointer, slice, array or channel
		f.visit(where, typ.Elem())
	case *types.Signature:
		for _, v := range slices.AppendSeq(slices.Collect(typ.Params().Variables()), typ.Results().Variables()) {
			f.visit(where, v.Type())
		}
	case *types.Struct:
		for field := range typ.Fields() {
			if field.Exported() || field.Embedded() {
				member(field)
			}
		}
	case *types.Interface:
		for method := range typ.Methods() {
			if method.Exported() {
				member(method)
			}
		}
	}
}

func (f leakFinder) visitNamed(where string, named *types.Named) {
	for argument := range named.TypeArgs().Types() {
		f.visit(where, argument)
	}
	name := named.Obj()
	if name.Pkg() == nil || !strings.HasPrefix(name.Pkg().Path(), module) || f.seen[name] {
		return
	}
	qualified := name.Pkg().Name() + "." + name.Name()
	if strings.Contains(name.Pkg().Path()+"/", "/internal/") {
		f.t.Errorf("%s uses the internal type %s", where, qualified)
		return
	}
	f.seen[name] = true
	f.visit(qualified, named.Underlying())
	for method := range named.Methods() {
		if method.Exported() {
			f.visit(qualified+"."+method.Name(), method.Type())
		}
	}
}

func TestNothingExportedHasAnInternalType(t *testing.T) {
	finder := leakFinder{t, map[*types.TypeName]bool{}}
	for _, p := range publicPackages(t) {
		for _, object := range exported(p) {
			finder.visit(p.Name+"."+object.Name(), object.Type())
		}
	}
}

func parse(t *testing.T, positions *token.FileSet, paths []string) (files []*ast.File) {
	t.Helper()
	for _, path := range paths {
		file, err := parser.ParseFile(positions, path, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}

func TestEachPackageHasAnExampleThatRuns(t *testing.T) {
	for _, p := range publicPackages(t) {
		paths, err := filepath.Glob(filepath.Join(p.Dir, "*_test.go"))
		if err != nil {
			t.Fatal(err)
		}
		examples := doc.Examples(parse(t, token.NewFileSet(), paths)...)
		if !slices.ContainsFunc(examples, func(e *doc.Example) bool { return e.Output != "" }) {
			t.Errorf("%s has no Example with an Output comment", strings.TrimPrefix(p.PkgPath, module))
		}
	}
}

// An error may be put together from any string, so this looks at them all.
func TestNoStringNamesACommandLineFlag(t *testing.T) {
	flag, positions := regexp.MustCompile(`\B--[a-z][a-z-]*`), token.NewFileSet()
	for _, p := range publicPackages(t) {
		for _, file := range parse(t, positions, p.GoFiles) {
			for node := range ast.Preorder(file) {
				if text, ok := node.(*ast.BasicLit); ok && flag.MatchString(text.Value) {
					t.Errorf("%s names %s", positions.Position(text.Pos()), flag.FindString(text.Value))
				}
			}
		}
	}
}
