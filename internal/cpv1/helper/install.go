package helper

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
)

const launcherPrefix = "cpv-audio-"

// marker returns the text that ends a launcher, which names the helper it starts.
func marker(h contract.Helper) string { return fmt.Sprintf("\n# isaac-sim simulated %v helper\n", h) }

// Installed returns the helper that a file launches, if Install wrote it.
func Installed(path string) (contract.Helper, bool) {
	if !strings.HasPrefix(filepath.Base(path), launcherPrefix) {
		return contract.Helper{}, false
	}
	data, _ := os.ReadFile(path) // what cannot be read is not ours
	return markedHelper(data)
}

var launcherFile = &outputs.Kind{Name: "a simulated helper", Executable: true, Matches: func(content io.Reader) bool {
	data, _ := io.ReadAll(content) // what cannot be read is not ours
	_, marked := markedHelper(data)
	return marked
}}

func markedHelper(data []byte) (contract.Helper, bool) {
	tail := string(data[max(0, len(data)-100):])
	for _, h := range contract.Helpers {
		if strings.HasSuffix(tail, marker(h)) {
			return h, true
		}
	}
	return contract.Helper{}, false
}

// Install puts launchers of program in dir, and returns their paths. If a file
// that is not ours is in the way, it writes nothing.
func Install(dir string, platform contract.Platform, program string) (paths []string, err error) {
	launchers := map[string]contract.Helper{}
	for _, h := range contract.Helpers {
		for _, ending := range extensions(platform) {
			if path := filepath.Join(dir, launcherPrefix+string(h.Role)+ending); h.Platform == platform {
				paths, launchers[path] = append(paths, path), h
			}
		}
	}
	var files []*outputs.File
	for _, path := range paths {
		file, err := outputs.Claim(path, launcherFile)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		files = append(files, file)
	}
	for _, file := range files {
		content, err := launcher(launchers[file.Path()], program)
		if err == nil {
			err = file.Save(content)
		}
		if err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// extensions lists the file extensions of a helper's launchers. A win32 host looks for .exe on any machine.
func extensions(platform contract.Platform) []string {
	switch {
	case runtime.GOOS == "windows":
		return []string{".exe"}
	case platform == contract.Win32:
		return []string{"", ".exe"}
	}
	return []string{""}
}

// launcher is a script, or on Windows, which starts only real programs, a copy of ours.
func launcher(h contract.Helper, program string) ([]byte, error) {
	if runtime.GOOS == "windows" {
		content, err := os.ReadFile(program)
		return append(content, marker(h)...), err
	}
	line := plaintext.ShellLine([]string{program, "cpv1", string(h.Role), "--platform", string(h.Platform)})
	return fmt.Appendf(nil, "#!/bin/sh\nexec %s \"$@\"%s", line, marker(h)), nil
}
