//go:build linux && (amd64 || arm64)

package supervisor

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// state is where a thread is, as far as turns go.
type state uint8

const (
	ready     state = iota // at a stop, waiting for a turn
	running                // having its turn
	parked                 // at a stop, in a sleep or a futex wait that the supervisor keeps itself
	held                   // at a stop until its deadline, because it spins
	blocked                // asleep in the kernel, and bound to stop when it wakes
	arriving               // about to stop: it is new, or has been interrupted
	vforking               // waiting until its child has loaded a program
	suspended              // by SIGSTOP or the like
	dying
)

// process is a group of threads.
type process struct {
	pid     int
	program *Program
	// memory is /proc/PID/mem, which stays usable if the process changes its user.
	memory int
	// pidfd is for borrowing descriptors; -1 if the kernel has no such thing.
	pidfd        int
	usesSignalfd bool
	random       *stream
	alarm        *timer
	timers       map[int32]*timer // from timer_create, by id
	// vforkParent is the thread that waits for this process to load a program or end.
	vforkParent *thread
	killed      bool
}

// thread is one traced thread.
type thread struct {
	tree      *Tree
	process   *process
	tid       int
	procFiles [procFileCount]int // descriptors; 0 until they are first read

	state    state
	lastTurn int
	deadline time.Duration // when it is no longer parked, held or blocked; Never for no time

	// These describe its present stop.
	registers registers
	changed   bool        // registers must be written back
	signal    unix.Signal // to deliver
	deferred  bool        // it is at the start of a trapped call, which its next turn handles

	// These describe its present system call, if it stopped at the start of one.
	inCall  bool
	call    call
	wait    wait
	loan    loan
	atExit  func(result int64) // runs when the call returns
	carried carriedDeadline
	partial partialTransfer
	habit   habit

	spin spin
	work work
}

// call is a system call as a program made it.
type call struct {
	number int
	args   [6]uint64
	pc     uint64 // the address after its instruction
}

func (t *Tree) newProcess(pid int, program *Program) *process {
	p := &process{pid: pid, program: program, memory: -1, random: t.random.newStream()}
	p.pidfd, _ = unix.PidfdOpen(pid, 0)
	t.openMemory(p)
	return p
}

func (t *Tree) openMemory(p *process) {
	_ = unix.Close(p.memory) // there may be none yet
	var err error
	if p.memory, err = unix.Open(fmt.Sprintf("/proc/%d/mem", p.pid), unix.O_RDWR|unix.O_CLOEXEC, 0); os.IsPermission(err) {
		t.fail(UnsupportedError{p.name() + " runs as another user, or forbids being traced"})
	} else if errors.Is(err, unix.EMFILE) {
		t.fail(errOutOfFiles)
	}
}

var errOutOfFiles = UnsupportedError{"the programs have more threads than `ulimit -n` allows files"}

// name is the process's own short name, for messages.
func (p *process) name() string {
	name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", p.pid))
	return fmt.Sprintf("%q", bytes.TrimSpace(name))
}

func (t *Tree) addThread(p *process, tid int) *thread {
	th := &thread{tree: t, process: p, tid: tid, state: arriving, deadline: Never, spin: newSpin(), work: newWork(t.Now())}
	t.threads = append(t.threads, th)
	return th
}

func (t *Tree) findThread(tid int) *thread {
	for _, th := range t.threads {
		if th.tid == tid {
			return th
		}
	}
	return nil
}

func (t *Tree) removeThread(th *thread) {
	th.state = dying
	th.leaveFutex()
	th.loan.close()
	th.closeProcFiles()
	t.threads = slices.DeleteFunc(t.threads, func(other *thread) bool { return other == th })
}
