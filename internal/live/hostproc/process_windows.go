package hostproc

import (
	"errors"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

var errNoSignals = errors.New("a program cannot be paused or asked to end on Windows")

// Shell returns the words that run one line through the system's shell.
func Shell(line string) []string { return []string{"powershell", "-NoProfile", "-Command", line} }

// Quote makes a word safe inside a line for Shell.
func Quote(word string) string { return "'" + strings.ReplaceAll(word, "'", "''") + "'" }

func ownGroup(syscall.Signal) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// Pause is not possible on Windows.
func (*Process) Pause() error { return errNoSignals }

// Resume is not possible on Windows.
func (*Process) Resume() error { return errNoSignals }

func (*Process) askToEnd() error { return errNoSignals }

func (*Process) groupRemains() bool { return false }

func (p *Process) killAll() {
	if exited, _ := p.Exited(); !exited {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.cmd.Process.Pid)).Run()
	}
	_ = p.cmd.Process.Kill()
}
