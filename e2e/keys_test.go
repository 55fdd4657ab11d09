//go:build linux

package e2e

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// console is a shell with job control, on a terminal of its own.
type console struct {
	*process
	terminal *os.File
}

// runRobot ends by itself, should a failing test leave it behind.
const runRobot = "isaac-sim --body isaac --tcp :0 --duration 2min"

func newConsole(t *testing.T, script string) *console {
	t.Helper()
	shell := exec.Command("bash", "-m", "-c", script)
	shell.Dir = t.TempDir()
	c := &console{&process{Cmd: shell, t: t}, transporttest.Must(pty.Start(shell))(t)}
	go func() { _, _ = io.Copy(c.process, c.terminal) }()
	t.Cleanup(func() {
		_, _ = c.terminal.Close(), shell.Process.Kill()
		_ = shell.Wait()
		if t.Failed() {
			t.Log(c.text())
		}
	})
	return c
}

// press types keys, and waits for the terminal to show a pattern.
func (c *console) press(keys, pattern string) {
	c.t.Helper()
	transporttest.Must(io.WriteString(c.terminal, keys))(c.t)
	c.await(pattern)
}

func (c *console) editsLines() bool {
	const editing = unix.ICANON | unix.ECHO
	return transporttest.Must(unix.IoctlGetTermios(int(c.terminal.Fd()), unix.TCGETS))(c.t).Lflag&editing == editing
}

func TestKeysActOnTheRobotAndTheTerminalIsPutBack(t *testing.T) {
	t.Parallel()
	// Without job control, the shell leaves the terminal's settings to its child.
	c := newConsole(t, "set +m; "+runRobot+"; echo status $?; read")
	address := c.await(`(?s)tcp +(\S+).*Keys: `)[0]
	host := startIn(t, "", "isaac-sim", "host", "pair", "--tcp", address)
	c.await("press talk within")
	c.press("t", "pairing: SIGNED")
	host.wantExit(0)
	c.await("host detached")
	transporttest.Dial(t, address)
	c.await("(?s)host detached.*host attached")
	for _, step := range [][2]string{
		{"a", "event button_a"}, {"b", "event button_b"}, {"t", "event talk_end"},
		{"T", "(?s)talk held.*event talk_start"}, {"T", "(?s)talk released.*event talk_end"},
		{"c", "event charging"}, {"r", "booted"}, {"u", "tcp: link closed"}, {"u", "fault ended"},
	} {
		c.press(step[0], step[1])
	}
	c.press("q", "status 0")
	if !c.editsLines() {
		t.Error("the terminal was not put back")
	}
}

func TestKeysWorkOnceAJobIsInTheForeground(t *testing.T) {
	t.Parallel()
	const ctrlZ = "\x1a"
	c := newConsole(t, runRobot+" & read; fg; stty sane; bg; echo resumed; read; fg; echo status $?; read")
	address := c.await(`(?s)tcp +(\S+).*Keys: `)[0]
	for _, key := range strings.Fields("a b") {
		// The robot answers from the background, and the shell has the terminal.
		hostDoes(t, "", 0, "calibrate --tcp "+address)
		if !c.editsLines() {
			t.Error("a background job changed the terminal")
		}
		c.press("\n", "")
		transporttest.Await(t, "single keys", func() bool { return !c.editsLines() })
		c.press(key, "event button_"+key)
		if key == "a" {
			c.press(ctrlZ, "resumed")
		}
	}
	c.press("q", "status 0")
}

func TestABackgroundJobDrawsNoStatusLineOverThePrompt(t *testing.T) {
	t.Parallel()
	const run = "isaac-sim --body isaac --tcp :0 --http :0 --duration 2min"
	c := newConsole(t, run+" & read; echo forward; fg; echo status $?; read")
	url := c.await(`dashboard +(\S+)`)[0]
	// The line is due each second.
	startIn(t, "", "isaac-sim", "ctl", "--http", url, "step", "1.5s").wantExit(0)
	if strings.Contains(c.text(), "frames/s") {
		t.Error("it drew from the background")
	}
	c.press("\n", `(?s)forward.* 0 of 0 frames/s`)
	c.press("q", "status 0")
}

func TestAnotherProgramsChildLeavesTheTerminalAlone(t *testing.T) {
	t.Parallel()
	c := newConsole(t, "set +m; "+runRobot+" | cat")
	hostDoes(t, "", 0, "calibrate --tcp "+c.await(`tcp +(\S+)\s`)[0])
	if !c.editsLines() {
		t.Error("it took the keys")
	}
}
