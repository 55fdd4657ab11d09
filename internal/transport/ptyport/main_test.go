//go:build linux

package ptyport

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"go.bug.st/serial"
	"go.uber.org/goleak"
)

const (
	roleVariable = "PTYPORT_TEST_ROLE"
	pathVariable = "PTYPORT_TEST_PATH"
)

func TestMain(m *testing.M) {
	role := os.Getenv(roleVariable)
	if role == "" {
		goleak.VerifyTestMain(m)
		return
	}
	line, err := play(role, os.Getenv(pathVariable))
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(line)
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// held keeps a child's files from the garbage collector.
var held io.Closer

// play sets up what a child process holds until it is killed.
func play(role, path string) (line string, err error) {
	if role == "host" {
		held, err = serial.Open(path, &serial.Mode{BaudRate: 921600})
		return path, err
	}
	hub, err := NewHub()
	if err != nil {
		return "", err
	}
	held = hub
	port, err := hub.NewPort("robot", path)
	if err != nil {
		return "", err
	}
	return port.Path(), nil
}

// testBinary runs this program again. The path works even for a user who may
// not enter the folder that it was built in.
func testBinary(args ...string) *exec.Cmd {
	cmd := exec.Command("/proc/self/exe", args...)
	cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	return cmd
}

// startChild returns the path that a "host" has opened or a "simulator" has
// made, and a function that sends it SIGKILL.
func startChild(t *testing.T, role, path string) (port string, kill func()) {
	t.Helper()
	cmd := testBinary()
	cmd.Env = append(cmd.Env, roleVariable+"="+role, pathVariable+"="+path)
	cmd.Stderr = os.Stderr
	_, err := cmd.StdinPipe()
	check(t, err)
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	kill = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	t.Cleanup(kill)
	line, err := bufio.NewReader(stdout).ReadString('\n')
	check(t, err)
	return strings.TrimSpace(line), kill
}

// rerunUnprivileged runs the test as nobody if this is root, whom the exclusive
// flag does not stop. It reports whether it did.
func rerunUnprivileged(t *testing.T) bool {
	t.Helper()
	if os.Geteuid() != 0 {
		return false
	}
	const nobody = 65534
	cmd := testBinary("-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Dir = "/"
	cmd.Env = append(cmd.Env, "TMPDIR=/tmp", "GOTMPDIR=", "GOCOVERDIR=")
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	output, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
		t.Fatalf("as user %d: %v\n%s", nobody, err, output)
	}
	return true
}
