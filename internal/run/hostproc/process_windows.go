package hostproc

import (
	"crypto/rand"
	"errors"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

var errNoSignals = errors.New("a program cannot be paused or asked to end on Windows")

// Shell returns the words that run one line through the system's shell.
func Shell(line string) []string { return []string{"powershell", "-NoProfile", "-Command", line} }

// Quote makes a word safe inside a line for Shell.
func Quote(word string) string { return "'" + strings.ReplaceAll(word, "'", "''") + "'" }

func newMark(syscall.Signal) string { return rand.Text() }

// job holds the programs and their descendants. Windows kills them when its
// handle is closed, which happens however this process ends.
var job = sync.OnceValues(func() (windows.Handle, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(handle, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return handle, err
})

// startGuarded starts the program so that it cannot outlive this process. An audio
// helper is left to see its parent end, since it may have a route to restore.
func (p *Process) startGuarded(ifOrphaned syscall.Signal) error {
	handle, err := job()
	if err != nil {
		return err
	}
	p.cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	if err := p.cmd.Start(); err != nil || ifOrphaned != syscall.SIGKILL {
		return startFailure(err)
	}
	// This fails for a program that has already exited.
	_ = p.cmd.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(handle, windows.Handle(process)) })
	return nil
}

// Pause is not possible on Windows.
func (*Process) Pause() error { return errNoSignals }

// Resume is not possible on Windows.
func (*Process) Resume() error { return errNoSignals }

// Terminate is not possible on Windows.
func (*Process) Terminate() error { return errNoSignals }

func (*Process) groupRemains() bool { return false }

func (p *Process) killAll() {
	if exited, _ := p.Exited(); !exited {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.cmd.Process.Pid)).Run()
	}
	_ = p.cmd.Process.Kill()
}
