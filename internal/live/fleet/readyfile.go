package fleet

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"

	"github.com/isaac-tools/isaac-sim/internal/live/userfiles"
)

// ReadyFile is a run's claim on the path of its ready file.
type ReadyFile struct {
	path string
	lock *flock.Flock
}

// ClaimReadyFile removes what an earlier run left at path, so that nobody takes
// it for this run's. It refuses any other file, and one whose run is alive.
func ClaimReadyFile(path string) (*ReadyFile, error) {
	f := &ReadyFile{path, flock.New(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock"))}
	if locked, err := f.tryLock(); err != nil {
		return nil, fmt.Errorf("cannot write the ready file %w", userfiles.Explain(path, err))
	} else if !locked {
		return nil, fmt.Errorf("%s is the ready file of another running isaac-sim; give --ready-file another path", path)
	}
	if !isAbsentOrStale(path) {
		f.unlock()
		return nil, fmt.Errorf("%s exists and is not a ready file; remove it, or give --ready-file another path", path)
	}
	_ = os.Remove(path) // Write reports a path that cannot be used
	return f, nil
}

func isAbsentOrStale(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return err != nil
	}
	data, err := os.ReadFile(path)
	var earlier Ready
	return err == nil && (len(data) == 0 || json.Unmarshal(data, &earlier) == nil && earlier.Robots != nil)
}

// Write makes the ready file appear whole.
func (f *ReadyFile) Write(ready *Ready) error {
	data, err := json.MarshalIndent(ready, "", "  ")
	if err != nil {
		return err
	}
	if err := maybe.WriteFile(f.path, append(data, '\n'), 0o644); err != nil {
		return fmt.Errorf("cannot write the ready file %w", userfiles.Explain(f.path, err))
	}
	return nil
}

// Remove takes the ready file away, and gives up the claim.
func (f *ReadyFile) Remove() {
	_ = os.Remove(f.path) // it may never have been written
	f.unlock()
}

// tryLock tries again if the file that it locked has been removed meanwhile,
// by a run that was ending: that lock would keep nobody out.
func (f *ReadyFile) tryLock() (bool, error) {
	for {
		if locked, err := f.lock.TryLock(); !locked {
			return false, err
		}
		held, err := f.lock.Stat()
		if err != nil {
			return false, errors.Join(err, f.lock.Close())
		}
		if named, err := os.Stat(f.lock.Path()); err == nil && os.SameFile(held, named) {
			return true, nil
		}
		if err := f.lock.Close(); err != nil {
			return false, err
		}
	}
}

// unlock removes the lock file while it is still this run's. Windows removes no
// file that is open, so there it is safe, and needful, to close it first.
func (f *ReadyFile) unlock() {
	err := os.Remove(f.lock.Path())
	_ = f.lock.Close()
	if err != nil && runtime.GOOS == "windows" {
		_ = os.Remove(f.lock.Path())
	}
}
