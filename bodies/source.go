package bodies

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/suggest"
	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
)

// source is the text of one body file.
type source struct {
	name    string
	data    []byte
	builtIn bool
}

// shown is the source's name in positions.
func (s source) shown() string {
	if s.builtIn {
		return builtInFolder + s.name
	}
	return s.name
}

// find reads the file at a path or, if there is none, the built-in of a name.
func (l *loader) find(file, name string) (source, error) {
	data, err := l.readFile(file)
	switch {
	case err == nil:
		return source{name: file, data: data}, nil
	case !errors.Is(err, fs.ErrNotExist):
		return source{}, fmt.Errorf("cannot read the body file %q: %w", file, err)
	}
	if builtIn, ok := builtInSource(name); ok {
		return builtIn, nil
	}
	return source{}, fmt.Errorf("there is no body file %q; %s", file, l.suggestFile(file, name))
}

func builtInSource(name string) (source, bool) {
	data, ok := BuiltIn(name)
	return source{builtInFile(name), data, true}, ok
}

// readFile reports a folder as a file that does not exist.
func (l *loader) readFile(name string) ([]byte, error) {
	if l.fsys == nil {
		return nil, fs.ErrNotExist
	}
	data, err := yamlfile.ReadFile(l.fsys, name)
	if err != nil {
		if info, statErr := fs.Stat(l.fsys, name); statErr == nil && info.IsDir() {
			return nil, fs.ErrNotExist
		}
	}
	return data, err
}

// suggestFile offers a neighbour of a missing file, or a built-in, in place of
// name, which is how the user referred to it.
func (l *loader) suggestFile(file, name string) string {
	var candidates, stems []string
	if l.fsys != nil {
		neighbours, _ := fs.ReadDir(l.fsys, path.Dir(file)) // without them, the built-ins remain
		for _, neighbour := range neighbours {
			if !neighbour.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(neighbour.Name())) {
				candidates = append(candidates, path.Join(path.Dir(name), neighbour.Name()))
			}
		}
	}
	candidates = append(candidates, BuiltInNames()...)
	for _, candidate := range candidates {
		stems = append(stems, stem(candidate))
	}
	if closest, ok := suggest.Closest(stem(file), stems); ok {
		return fmt.Sprintf("did you mean %q?", candidates[slices.Index(stems, closest)])
	}
	return "check the path, or use a built-in: " + suggest.Join(BuiltInNames())
}

// stem is a file's name without its folder and extension.
func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

var absolutePath = regexp.MustCompile(`^([A-Za-z]:)?/`)

// resolvePath reads a path, which is relative to the file that holds it.
func resolvePath(reference *yamlfile.Node) string {
	name := strings.ReplaceAll(reference.Str(), `\`, "/")
	if absolutePath.MatchString(name) {
		return path.Clean(name)
	}
	return path.Join(path.Dir(reference.File), name)
}
