//go:build linux

package main

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/live/transport/transporttest"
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
		sim := start(t, exec.Command("isaac-sim", "--body", "isaac", "--pty-link", "port", "--ready-file", "ready.json", flag, taken.Addr().String()))
		sim.wantExit(1)
		sim.await(`^isaac-sim: .*` + flag + `: cannot listen on .*the port is in use.*\n$`)
		wantNothingLeft(t, sim.Dir)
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
