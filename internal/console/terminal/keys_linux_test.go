package terminal

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// roleVariable makes the test binary a program on a terminal, since only a new
// session can be given a controlling terminal.
const roleVariable = "TERMINAL_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "":
		m.Run()
	case "reader":
		readOneKey()
	case "shell":
		runReaderInBackground()
	case "test runner":
		_ = inRole("reader", os.Stdin, os.Stdout).Run() // its output tells the test
	}
}

func inRole(role string, stdin, stdout *os.File) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env, cmd.Stdin, cmd.Stdout = append(os.Environ(), roleVariable+"="+role), stdin, stdout
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

func readOneKey() {
	keys, restore := ReadKeys(os.Stdin)
	if keys == nil {
		fmt.Println("no keys")
		return
	}
	fmt.Println("in background:", InBackground(unix.Stdin))
	key := make([]byte, 1)
	_, err := keys.Read(key)
	restore()
	fmt.Printf("read %s, error %v\n", key, err)
}

// runReaderInBackground starts a job, and brings it to the foreground when a line is typed.
func runReaderInBackground() {
	job := inRole("reader", os.Stdin, os.Stdout)
	job.SysProcAttr.Setpgid = true
	if job.Start() == nil {
		_, _ = fmt.Scanln()
		_ = unix.IoctlSetPointerInt(unix.Stdin, unix.TIOCSPGRP, job.Process.Pid)
		_ = job.Wait()
	}
}

// session is a program whose stdin is its controlling terminal, and whose stdout is a pipe.
type session struct {
	t                *testing.T
	keyboard, output *os.File
}

func startSession(t *testing.T, role string) session {
	keyboard, device, err := pty.Open()
	if err != nil {
		t.Skip("there are no pseudo-terminals:", err)
	}
	output, stdout, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	_ = output.SetDeadline(time.Now().Add(transporttest.Patience))
	cmd := inRole(role, device, stdout)
	cmd.SysProcAttr.Setsid, cmd.SysProcAttr.Setctty = true, true
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		for _, file := range []*os.File{keyboard, device, output, stdout} {
			file.Close()
		}
	})
	return session{t, keyboard, output}
}

func (s session) wantLine(line string) {
	s.t.Helper()
	transporttest.Expect(s.t, s.output, []byte(line+"\n"))
}

func (s session) press(keys string) { transporttest.Must(io.WriteString(s.keyboard, keys))(s.t) }

// These are the modes of a terminal as a shell leaves it, and as ReadKeys sets it.
const lineMode, keyMode = unix.ISIG | unix.ICANON | unix.ECHO, unix.ISIG

func (s session) mode() uint32 {
	return transporttest.Must(unix.IoctlGetTermios(int(s.keyboard.Fd()), unix.TCGETS))(s.t).Lflag & lineMode
}

func (s session) wantMode(want uint32) {
	s.t.Helper()
	if got := s.mode(); got != want {
		s.t.Errorf("the terminal's mode is %#o, want %#o", got, want)
	}
}

func TestAKeyNeedsNoEnterAndTheTerminalIsRestored(t *testing.T) {
	s := startSession(t, "reader")
	s.wantLine("in background: false")
	s.wantMode(keyMode)
	s.press("w")
	s.wantLine("read w, error <nil>")
	s.wantMode(lineMode)
}

func TestABackgroundJobLeavesTheTerminalAloneUntilItsTurn(t *testing.T) {
	s := startSession(t, "shell")
	s.wantLine("in background: true")
	s.wantMode(lineMode)
	s.press("\n")
	transporttest.Await(t, "the job to take the terminal", func() bool { return s.mode() == keyMode })
	s.press("w")
	s.wantLine("read w, error <nil>")
	s.wantMode(lineMode)
}

func TestATestRunnersChildTakesNoKeys(t *testing.T) {
	s := startSession(t, "test runner")
	s.wantLine("no keys")
	s.wantMode(lineMode)
}

func TestAFileGivesNoKeys(t *testing.T) {
	file := transporttest.Must(os.Open(os.DevNull))(t)
	defer file.Close()
	if keys, _ := ReadKeys(file); keys != nil || InBackground(int(file.Fd())) {
		t.Error("a file was taken for a terminal")
	}
}
