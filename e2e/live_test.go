//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func TestSignalsLeaveNothingBehind(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM} {
		sim, ready := simulator(t, "--body", "isaac", "--count", "3", "--max-lag", "1m", "--pty-link", "ports", "--tcp", ":0", "--broker", ":0")
		if len(ready.Robots) != 3 || ready.Robots[2].PTY != filepath.Join(transporttest.Must(filepath.EvalSymlinks(sim.Dir))(t), "ports", "isaac-2") {
			t.Errorf("ready file: %+v", ready)
		}
		sim.signal(signal)
		sim.wantExit(0)
		if left := transporttest.Must(os.ReadDir(sim.Dir))(t); len(left) > 0 {
			t.Errorf("%v left %v", signal, left)
		}
	}
}

func TestAnotherProfileIsNamedAsTheLikelyCause(t *testing.T) {
	t.Parallel()
	sim, ready := simulator(t, "--body", "isaac", "--tcp", ":0")
	conn := transporttest.Dial(t, ready.Robots[0].TCP)
	for range 3 {
		transporttest.Must(conn.Write(protocol.AppendFrame(nil, 0x99, 0, nil)))(t)
	}
	sim.await(`ERR 1 BAD_TYPE sent: unknown type 0x99`)
	sim.await(`does not know; the wire profile is the likely cause`)
	sim.await(`does not acknowledge HELLO; the wire profile is the likely cause`)
}

func TestAStallBringsNoBurstAndNoSafetyStop(t *testing.T) {
	t.Parallel()
	sim, ready := simulator(t, "--body", "isaac", "--tcp", ":0")
	host := start(t, exec.Command("isaac-sim", "host", "--tcp", ready.Robots[0].TCP, "--drive", "left=500", "--trace"))
	host.await(`ENC #\d+ t_ms=\d+ left=[1-9]`)
	sim.signal(syscall.SIGSTOP)
	// The stall lasts until the host has sent six more pings, 1.25 s or more.
	count := func(text string) int { return strings.Count(host.text(), text) }
	pings := count("-> PING")
	transporttest.Await(t, "pings", func() bool { return count("-> PING") >= pings+6 })
	frames, resumed := count("<- ENC"), time.Now()
	sim.signal(syscall.SIGCONT)
	transporttest.Await(t, "more frames", func() bool { return count("<- ENC") >= frames+50 })
	// Fifty ticks are a second, less the 100 ms that may be caught up. Load only lengthens it.
	if took := time.Since(resumed); took < 800*time.Millisecond {
		t.Errorf("50 ticks came in %v", took)
	}
	sim.signal(syscall.SIGINT)
	sim.await("in which the simulator had fallen behind")
	if strings.Contains(sim.text(), "safety stop:") {
		t.Error("the stall caused a safety stop")
	}
}
