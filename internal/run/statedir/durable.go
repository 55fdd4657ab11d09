package statedir

import (
	"cmp"
	"errors"
	"os"
	"runtime"

	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
)

const temporarySuffix = ".isaac-sim-tmp"

// replaceFile syncs data to a new file and renames it to path, or leaves the old
// file. The rename is durable after syncFolder. Its errors name no path.
//
// renameio does the same, but not on Windows, and under temporary names that
// could not be told from a user's files after a crash.
func replaceFile(path string, data []byte) error {
	temporary := path + temporarySuffix
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return userfiles.Cause(err)
	}
	_, err = file.Write(data)
	if err = userfiles.Cause(cmp.Or(err, file.Sync(), file.Close())); err == nil {
		err = errors.Unwrap(os.Rename(temporary, path))
	}
	if err != nil {
		_ = os.Remove(temporary) // or else the next Open does
	}
	return err
}

func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // it has no such call
	}
	folder, err := os.Open(path)
	if err == nil {
		err = cmp.Or(folder.Sync(), folder.Close())
	}
	return userfiles.Cause(err)
}
