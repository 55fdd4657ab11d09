//go:build linux || darwin

package ptyport

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"github.com/isaac-tools/isaac-sim/internal/files/pathlock"
)

// privatePrefix and a random number name a private folder.
const privatePrefix = "isaac-sim-pty-"

// lockFlags open a path to lock it, without following a symlink or waiting on a FIFO.
const lockFlags = os.O_RDONLY | unix.O_NOFOLLOW | unix.O_NONBLOCK

// folders records the folders that a hub has made for symlinks.
type folders struct {
	private *flock.Flock // locked for as long as the hub runs; nil until needed
	made    []string     // parents before their children
}

// privateBases lists where a private folder may go, best first.
func privateBases() []string {
	var bases []string
	if base := os.Getenv("XDG_RUNTIME_DIR"); filepath.IsAbs(base) {
		bases = append(bases, base)
	}
	base, err := filepath.Abs(os.TempDir())
	if err != nil {
		base = "/tmp"
	}
	return append(bases, base)
}

// privatePath returns the private folder, and makes it the first time.
func (f *folders) privatePath() (string, error) {
	if f.private != nil {
		return f.private.Path(), nil
	}
	var err error
	for _, base := range privateBases() {
		if f.private, err = makePrivateFolder(base); err == nil {
			f.made = append(f.made, f.private.Path())
			return f.private.Path(), nil
		}
	}
	return "", fmt.Errorf("cannot make a folder for the link, so set TMPDIR or --pty-link: %w", err)
}

func makePrivateFolder(base string) (*flock.Flock, error) {
	for {
		path, err := os.MkdirTemp(base, privatePrefix)
		if err != nil {
			return nil, err
		}
		folder, err := pathlock.Try(path, lockFlags|unix.O_DIRECTORY)
		if err == nil {
			return folder, nil
		}
		// Until it is locked, another simulator may sweep it away as stale.
		if !errors.Is(err, pathlock.ErrLocked) && !errors.Is(err, fs.ErrNotExist) {
			return nil, errors.Join(err, os.Remove(path))
		}
	}
}

// create makes a folder and any parents that it lacks.
func (f *folders) create(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := f.create(filepath.Dir(path)); err != nil {
		return err
	}
	err := os.Mkdir(path, 0o755)
	if err == nil {
		f.made = append(f.made, path)
	} else if !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// remove deletes those of the folders that are empty.
func (f *folders) remove() error {
	for _, path := range slices.Backward(f.made) {
		_ = unix.Rmdir(path) // what is still in it is not ours
	}
	if f.private == nil {
		return nil
	}
	return f.private.Close()
}

// sweepPrivateFolders removes the private folders that nobody has locked. Their
// links would lead to whichever terminals took over the numbers. Nothing depends on
// this, so errors are ignored.
func sweepPrivateFolders() {
	for _, base := range privateBases() {
		entries, _ := os.ReadDir(base)
		for _, entry := range entries {
			if number, ok := strings.CutPrefix(entry.Name(), privatePrefix); ok && isNumber(number) {
				sweepPrivateFolder(filepath.Join(base, entry.Name()))
			}
		}
	}
}

func sweepPrivateFolder(path string) {
	folder, err := pathlock.Try(path, lockFlags|unix.O_DIRECTORY)
	if err != nil {
		return
	}
	defer folder.Close()
	info, err := folder.Stat()
	if err != nil || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() || info.Mode().Perm() != 0o700 {
		return
	}
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		_ = removeTerminalLink(filepath.Join(path, entry.Name()))
	}
	_ = unix.Rmdir(path)
}
