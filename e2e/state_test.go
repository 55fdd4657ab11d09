//go:build unix

package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func TestAllThatIsStoredSurvivesARestart(t *testing.T) {
	t.Parallel()
	folder := folderWith(t, "net.yaml", network, "cal.yaml", "display: {rotation: 123}", "stored.yaml", `
body: isaac
transport: mqtt
start: boot
steps: [expect: paired and provisioned and skill.state == loaded and display.rotation == 123]`)
	flags := []string{"--tcp", ":0", "--broker", ":0", "--unprovisioned", "--auto-consent", "--state", filepath.Join(folder, "state")}
	sim, ready := simulator(t, append(flags, "--body", "isaac")...)
	where := " --tcp " + ready.Robots[0].TCP
	key := pair(t, where)
	for _, operation := range []string{"provision net.yaml", "calibrate cal.yaml", "skill wander"} {
		hostDoes(t, folder, 0, operation+where)
	}
	sim.stop()

	sim, ready = simulator(t, append(flags, "--scenario", filepath.Join(folder, "stored.yaml"), "--max-lag", "1 min")...)
	if robot := ready.Robots[0]; robot.RobotID != pairedID || robot.Up != protocol.UpTopic(pairedID) {
		t.Errorf("the ready file has %+v", robot)
	}
	if again := pair(t, "--mqtt "+ready.Broker+" --robot "+pairedID); again != key {
		t.Errorf("the key was %s, and is %s", key, again)
	}
	sim.await(`(?m)^ok `)
}

func TestWhatWasAcknowledgedSurvivesSIGKILL(t *testing.T) {
	t.Parallel()
	state := filepath.Join(t.TempDir(), "state")
	var acknowledged []byte
	for rotation := range 8 {
		sim, ready := simulator(t, "--body", "isaac", "--tcp", ":0", "--state", state)
		conn := transporttest.Dial(t, ready.Robots[0].TCP)
		var decoder protocol.Decoder
		ask := func(request protocol.Message) []byte {
			transporttest.Must(conn.Write(defaultFrame(t, 0, request)))(t)
			for next := make([]byte, 1); ; {
				transporttest.Must(conn.Read(next))(t)
				if frame, _ := decoder.Next(next); frame != nil && protocol.DefaultProfile().Is(frame, protocol.TypeCalData) {
					return bytes.Clone(frame.Payload())
				}
			}
		}
		if found := ask(&protocol.CalGet{}); acknowledged != nil && !bytes.Equal(found, acknowledged) {
			t.Fatalf("the board acknowledged %x, and has %x", acknowledged, found)
		}
		acknowledged = ask(transporttest.Must(protocol.NewCalSet(protocol.Tree{"display": protocol.Tree{"rotation": rotation + 1}}))(t))
		sim.signal(syscall.SIGKILL)
		sim.wantExit(-1)
	}
}

func TestStateThatIsInUseOrDamagedIsRefused(t *testing.T) {
	t.Parallel()
	state := filepath.Join(t.TempDir(), "state")
	flags := []string{"--body", "isaac", "--tcp", ":0", "--state", state}
	wantRefusal := func(reason string) {
		t.Helper()
		refused := startIn(t, "", "isaac-sim", flags...)
		refused.wantExit(2)
		if !strings.Contains(refused.text(), reason) {
			t.Errorf("the refusal lacks %q: %s", reason, refused.text())
		}
	}
	sim, ready := simulator(t, flags...)
	hostDoes(t, "", 0, "calibrate --tcp "+ready.Robots[0].TCP) // it is answered after the identity is stored
	wantRefusal("another")
	sim.stop()

	path := filepath.Join(state, "robot-isaac-0.state")
	damaged := transporttest.Must(os.ReadFile(path))(t)[1:]
	if err := os.WriteFile(path, damaged, 0o600); err != nil {
		t.Fatal(err)
	}
	wantRefusal(path)
	if !bytes.Equal(transporttest.Must(os.ReadFile(path))(t), damaged) {
		t.Error("the damaged file was replaced")
	}
}
