// Package hostproc runs a user's programs during a test: it captures their
// output, and leaves none of their processes behind.
package hostproc

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// StopGrace is how long a program has between SIGTERM and SIGKILL.
	StopGrace = 2 * time.Second
	stopPoll  = 10 * time.Millisecond
	// drainWait bounds the wait for the last output, since a descendant may keep the pipe open.
	drainWait = 200 * time.Millisecond
	// markVariable is inherited by all that a program starts, so that even a
	// daemon that left the process group can be found.
	markVariable = "ISAAC_SIM_PROCESS"
)

// Process is a running program and its descendants.
type Process struct {
	cmd     *exec.Cmd
	mark    string // the entry for markVariable in its environment
	exited  chan struct{}
	exitErr error
	drained chan struct{}
	reader  *os.File
	killed  sync.Once
	// groupEnded is set once the process group is seen to be empty. The system may
	// then give its id to an unrelated process.
	groupEnded atomic.Bool
}

// Environment returns this process's environment with env added, as a program
// under test gets it. No variable is in it twice.
func Environment(env []string) []string {
	// Python would otherwise keep its output back, since that goes to a pipe.
	return (&exec.Cmd{Env: append(append(os.Environ(), "PYTHONUNBUFFERED=1"), env...)}).Environ()
}

// Start runs a command with env added to this process's environment. Its stdout
// and stderr both go to output.
func Start(words, env []string, output io.Writer) (*Process, error) {
	return start(words, env, nil, nil, output, syscall.SIGKILL)
}

// StartPiped is Start for an audio helper, which has its own stdin and stdout.
// If this process is killed, the helper gets SIGTERM and not SIGKILL, since it
// may have an audio route to restore.
func StartPiped(words []string, stdin, stdout *os.File, output io.Writer) (*Process, error) {
	return start(words, nil, stdin, stdout, output, syscall.SIGTERM)
}

func start(words, env []string, stdin, stdout *os.File, output io.Writer, ifOrphaned syscall.Signal) (*Process, error) {
	p := &Process{
		cmd: exec.Command(words[0], words[1:]...), mark: markVariable + "=" + newMark(ifOrphaned),
		exited: make(chan struct{}), drained: make(chan struct{}),
	}
	p.cmd.Env = Environment(append([]string{p.mark}, env...))
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	p.reader, p.cmd.Stdout, p.cmd.Stderr = reader, writer, writer
	if stdin != nil {
		p.cmd.Stdin = stdin
	}
	if stdout != nil {
		p.cmd.Stdout = stdout
	}
	if err := p.startGuarded(ifOrphaned); err != nil {
		reader.Close()
		return nil, fmt.Errorf("cannot start %s: %w", words[0], err)
	}
	go func() {
		defer close(p.drained)
		defer reader.Close()
		_, _ = io.Copy(output, reader) // it ends when the pipe is closed
	}()
	go func() {
		defer close(p.exited)
		p.exitErr = p.cmd.Wait()
		p.groupRemains() // this notes a group that has ended with its leader
	}()
	return p, nil
}

// startFailure returns an error of exec.Cmd.Start without the program's name.
func startFailure(err error) error { return cmp.Or(errors.Unwrap(err), err) }

// Exited reports whether the program has ended, and how: nil for status 0.
func (p *Process) Exited() (bool, error) {
	select {
	case <-p.exited:
		return true, p.exitErr
	default:
		return false, nil
	}
}

// Wait waits for at most limit for the program to end, and returns what Exited does.
func (p *Process) Wait(limit time.Duration) (bool, error) {
	select {
	case <-p.exited:
	case <-time.After(limit):
	}
	return p.Exited()
}

// Drain waits, briefly, for the last output of a program that has exited.
func (p *Process) Drain() {
	select {
	case <-p.drained:
	case <-time.After(drainWait):
	}
}

// Stop asks the program and its process group to end, and then kills whatever is left.
func (p *Process) Stop() {
	defer p.Kill()
	if p.Terminate() != nil {
		return
	}
	deadline := time.Now().Add(StopGrace)
	_, _ = p.Wait(StopGrace)
	// A wrapper script ends at once, while the real host is still tidying up.
	for p.groupRemains() && time.Now().Before(deadline) {
		select {
		case <-p.drained: // only zombies can be left, or programs that log elsewhere
			return
		case <-time.After(stopPoll):
		}
	}
}

// Kill ends the program and its descendants at once.
func (p *Process) Kill() {
	p.killed.Do(func() {
		p.killAll()
		<-p.exited
		p.Drain()
		p.reader.Close()
	})
}
