package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

// withBinary runs the tests with a newly built isaac-sim first on the PATH.
type withBinary struct{ tests *testing.M }

func (w withBinary) Run() int {
	folder, err := os.MkdirTemp("", "isaac-sim-e2e")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(folder)
	build := exec.Command("go", "build", "-buildvcs=false", fmt.Sprint("-race=", raceEnabled()), "-o", folder, "../cmd/isaac-sim")
	if output, err := build.CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n%s", build, err, output)
		return 1
	}
	_ = os.Setenv("PATH", folder+string(filepath.ListSeparator)+os.Getenv("PATH"))
	return w.tests.Run()
}

// raceEnabled reports whether the tests were built with the race detector.
func raceEnabled() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// dependOnSource keeps `go test` from reusing a result after any file of the module has changed.
// The Go tool cannot see what the build or the binary read, but it does watch the entries of each
// folder that a test lists. It watches only while tests run, so TestMain cannot do this.
func dependOnSource(t *testing.T) {
	t.Helper()
	if err := listSource(); err != nil {
		t.Fatal(err)
	}
}

var listSource = sync.OnceValue(func() error {
	return filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != ".." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
})
