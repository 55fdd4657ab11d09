// Package statedir keeps robots' non-volatile memory in a folder, one file a
// robot. docs/state.md gives the layout and the guarantees.
package statedir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
)

const (
	formatVersion = 1
	formatFile    = "isaac-sim.format"
	formatLine    = "isaac-sim state, format %d\n"
	// lockFile is never removed: two simulators could then lock different files.
	lockFile = "isaac-sim.lock"

	// maxFileSize is above the largest skill that chunks can carry.
	maxFileSize = 128 << 20
)

// ignoredNames are what a folder can hold and still count as empty.
var ignoredNames = []string{lockFile, formatFile + temporarySuffix, "lost+found", ".DS_Store", ".gitignore", ".gitkeep"}

// Dir is an open state folder. Its methods may be called from any goroutine.
type Dir struct {
	path   string
	lock   *flock.Flock
	queues queues
}

// Open locks a state folder, which it makes if there is none or it is empty.
// A folder that it refuses is left as it was.
func Open(dir string) (*Dir, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the state folder %w", userfiles.Explain(dir, err))
	}
	d := &Dir{path: dir, lock: flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o600))}
	if _, err := d.inspect(); err != nil {
		return nil, err
	}
	if locked, err := d.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock the state folder %w", userfiles.Explain(dir, err))
	} else if !locked {
		return nil, fmt.Errorf("%s is the state folder of another running isaac-sim; stop that one, or give --state another folder", dir)
	}
	if err := d.prepare(); err != nil {
		return nil, errors.Join(err, d.lock.Close())
	}
	return d, nil
}

// inspect lists the folder, and fails unless it is empty or of our format.
func (d *Dir) inspect() (names []string, err error) {
	entries, err := os.ReadDir(d.path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the state folder %w", userfiles.Explain(d.path, err))
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if slices.Contains(names, formatFile) {
		return names, d.checkFormat()
	}
	for _, name := range names {
		// A hidden lock file belongs to an output that the run will write here.
		isLock := strings.HasPrefix(name, ".") && filepath.Ext(name) == ".lock"
		if !slices.Contains(ignoredNames, name) && !isLock {
			return nil, fmt.Errorf("%s is not a state folder: it holds %q and no %s; give --state a new or empty folder", d.path, name, formatFile)
		}
	}
	return names, nil
}

func (d *Dir) checkFormat() error {
	path := filepath.Join(d.path, formatFile)
	text, err := userfiles.Read(path)
	if err != nil {
		return err
	}
	var version int
	switch _, err := fmt.Sscanf(string(text), formatLine, &version); {
	case err != nil || version < 1:
		return fmt.Errorf("%s is damaged: it should read %q", path, strings.TrimSpace(fmt.Sprintf(formatLine, formatVersion)))
	case version > formatVersion:
		return fmt.Errorf("%s has state format %d, and this isaac-sim knows %d; upgrade it, or give --state another folder", d.path, version, formatVersion)
	}
	return nil
}

// prepare clears away unfinished writes, and marks a new folder as ours. It
// inspects the folder again, since another simulator may have held the lock meanwhile.
func (d *Dir) prepare() error {
	names, err := d.inspect()
	if err != nil {
		return err
	}
	for _, name := range names {
		if strings.HasSuffix(name, temporarySuffix) {
			err = errors.Join(err, os.Remove(filepath.Join(d.path, name)))
		}
	}
	if err != nil || slices.Contains(names, formatFile) {
		return err
	}
	if err = replaceFile(filepath.Join(d.path, formatFile), fmt.Appendf(nil, formatLine, formatVersion)); err == nil {
		err = syncFolder(d.path)
	}
	_ = syncFolder(filepath.Join(d.path, "..")) // a parent need not be readable
	return userfiles.Explain(d.path, err)
}

// Load returns what was last saved for a robot, or the zero Memory if it has no
// file. It does not wait for saves that are under way.
func (d *Dir) Load(robot string) (boards.Memory, error) {
	name := fileName(robot)
	path := filepath.Join(d.path, name)
	// Reading alone would take a broken symlink for a new robot.
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return boards.Memory{}, nil
	}
	data, err := userfiles.ReadUpTo(path, maxFileSize)
	if err != nil {
		return boards.Memory{}, err
	}
	memory, err := decodeFile(name, data)
	if err != nil {
		return boards.Memory{}, fmt.Errorf("%s is damaged: %w; restore it from a copy, or remove it to give the robot a new identity", path, err)
	}
	return memory, nil
}

// Close finishes every save, with its done call, and unlocks the folder. The
// caller must hold no lock that a done function takes.
func (d *Dir) Close() error {
	d.queues.close()
	return d.lock.Close()
}
