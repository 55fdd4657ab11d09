//go:build unix

package hostproc

import (
	"errors"
	"syscall"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
)

// Shell returns the words that run one line through the system's shell.
func Shell(line string) []string { return []string{"sh", "-c", line} }

// Quote makes a word safe inside a line for Shell.
func Quote(word string) string { return plaintext.ShellWord(word) }

func (p *Process) signalGroup(signal syscall.Signal) error {
	if p.groupEnded.Load() {
		return syscall.ESRCH
	}
	err := syscall.Kill(-p.cmd.Process.Pid, signal)
	if errors.Is(err, syscall.ESRCH) {
		p.forgetGroup()
	}
	return err
}

// forgetGroup keeps this process and the reaper from signalling an id that may be used again.
func (p *Process) forgetGroup() {
	if !p.groupEnded.Swap(true) {
		p.tellReaper(0)
	}
}

func (p *Process) groupRemains() bool { return p.signalGroup(0) == nil }

// Pause freezes the program, as a debugger would.
func (p *Process) Pause() error { return p.signalGroup(syscall.SIGSTOP) }

// Resume undoes Pause.
func (p *Process) Resume() error { return p.signalGroup(syscall.SIGCONT) }

// Terminate sends SIGTERM to the program and its process group, and does not wait.
func (p *Process) Terminate() error {
	defer func() { _ = p.Resume() }() // a paused program cannot handle the signal
	return p.signalGroup(syscall.SIGTERM)
}

func (p *Process) killAll() {
	_ = p.signalGroup(syscall.SIGKILL) // it fails if none is left
	_ = p.cmd.Process.Kill()
	killMarked(p.mark)
	p.forgetGroup()
}
