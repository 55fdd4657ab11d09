//go:build linux

package e2e

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/files/audio"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func wantNothingLeft(t *testing.T, folder string) {
	t.Helper()
	if left := transporttest.Must(os.ReadDir(folder))(t); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}

func TestAPortInUseIsOneErrorAndLeavesNothing(t *testing.T) {
	t.Parallel()
	taken := transporttest.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer taken.Close()
	for _, flag := range []string{"--tcp", "--broker", "--http"} {
		sim := start(t, exec.Command("isaac-sim", "--body", "isaac", "--pty-link", "port", "--ready-file", "ready.json",
			"--record", "frames.bin", "--speaker", "out.wav", flag, taken.Addr().String()))
		sim.wantExit(1)
		sim.await(`^isaac-sim: .*` + flag + `: cannot listen on .*the port is in use.*\n$`)
		wantNothingLeft(t, sim.Dir)
	}
}

func TestARunThatCannotBeginKeepsTheLastOnesFiles(t *testing.T) {
	t.Parallel()
	taken := transporttest.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer taken.Close()
	const run = "isaac-sim --body isaac --record frames.bin --speaker out.wav --duration 1s "
	script := run + "--broker :0 && cp frames.bin old.bin && cp out.wav old.wav && ! " +
		run + "--tcp " + taken.Addr().String() + " && test -s old.bin && cmp frames.bin old.bin && cmp out.wav old.wav"
	startIn(t, folderWith(t, "out.wav", string(audio.AppendMarkedWAV(nil, []int16{1}, protocol.SampleRate))), "sh", "-c", script).wantExit(0)
}

func TestResultsThatAFullDiskLosesFailTheCommand(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"check isaac >out; s=$?; rm out; exit $s", "test dead-cable --junit j.xml", "test dead-cable --record ."} {
		p := start(t, exec.Command("sh", "-c", "ulimit -f 0; isaac-sim "+command))
		p.wantExit(1)
		p.await("too large")
		if left, _ := filepath.Glob(filepath.Join(p.Dir, "*", "*", "*")); len(left) > 0 {
			t.Errorf("%s left %s", command, left)
		} else if !strings.Contains(command, "--record") {
			wantNothingLeft(t, p.Dir)
		}
	}
}

func TestAClosedStdoutStopsNoRobotAndLeavesNothing(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	reader.Close()
	command := exec.Command("sh", "-c", "exec isaac-sim --body isaac --pty-link port --ready-file ready.json --trace >&3 2>&3")
	command.ExtraFiles = []*os.File{writer}
	sim := start(t, command)
	host := start(t, exec.Command("isaac-sim", "host", "--port", filepath.Join(sim.Dir, "port")))
	host.await("ENC")
	sim.interrupt(0)
	wantNothingLeft(t, sim.Dir)
}

func TestAFullDiskEndsARecordingWithOneErrorAndKeepsItReadable(t *testing.T) {
	t.Parallel()
	// A limit on file size fails a write part way through, as a full disk does.
	sim := start(t, exec.Command("sh", "-c", "ulimit -f 8; exec isaac-sim --body isaac --broker :0 --record frames.bin"))
	sim.wantExit(1)
	sim.await(`isaac-sim: .*frames.bin.*too large.*\n$`)
	if strings.Count(sim.text(), "too large") != 1 {
		t.Error("the error is repeated")
	}
	start(t, exec.Command("isaac-sim", "decode", "--check", filepath.Join(sim.Dir, "frames.bin"))).wantExit(0)
}

func TestARunThatCannotWriteItsReadyFileStillReports(t *testing.T) {
	t.Parallel()
	sim := start(t, exec.Command("isaac-sim", "--body", "isaac", "--tcp", ":0", "--ready-file", "/dev/full", "--report", "report.json", "--max-lag", "1 min"))
	sim.wantExit(1)
	sim.await(`(?s)summary of .*isaac-sim: cannot write /dev/full`)
	if report := string(sim.file("report.json")); !strings.Contains(report, `"failure": "the run broke: cannot write /dev/full`) {
		t.Errorf("the report is %s", report)
	}
}
