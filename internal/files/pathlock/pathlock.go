// Package pathlock locks a file or folder that its holder removes when it has
// finished. The system releases a lock when its process ends, however that happens.
package pathlock

import (
	"errors"
	"os"

	"github.com/gofrs/flock"
)

// ErrLocked means that another holder has the lock.
var ErrLocked = errors.New("locked by a running simulator")

// Mode is the mode of a new lock file.
const Mode = 0o644

// Try opens path with the flags of os.OpenFile, and locks it without waiting.
// Only the holder may remove the path, and it must do so before closing the lock.
func Try(path string, flags int) (*flock.Flock, error) {
	lock := flock.New(path, flock.SetFlag(flags), flock.SetPermissions(Mode))
	for {
		if locked, err := lock.TryLock(); err != nil {
			return nil, err
		} else if !locked {
			return nil, ErrLocked
		}
		// The last holder may have removed the file since we opened it. A lock on
		// that file would keep nobody out, so we start again.
		held, err := lock.Stat()
		if named, _ := os.Stat(path); err == nil && os.SameFile(held, named) {
			return lock, nil
		}
		if err := errors.Join(err, lock.Close()); err != nil {
			return nil, err
		}
	}
}
