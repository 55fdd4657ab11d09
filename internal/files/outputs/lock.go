package outputs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"

	"github.com/isaac-tools/isaac-sim/internal/files/pathlock"
)

func folderLockName(kind *Kind) string {
	return ".isaac-sim-" + strings.ReplaceAll(kind.Name, " ", "-") + ".lock"
}

// takeLock keeps other runs from the output at path. It locks the hidden file
// lockPath, since the output may not exist yet. Making that file also proves that
// the folder can be written.
func takeLock(path, lockPath string, kind *Kind) (*flock.Flock, error) {
	if err := makeFolder(filepath.Dir(lockPath), kind); err != nil {
		return nil, explain(path, err)
	}
	// Any user must be able to lock what a killed run leaves, whatever its umask was.
	if file, err := os.OpenFile(lockPath, os.O_RDONLY|os.O_CREATE|os.O_EXCL, pathlock.Mode); err == nil {
		_ = file.Chmod(pathlock.Mode) // some file systems keep no modes
		file.Close()
	}
	lock, err := pathlock.Try(lockPath, os.O_RDONLY|os.O_CREATE)
	switch {
	case errors.Is(err, pathlock.ErrLocked):
		return nil, fmt.Errorf("%s is in use by another running isaac-sim; give another path", path)
	case err != nil && exists(lockPath):
		return nil, fmt.Errorf("cannot take the lock of %s: %w; remove that file if no run is using it", path, err)
	}
	return lock, explain(path, err)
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

// releaseLock removes the lock file while it is still this run's. Windows removes no
// file that is open, so there it is safe, and necessary, to close it first.
func releaseLock(lock *flock.Flock) {
	if lock == nil {
		return
	}
	if info, err := lock.Stat(); err == nil && info.Size() > 0 { // another program's file has that name
		_ = lock.Close()
		return
	}
	err := os.Remove(lock.Path())
	_ = lock.Close()
	if err != nil && runtime.GOOS == "windows" {
		_ = os.Remove(lock.Path())
	}
}
