package check

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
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

// FilesIn lists the YAML and JSON files in a folder and below, broken ones
// included. It follows links, and enters each folder once. It passes over hidden
// names, folders named except, and Foreign files. Whatever it cannot look into
// is an error, since that may hold a scenario.
func FilesIn(folder, except string) ([]File, error) {
	w := folderWalk{except: except, entered: map[string]bool{}}
	w.enter(folder)
	return w.files, errors.Join(w.problems...)
}

type folderWalk struct {
	except   string
	entered  map[string]bool // by absolute path, with no links
	files    []File
	problems []error
}

func (w *folderWalk) enter(folder string) {
	resolved, err := resolve(folder)
	if w.entered[resolved] {
		return
	}
	var entries []fs.DirEntry
	if err == nil {
		w.entered[resolved] = true
		entries, err = os.ReadDir(folder)
	}
	w.problems = append(w.problems, userfiles.Explain(folder, err))
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") && name != w.except {
			w.visit(filepath.Join(folder, name), entry.Type())
		}
	}
}

func resolve(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func (w *folderWalk) visit(path string, mode fs.FileMode) {
	if !mode.IsDir() && !mode.IsRegular() { // a link, or on Windows a junction
		target, err := os.Stat(path)
		if err != nil {
			w.problems = append(w.problems, fmt.Errorf("%s: this link cannot be followed: %w; mend or remove it", path, userfiles.Cause(err)))
			return
		}
		mode = target.Mode()
	}
	switch {
	case mode.IsDir():
		w.enter(path)
	case !HasExtension(path):
	case !mode.IsRegular(): // reading a pipe could wait for ever
		w.problems = append(w.problems, fmt.Errorf("%s is not a regular file; name it on the command line, or move it", path))
	default:
		if kind := kindInFolder(path); kind != Foreign {
			w.files = append(w.files, File{path, kind})
		}
	}
}
