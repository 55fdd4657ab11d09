//go:build unix

package outputs

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives file the group and the owner of the one that it will replace,
// as far as this user may.
func keepOwner(file *os.File, earlier fs.FileInfo) {
	if stat, ok := earlier.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(-1, int(stat.Gid))
		_ = file.Chown(int(stat.Uid), -1)
	}
}
