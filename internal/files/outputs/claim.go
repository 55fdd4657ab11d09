// Package outputs is the one policy for the files that isaac-sim writes to a
// path that the user names.
//
// An output replaces only an empty file, or one of its own kind that isaac-sim
// could have written. It never replaces an input of this process, another of its
// outputs, or an output of another run that is still going. The earlier file
// stays until the new one, written beside it, has something in it.
//
// Symbolic links are followed. Pipes, /dev/null, /dev/stdout and "-" hold
// nothing that could be lost, and are written directly.
package outputs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gofrs/flock"
)

// Kind is a type of output file.
type Kind struct {
	// Name completes "the file is not …", as "a recording" does.
	Name string
	// Matches reports whether a file that is not empty is of this kind.
	Matches func(content io.Reader) bool
	// Private files have mode 0600. One that others can read may therefore be
	// another program's, and is replaced only in a claimed folder or if Marked.
	Private bool
	// Marked files name isaac-sim as their writer, so Matches is proof enough.
	Marked bool
	// Executable files are programs.
	Executable bool
	// Text files may also be written to a terminal.
	Text bool
	// Transient files last only as long as the run, so no folder is made for them.
	Transient bool
}

// RefusedError marks a claim that failed after the command had begun its work.
// It is still bad input, and not a run that broke.
type RefusedError struct{ Cause error }

func (e RefusedError) Error() string { return e.Cause.Error() }

// claims holds the outputs of this process, by their resolved paths.
var claims = struct {
	sync.Mutex
	files   map[string]bool
	folders map[string][]*Kind
	// saved lists the files that Save has written.
	saved map[string]bool
}{files: map[string]bool{}, folders: map[string][]*Kind{}, saved: map[string]bool{}}

// reserve enters a resolved path in claims. It reports whether the path lies in
// a folder that is claimed for the same kind, whose lock then covers it.
func reserve(target string, kind *Kind, isFolder bool) (covered bool, err error) {
	claims.Lock()
	defer claims.Unlock()
	if claims.files[target] || !isFolder && len(claims.folders[target]) > 0 {
		return false, errors.New("is named for two outputs of this run; give each its own path")
	}
	for above := target; above != filepath.Dir(above); {
		above = filepath.Dir(above)
		if claims.files[above] {
			return false, fmt.Errorf("lies inside %s, which this run writes as a file; give each output its own path", above)
		}
		covered = covered || slices.Contains(claims.folders[above], kind)
	}
	if isFolder {
		claims.folders[target] = append(claims.folders[target], kind)
	} else {
		claims.files[target] = true
	}
	return covered, nil
}

func unreserve(target string, kind *Kind) {
	claims.Lock()
	defer claims.Unlock()
	delete(claims.files, target)
	if kinds := claims.folders[target]; kinds != nil {
		claims.folders[target] = slices.DeleteFunc(kinds, func(other *Kind) bool { return other == kind })
	}
}

// Claim reserves path for this run, and changes nothing there. It fails now, and
// not after a long run, if the policy or the system forbids the output. Close
// gives up the claim. For the path "" it returns nil, which Close accepts.
func Claim(path string, kind *Kind) (*File, error) {
	if path == "" {
		return nil, nil
	}
	f := &File{path: path, kind: kind}
	var err error
	if f.stream, err = openStream(path, kind); err != nil {
		return nil, err
	} else if f.stream != nil {
		return f, nil
	}
	if os.IsPathSeparator(path[len(path)-1]) {
		return nil, fmt.Errorf("%s names a folder; give the path of a file", path)
	}
	if f.target, err = resolve(path); err != nil {
		return nil, explain(path, err)
	}
	if f.inFolder, err = reserve(f.target, kind, false); err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	// A file that is refused is checked first, so that no lock is made beside it.
	if _, err = f.check(); err == nil && !f.inFolder {
		f.lock, err = takeLock(path, f.hiddenPath("lock"), kind)
	}
	if err != nil {
		unreserve(f.target, kind)
		return nil, err
	}
	return f, nil
}

