//go:build !unix

package outputs

import (
	"io/fs"
	"os"
)

// keepOwner does nothing here, where a new file takes its folder's access rules.
func keepOwner(*os.File, fs.FileInfo) {}
