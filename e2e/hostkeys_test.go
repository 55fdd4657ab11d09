//go:build linux

package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

func TestTheReferenceHostDrivesWithArrowKeysOnEveryTransport(t *testing.T) {
	t.Parallel()
	profile := transporttest.Must(filepath.Abs("../protocol/testdata/scrambled.yaml"))(t)
	sim, ready := simulator(t, "--body", "rover", "--pty", "--tcp", ":0", "--broker", ":0", "--profile", profile, "--trace")
	for _, where := range []string{"--port " + ready.Robots[0].PTY, "--tcp " + ready.Robots[0].TCP, "--mqtt " + ready.Broker} {
		c := newConsole(t, fmt.Sprintf("stty cols 300 rows 40; isaac-sim host --duration 2min --profile %q %s; echo status $?; read", profile, where))
		c.await(`ENC left=`)
		c.press("\x1b[A\x1b[A\x1b[A\x1b[D", `(?s)CMD_ACTUATOR #\d+ left=500 right=700.*imu=\[(\S+ ){5}[1-9]`)
		c.press("q", "status 0")
	}
	sim.await(`(?s)usb <- CMD_STOP.*tcp <- CMD_STOP.*broker <- CMD_STOP`)
	sim.await(`arm_link -> ENC #\d+ t_ms=\d+ winch=0`)
}

func TestTheReferenceHostServesFromTheBackground(t *testing.T) {
	t.Parallel()
	sim, ready := simulator(t, "--body", "isaac", "--tcp", ":0", "--trace")
	c := newConsole(t, "isaac-sim host --duration 2min --tcp "+ready.Robots[0].TCP+" & read; fg; echo status $?; read")
	sim.await(`(?s)HELLO acknowledged.*<- PING.*<- PING`)
	if !c.editsLines() || strings.Contains(c.text(), "q quits") {
		t.Error("it took the terminal from the shell")
	}
	c.press("\n", "q quits")
	transporttest.Await(t, "single keys", func() bool { return !c.editsLines() })
	c.press("w", "CMD_ACTUATOR")
	c.press("\x03", "") // Ctrl-C
	sim.await("<- CMD_STOP")
}

func TestTheReferenceHostLeavesPipedInputAlone(t *testing.T) {
	t.Parallel()
	_, ready := simulator(t, "--body", "isaac", "--tcp", ":0")
	script := fmt.Sprintf("echo wasd q | { isaac-sim host --tcp %s --duration 1s; sed 's/^/unread: /'; }", ready.Robots[0].TCP)
	piped := start(t, exec.Command("sh", "-c", script))
	piped.await("unread: wasd q")
	onTerminal := newConsole(t, script)
	onTerminal.await("unread: wasd q")
	if text := piped.text() + onTerminal.text(); strings.Contains(text, "CMD_") || strings.Contains(text, "q quits") {
		t.Error("it drove the robot, or offered keys")
	}
}