// Folder is a claim on a folder of outputs.
type Folder struct {
	target string
	kind   *Kind
	lock   *flock.Flock // nil if the folder is shared
	made   bool         // it did not exist before the claim
}

// ClaimFolder reserves a folder for this run's files of one kind. Each still
// needs Claim, but no lock of its own, so a fleet holds no descriptors for them.
// For the path "" it returns nil, which Close accepts.
func ClaimFolder(path string, kind *Kind) (*Folder, error) {
	f, err := ShareFolder(path, kind)
	if f == nil {
		return nil, err
	}
	if f.lock, err = takeLock(path, filepath.Join(f.target, folderLockName(kind)), kind); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// ShareFolder is ClaimFolder for a folder that other runs may use too. Each run
// claims the folders in it that it writes to.
func ShareFolder(path string, kind *Kind) (*Folder, error) {
	if path == "" {
		return nil, nil
	}
	target, err := resolve(path)
	if err != nil {
		return nil, explain(path, err)
	}
	info, err := os.Stat(path)
	exists := err == nil
	if exists && !info.IsDir() || path == Stdout {
		return nil, fmt.Errorf("%s is not a folder, and this run writes several files there; give another path", path)
	}
	if _, err := reserve(target, kind, true); err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return &Folder{target: target, kind: kind, made: !exists}, nil
}

// Close gives up the claim, and removes the folder if it is new and still empty.
func (f *Folder) Close() {
	if f == nil {
		return
	}
	releaseLock(f.lock)
	unreserve(f.target, f.kind)
	if f.made {
		_ = os.Remove(f.target) // it fails unless the folder is empty
	}
}

// check returns what is at the output's path now, or nil if nothing is. It fails
// if that may not be replaced.
func (f *File) check() (fs.FileInfo, error) { return f.checkAt(f.target) }

func (f *File) checkAt(target string) (fs.FileInfo, error) {
	path, kind := f.path, f.kind
	info, err := os.Lstat(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, explain(path, err)
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder; give the path of a file", path)
	case isInput(info):
		return nil, inputError(path)
	case standardStream(info) != nil:
		return nil, fmt.Errorf("%s is also where stdout or stderr goes; give another path", path)
	}
	foreign := fmt.Errorf("%s exists and is not %s that isaac-sim wrote; remove it, or give another path", path, kind.Name)
	if !info.Mode().IsRegular() {
		return nil, foreign
	}
	file, err := os.Open(target)
	if err != nil {
		return nil, explain(path, err)
	}
	defer file.Close()
	switch {
	case info.Size() > 0 && !kind.Matches(file):
		return nil, foreign
	case info.Size() > 0 && kind.Private && !kind.Marked && !f.inFolder && othersHaveAccess(info) && keepsModes(filepath.Dir(target)):
		return nil, fmt.Errorf("%s has mode %04o, and %s that isaac-sim wrote has 0600, so it may be another program's; "+
			"chmod 600 it to have it replaced, or give another path", path, info.Mode().Perm(), kind.Name)
	case info.Mode()&0o200 == 0: // a rename would replace it all the same
		return nil, fmt.Errorf("%s is read-only; remove it, or give another path", path)
	}
	return info, nil
}

func inputError(path string) error {
	return fmt.Errorf("%s is an input of this run, and the output would replace it; give another path", path)
}

func othersHaveAccess(info fs.FileInfo) bool { return info.Mode()&0o077 != 0 }

// keepsModes reports whether the folder's file system stores file modes. Windows
// and FAT do not, so there a mode says nothing about who wrote a file.
func keepsModes(folder string) bool {
	probe, err := os.CreateTemp(folder, ".isaac-sim-")
	if err != nil {
		return true
	}
	defer os.Remove(probe.Name())
	defer probe.Close()
	info, err := probe.Stat()
	return err != nil || !othersHaveAccess(info)
}

// explain formats an error as "path: cause", without the name of a draft or a lock file.
func explain(path string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	} else if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkError.Err
	} else if err == nil {
		return nil
	}
	return &fs.PathError{Op: "cannot write", Path: path, Err: err}
}
