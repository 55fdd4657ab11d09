//go:build linux || darwin

package ptyport

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

var errLocked = errors.New("locked by a running simulator")

// lockPath opens a file or folder with the extra flags and locks it, or returns
// errLocked. The lock ends with the process, however that dies. Only its
// holder may remove the path, and must do so before closing the file.
func lockPath(path string, flags int) (*os.File, error) {
	for {
		file, err := os.OpenFile(path, flags|os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0o644)
		if err != nil {
			return nil, err
		}
		current, err := lockFile(file)
		if current {
			return file, nil
		}
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
	}
}

// lockFile locks a file, and reports whether the file is still at its path: the last holder
// may have removed it since it was opened.
func lockFile(file *os.File) (current bool, err error) {
	err = unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return false, errLocked
	}
	if err != nil {
		return false, &os.PathError{Op: "lock", Path: file.Name(), Err: err}
	}
	held, err := file.Stat()
	if err != nil {
		return false, err
	}
	named, err := os.Lstat(file.Name())
	return err == nil && os.SameFile(held, named), ignoreMissing(err)
}
