package outputs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"
)

// lock keeps other runs from an output. It is on a hidden file of its own, since
// the output may not exist yet. The system releases it if the run is killed.
type lock struct{ file *flock.Flock }

const lockMode = 0o644

func folderLockName(kind *Kind) string {
	return ".isaac-sim-" + strings.ReplaceAll(kind.Name, " ", "-") + ".lock"
}

// takeLock locks lockPath for the output at path. Making that file also proves
// that the folder can be written.
func takeLock(path, lockPath string, kind *Kind) (*lock, error) {
	if err := makeFolder(filepath.Dir(lockPath), kind); err != nil {
		return nil, explain(path, err)
	}
	// Any user must be able to lock what a killed run leaves, whatever its umask was.
	if file, err := os.OpenFile(lockPath, os.O_RDONLY|os.O_CREATE|os.O_EXCL, lockMode); err == nil {
		_ = file.Chmod(lockMode) // some file systems keep no modes
		file.Close()
	}
	l := &lock{flock.New(lockPath, flock.SetPermissions(lockMode))}
	if locked, err := l.try(); err != nil {
		if exists(lockPath) {
			return nil, fmt.Errorf("cannot take the lock of %s: %w; remove that file if no run is using it", path, err)
		}
		return nil, explain(path, err)
	} else if !locked {
		return nil, fmt.Errorf("%s is in use by another running isaac-sim; give another path", path)
	}
	return l, nil
}

func makeFolder(folder string, kind *Kind) error {
	switch {
	case kind.Transient:
		return nil
	case kind.Private:
		return os.MkdirAll(folder, 0o700)
	}
	return os.MkdirAll(folder, 0o755)
}

// try takes the lock without waiting. It starts again if a run that was ending
// has removed the file meanwhile, since a lock on that file would keep nobody out.
func (l *lock) try() (bool, error) {
	for {
		if locked, err := l.file.TryLock(); !locked {
			return false, err
		}
		held, err := l.file.Stat()
		if err != nil {
			return false, errors.Join(err, l.file.Close())
		}
		if named, err := os.Stat(l.file.Path()); err == nil && os.SameFile(held, named) {
			return true, nil
		}
		if err := l.file.Close(); err != nil {
			return false, err
		}
	}
}

// release removes the lock file while it is still this run's. Windows removes no
// file that is open, so there it is safe, and necessary, to close it first.
func (l *lock) release() {
	if l == nil {
		return
	}
	if info, err := l.file.Stat(); err == nil && info.Size() > 0 { // another program's file has that name
		_ = l.file.Close()
		return
	}
	err := os.Remove(l.file.Path())
	_ = l.file.Close()
	if err != nil && runtime.GOOS == "windows" {
		_ = os.Remove(l.file.Path())
	}
}
