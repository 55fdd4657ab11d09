//go:build unix

package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// folderWith returns a new folder that holds files, given as paths and texts in turn.
func folderWith(t *testing.T, files ...string) string {
	t.Helper()
	folder := t.TempDir()
	for ; len(files) > 0; files = files[2:] {
		path := filepath.Join(folder, files[0])
		_ = os.MkdirAll(filepath.Dir(path), 0o700) // writing says what is wrong
		if err := os.WriteFile(path, []byte(files[1]), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// fileWith returns the path of a new file.
func fileWith(t *testing.T, name, text string) string {
	t.Helper()
	return filepath.Join(folderWith(t, name, text), name)
}

func startIn(t *testing.T, folder, program string, args ...string) *process {
	t.Helper()
	command := exec.Command(program, args...)
	command.Dir = folder
	return start(t, command)
}

// startTest starts `isaac-sim test`, with room for a busy machine.
func startTest(t *testing.T, folder string, args ...string) *process {
	t.Helper()
	return startIn(t, folder, "isaac-sim", append([]string{"test", "--max-lag", "1 min", "--report", "report.json"}, args...)...)
}

// runs waits for startTest's command to exit with a status, and returns its report.
func (p *process) runs(status int) []report.Run {
	p.t.Helper()
	<-p.exited // each of its waits has a deadline
	p.wantExit(status)
	var report struct{ Runs []report.Run }
	if err := json.Unmarshal(p.file("report.json"), &report); err != nil {
		p.t.Fatal(err)
	}
	return report.Runs
}

// file reads a file in the program's folder.
func (p *process) file(name string) []byte {
	p.t.Helper()
	return transporttest.Must(os.ReadFile(filepath.Join(p.Dir, name)))(p.t)
}
