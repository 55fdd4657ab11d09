package outputs

import (
	"io/fs"
	"os"
	"slices"
	"sync"
)

// inputs holds the files that this process reads. They are compared by
// identity, so links and other spellings of a path make no difference.
var inputs struct {
	sync.Mutex
	files []fs.FileInfo
}

// Protect marks files as inputs of this run. A path that names no file is ignored.
func Protect(paths ...string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			protect(info)
		}
	}
}

func protect(info fs.FileInfo) {
	inputs.Lock()
	defer inputs.Unlock()
	inputs.files = append(inputs.files, info)
}

// ForgetInputs undoes all protection so far.
func ForgetInputs() {
	inputs.Lock()
	defer inputs.Unlock()
	inputs.files = nil
}

func isInput(info fs.FileInfo) bool {
	inputs.Lock()
	defer inputs.Unlock()
	return slices.ContainsFunc(inputs.files, func(input fs.FileInfo) bool { return os.SameFile(input, info) })
}

// ProtectingFS marks each file that is opened through it as an input. That
// covers the files that only other files name, such as the base of a body.
type ProtectingFS struct{ fs.FS }

// Open implements fs.FS.
func (p ProtectingFS) Open(name string) (fs.File, error) {
	file, err := p.FS.Open(name)
	if err == nil {
		if info, err := file.Stat(); err == nil {
			protect(info)
		}
	}
	return file, err
}
