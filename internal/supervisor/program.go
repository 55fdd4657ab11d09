//go:build linux && (amd64 || arm64)

package supervisor

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// Program is a started command, with all that it has started.
type Program struct {
	tree    *Tree
	pid     int // of its first process, and so its process group
	metered bool
	exited  bool
	exitErr error

	output io.Writer
	pipe   pipe // only the reading end is open, and that is -1 once it has ended
	buffer []byte
}

// Start loads a program. It first runs in the next Settle.
func (t *Tree) Start(command Command) (*Program, error) {
	program := &Program{tree: t, metered: command.Metered, output: cmp.Or[io.Writer](command.Output, io.Discard), buffer: make([]byte, 16<<10)}
	forking.Lock()
	err := program.fork(command)
	forking.Unlock()
	if errors.Is(err, unix.EPERM) || errors.Is(err, unix.ENOSYS) {
		return nil, whyNotTraced()
	} else if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", command.Words[0], cmp.Or(errors.Unwrap(err), err))
	}
	if err := seize(program.pid); err != nil {
		_ = unix.Kill(program.pid, unix.SIGKILL)
		_, _ = unix.Wait4(program.pid, nil, unix.WALL, nil)
		program.closeOutput()
		return nil, whyNotTraced()
	}
	// A thread that is woken must not take the core from the one whose turn it is.
	_ = unix.SchedSetAttr(program.pid, &unix.SchedAttr{Policy: unix.SCHED_BATCH, Nice: ownNice()}, 0)
	t.programs, t.nextDue = append(t.programs, program), t.Now()
	th := t.addThread(t.newProcess(program.pid, program), program.pid)
	th.state = ready
	if instruction := th.prepareImage(); t.err == nil {
		th.trapCounter(instruction)
		t.fail(th.addFirstFilter(instruction))
	}
	return program, t.err
}

func ownNice() int32 {
	priority, _ := unix.Getpriority(unix.PRIO_PROCESS, 0)
	return int32(20 - priority) // the system call counts down from 20
}

// fork starts the program's first process, and waits until it has stopped before its first instruction.
func (p *Program) fork(command Command) error {
	path, err := exec.LookPath(command.Words[0])
	if err != nil {
		return err
	}
	empty, err := os.Open(os.DevNull)
	if err != nil {
		return err
	}
	defer empty.Close()
	ends, err := newPipe()
	if err != nil {
		return err
	}
	defer unix.Close(ends.writer)
	_ = unix.SetNonblock(ends.writer, false) // each end has flags of its own
	p.pipe = pipe{ends.reader, -1}
	defer fixAddresses()()
	p.pid, err = syscall.ForkExec(path, command.Words, &syscall.ProcAttr{
		Env: command.Env, Files: []uintptr{empty.Fd(), uintptr(ends.writer), uintptr(ends.writer)},
		Sys: &syscall.SysProcAttr{Ptrace: true, Setpgid: true, Pdeathsig: syscall.SIGKILL},
	})
	if err != nil {
		p.closeOutput()
		return err
	}
	nextStop(p.pid, 0)
	return nil
}

// fixAddresses turns off address randomisation for what this thread starts, until restore is
// called. Some runtimes seed their random numbers with addresses. Docker refuses this.
func fixAddresses() (restore func()) {
	const query, noRandomisation = 0xffffffff, 0x40000
	personality, _, _ := unix.RawSyscall(unix.SYS_PERSONALITY, query, 0, 0)
	_, _, _ = unix.RawSyscall(unix.SYS_PERSONALITY, personality|noRandomisation, 0, 0)
	return func() { _, _, _ = unix.RawSyscall(unix.SYS_PERSONALITY, personality, 0, 0) }
}

// seize attaches afresh to a process that asked to be traced, since only PTRACE_SEIZE allows
// interrupts. SIGSTOP holds the process meanwhile. It is left at a stop.
func seize(pid int) error {
	ptraceWith(unix.PTRACE_SETSIGMASK, pid, signalSetBytes, new(uint64))
	if err := ptrace(unix.PTRACE_DETACH, pid, uintptr(unix.SIGSTOP)); err != nil {
		return err
	}
	for {
		if _, err := unix.Wait4(pid, nil, unix.WUNTRACED, nil); !errors.Is(err, unix.EINTR) {
			break
		}
	}
	if err := cmp.Or(ptrace(unix.PTRACE_SEIZE, pid, traceOptions), unix.Kill(pid, unix.SIGCONT)); err != nil {
		return err
	}
	for {
		switch _, status := nextStop(pid, 0); {
		case !status.Stopped():
			return unix.ESRCH
		case eventOf(status) == 0 && status.StopSignal() == unix.SIGCONT:
			return nil
		}
		_ = ptrace(unix.PTRACE_CONT, pid, 0)
	}
}

func whyNotTraced() error {
	if statusField("/proc/thread-self/status", "TracerPid") != "0" {
		return UnsupportedError{"a debugger or tracer is attached to this program, and takes those that it starts"}
	}
	return UnsupportedError{"this machine or container forbids ptrace"}
}

// drain passes on the program's output, and reports whether the pipe may have been full.
func (p *Program) drain() bool {
	total := 0
	for p.pipe.reader >= 0 {
		data, ended := p.pipe.read(p.buffer)
		if ended {
			p.closeOutput()
		} else if len(data) > 0 {
			_, _ = p.output.Write(data) // a program must not wait for its reader
		}
		if total += len(data); len(data) < len(p.buffer) {
			break
		}
	}
	const leastCapacity = 2048 // half of a pipe's one page
	return total >= leastCapacity
}

func (p *Program) closeOutput() {
	p.pipe.close()
	p.pipe.reader = -1
}

// Exited reports whether the program's first process has ended, and how: nil for status 0.
func (p *Program) Exited() (bool, error) { return p.exited, p.exitErr }

// Remains reports whether any process of the program's process group is left.
func (p *Program) Remains() bool {
	return slices.ContainsFunc(p.tree.threads, func(th *thread) bool {
		if th.process.program != p {
			return false
		}
		group, _ := unix.Getpgid(th.process.pid)
		return group == p.pid
	})
}

// Signal sends a signal to the program's process group.
func (p *Program) Signal(signal syscall.Signal) error {
	if !p.Remains() { // the id may be another's by now
		return unix.ESRCH
	}
	p.tree.stir()
	p.tree.nextDue = p.tree.Now()
	return unix.Kill(-p.pid, signal)
}

// Kill ends the program and all that it has started, and waits until they have ended.
func (p *Program) Kill() {
	p.tree.kill(func(other *process) bool { return other.program == p })
	p.drain()
}
