package yamlfile

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
)

// builtInFolder starts the positions inside a built-in, so that nobody looks
// for those lines in a local file of the same name.
const builtInFolder = "<built-in>/"

// InBuiltIn reports whether the place is in a built-in file.
func (p Pos) InBuiltIn() bool { return strings.HasPrefix(p.File, builtInFolder) }

// Extensions are those of the files that users write.
var Extensions = []string{".yaml", ".yml", ".json"}

// Source is the text of one file, which is a user's or a built-in.
type Source struct {
	Name    string
	Data    []byte
	BuiltIn bool
}

// Shown returns the source's name as error messages give it.
func (s Source) Shown() string {
	if s.BuiltIn {
		return builtInFolder + s.Name
	}
	return s.Name
}

// Builtins holds the built-in files of one kind, which stand in for files that a
// user names but does not have.
type Builtins struct {
	Kind      string // such as "body", for errors
	Files     fs.FS  // with the files at its top
	Extension string // of all of them, such as ".yaml"
}

// Names lists the built-ins by file name, in alphabetical order.
func (b Builtins) Names() []string {
	names, _ := fs.Glob(b.Files, "*"+b.Extension) // only a bad pattern fails
	return names
}

// BuiltIn returns a built-in, named with or without its extension.
func (b Builtins) BuiltIn(name string) (Source, bool) {
	file := strings.TrimSuffix(name, b.Extension) + b.Extension
	data, err := fs.ReadFile(b.Files, file)
	return Source{file, data, true}, err == nil
}

// Find reads the file at a path of fsys, which may be nil, or else the built-in
// of a name. name is how the user referred to the file.
func (b Builtins) Find(fsys fs.FS, file, name string) (Source, error) {
	data, err := readUnlessFolder(fsys, file)
	switch {
	case err == nil:
		return Source{Name: file, Data: data}, nil
	case !errors.Is(err, fs.ErrNotExist):
		return Source{}, fmt.Errorf("cannot read the %s file %q: %w", b.Kind, file, err)
	}
	if builtIn, ok := b.BuiltIn(name); ok {
		return builtIn, nil
	}
	return Source{}, fmt.Errorf("there is no %s file %q; %s", b.Kind, file, b.suggestFile(fsys, file, name))
}

// readUnlessFolder reports a folder as a file that does not exist.
func readUnlessFolder(fsys fs.FS, name string) ([]byte, error) {
	if fsys == nil {
		return nil, fs.ErrNotExist
	}
	data, err := ReadFile(fsys, name)
	if err != nil {
		if info, statErr := fs.Stat(fsys, name); statErr == nil && info.IsDir() {
			return nil, fs.ErrNotExist
		}
	}
	return data, err
}

// suggestFile offers a neighbour of a missing file, or a built-in, in place of name.
func (b Builtins) suggestFile(fsys fs.FS, file, name string) string {
	var candidates, stems []string
	if fsys != nil {
		neighbours, _ := fs.ReadDir(fsys, path.Dir(file)) // without them, the built-ins remain
		for _, neighbour := range neighbours {
			if !neighbour.IsDir() && slices.Contains(Extensions, path.Ext(neighbour.Name())) {
				candidates = append(candidates, path.Join(path.Dir(name), neighbour.Name()))
			}
		}
	}
	candidates = append(candidates, b.Names()...)
	for _, candidate := range candidates {
		stems = append(stems, Stem(candidate))
	}
	if closest, ok := suggest.Closest(Stem(file), stems); ok {
		return fmt.Sprintf("did you mean %q?", candidates[slices.Index(stems, closest)])
	}
	return "check the path, or use a built-in: " + suggest.Join(b.Names())
}

// Stem is a file's name without its folder and extension.
func Stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

var absolutePath = regexp.MustCompile(`^([A-Za-z]:)?/`)

// Path reads a path, which is relative to the file that holds it. The node must not be nil.
func (n *Node) Path() string {
	name := strings.ReplaceAll(n.Str(), `\`, "/")
	if absolutePath.MatchString(name) {
		return path.Clean(name)
	}
	return path.Join(path.Dir(n.File), name)
}
