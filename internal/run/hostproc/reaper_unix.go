//go:build unix

package hostproc

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// The reaper is a second copy of this program, which ends the user's programs if
// its parent dies without doing so, as by SIGKILL or SIGQUIT. The parent writes their
// process groups to a pipe, and the end of that pipe shows that the parent has died.

// reaperVariable makes a process the reaper. It holds the parent's markPrefix.
const reaperVariable = "ISAAC_SIM_REAPER"

// The reaper starts here, and not in main, so that it works in every program
// that starts processes, tests included.
func init() {
	if prefix := os.Getenv(reaperVariable); prefix != "" {
		reap(bufio.NewReader(os.Stdin), prefix)
		os.Exit(0)
	}
}

// markPrefix tells this process's programs from those of other simulators.
var markPrefix = rand.Text()

// newMark returns a value for markVariable.
func newMark(ifOrphaned syscall.Signal) string {
	return fmt.Sprintf("%s-%d-%s", markPrefix, ifOrphaned, rand.Text())
}

// reaperPipe starts the reaper when it is first needed.
var reaperPipe = sync.OnceValues(func() (io.Writer, error) {
	program, err := ownProgram()
	if err != nil {
		return nil, err
	}
	// It has its own name, session and environment, so that it survives when its
	// parent is killed by name, by group, or as the host of another simulator.
	reaper := &exec.Cmd{
		Path: program, Args: []string{"host-reaper"}, Env: []string{reaperVariable + "=" + markPrefix},
		Dir: "/", SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	pipe, err := reaper.StdinPipe()
	if err != nil {
		return nil, err
	}
	return pipe, reaper.Start()
})

// startGuarded starts the program so that it cannot outlive this process. If this
// process dies, the program's group gets ifOrphaned, and SIGKILL after StopGrace.
func (p *Process) startGuarded(ifOrphaned syscall.Signal) error {
	if _, err := reaperPipe(); err != nil {
		return fmt.Errorf("the process that cleans up after it did not start: %w", err)
	}
	p.cmd.SysProcAttr = ownGroup(ifOrphaned)
	if err := p.cmd.Start(); err != nil {
		return startFailure(err)
	}
	p.tellReaper(ifOrphaned)
	return nil
}

// tellReaper sets the signal that the reaper will send to the program's group, or with 0 none.
func (p *Process) tellReaper(signal syscall.Signal) {
	pipe, _ := reaperPipe() // it has started
	fmt.Fprintln(pipe, p.cmd.Process.Pid, int(signal))
}

// reap reads what tellReaper writes, and at its end kills all that is left.
func reap(orders io.Reader, prefix string) {
	groups := map[int]syscall.Signal{}
	for {
		var group, signal int
		if _, err := fmt.Fscanln(orders, &group, &signal); err != nil {
			break
		}
		groups[group] = syscall.Signal(signal)
		if signal == 0 {
			delete(groups, group)
		}
	}
	for group, signal := range groups {
		_ = syscall.Kill(-group, signal) // it fails if none is left
	}
	killMarked(fmt.Sprintf("%s=%s-%d-", markVariable, prefix, syscall.SIGKILL))
	deadline := time.Now().Add(StopGrace)
	for group, signal := range groups {
		for signal != syscall.SIGKILL && syscall.Kill(-group, 0) == nil {
			time.Sleep(stopPoll)
			if time.Now().After(deadline) {
				signal = syscall.SIGKILL
				_ = syscall.Kill(-group, signal)
			}
		}
	}
	killMarked(markVariable + "=" + prefix)
}
