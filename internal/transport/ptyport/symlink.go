//go:build linux || darwin

package ptyport

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"github.com/isaac-tools/isaac-sim/internal/files/pathlock"
)

// symlink is the path at which hosts find a port.
type symlink struct {
	path   string
	target string       // empty while withdrawn
	lock   *flock.Flock // nil in the private folder
}

// claim reserves a path that the user chose, and clears a stale link from it.
// Numbers of terminals are reused, so a link cannot show whether its simulator
// still runs. The lock on a hidden file beside it does, also while unplugged.
func (l *symlink) claim() error {
	if err := checkReplaceable(l.path); err != nil {
		return err
	}
	folder, name := filepath.Split(l.path)
	lock, err := pathlock.Try(filepath.Join(folder, "."+name+".isaac-sim-lock"), lockFlags|os.O_CREATE)
	if errors.Is(err, pathlock.ErrLocked) {
		return fmt.Errorf("%s belongs to another running isaac-sim: stop that one, or choose another --pty-link", l.path)
	}
	if err != nil {
		return fmt.Errorf("cannot make the link %s: %w", l.path, err)
	}
	l.lock = lock
	if err := removeTerminalLink(l.path); err != nil {
		return errors.Join(fmt.Errorf("cannot replace the stale link %s: %w", l.path, err), l.release())
	}
	return nil
}

// release gives up the claim, if there is one.
func (l *symlink) release() error {
	if l.lock == nil {
		return nil
	}
	return errors.Join(ignoreMissing(os.Remove(l.lock.Path())), l.lock.Close())
}

// publish creates the link. It never replaces an existing file.
func (l *symlink) publish(target string) error {
	if err := unix.Symlink(target, l.path); err != nil {
		return fmt.Errorf("cannot make the link %s: %w", l.path, err)
	}
	l.target = target
	return nil
}

// withdraw removes the link, unless something else has taken its place.
func (l *symlink) withdraw() error {
	ours := l.target
	l.target = ""
	if target, _ := os.Readlink(l.path); ours == "" || target != ours {
		return nil
	}
	return ignoreMissing(os.Remove(l.path))
}

// checkReplaceable accepts a path that is free or is a symlink to a terminal.
func checkReplaceable(path string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return ignoreMissing(err)
	}
	var found string
	switch target, _ := os.Readlink(path); {
	case isSlavePath(target):
		return nil
	case target != "":
		found = "a link to " + target + ", not to a pseudo-terminal"
	case info.IsDir():
		found = "a folder"
	case info.Mode().IsRegular():
		found = "a regular file"
	default:
		found = "a device or other special file"
	}
	return fmt.Errorf("%s is %s: move it, or choose another --pty-link", path, found)
}

// removeTerminalLink removes path only if it is a symlink to a terminal.
func removeTerminalLink(path string) error {
	if target, _ := os.Readlink(path); !isSlavePath(target) {
		return nil
	}
	return ignoreMissing(os.Remove(path))
}

func isSlavePath(path string) bool {
	number, ok := strings.CutPrefix(path, slavePrefix)
	return ok && isNumber(number)
}

func isNumber(text string) bool {
	return text != "" && strings.Trim(text, "0123456789") == ""
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
