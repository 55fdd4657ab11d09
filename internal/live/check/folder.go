package check

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/live/userfiles"
)

// File is a file that a user wrote.
type File struct {
	Path string
	Kind Kind
}

// IsFolder reports whether there is a folder at path.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// FilesIn lists the YAML files and JSON scenarios in a folder and below. It
// passes over hidden names, and folders named except.
func FilesIn(folder, except string) (files []File, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, name)
		switch {
		case err != nil:
			return userfiles.Explain(path, err)
		case name != "." && entry.IsDir() && (entry.Name()[0] == '.' || entry.Name() == except):
			return fs.SkipDir
		case entry.IsDir() || entry.Name()[0] == '.' || !HasExtension(name):
			return nil
		}
		// Reports and other programs' settings are JSON too.
		if kind := KindOf(path); kind == Scenario || !strings.EqualFold(filepath.Ext(name), ".json") {
			files = append(files, File{path, kind})
		}
		return nil
	})
	return files, err
}
