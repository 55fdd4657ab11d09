package run

import (
	"cmp"
	"errors"
	"io"
	"sync"
	"syscall"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/run/hostproc"
	"github.com/isaac-tools/isaac-sim/internal/run/peripherals"
	"github.com/isaac-tools/isaac-sim/internal/supervisor"
)

// VirtualClockError says why a run cannot be made on the virtual clock.
type VirtualClockError struct{ cause error }

func (e VirtualClockError) Error() string {
	return "the virtual clock cannot be used, since " + e.cause.Error() + "; use --clock real"
}

// CheckVirtual returns a VirtualClockError if no host command could run on the
// virtual clock on this machine, with these transports and peripherals.
func CheckVirtual(transports fleet.Transports, attached peripherals.Options) error {
	if err := cmp.Or(transports.CheckVirtual(), attached.CheckVirtual(), checkSupervisor()); err != nil {
		return VirtualClockError{err}
	}
	return nil
}

var checkSupervisor = sync.OnceValue(supervisor.Check)

// explainUnsupported makes a VirtualClockError of a supervisor.UnsupportedError, and leaves any other.
func explainUnsupported(err error) error {
	if _, unsupported := errors.AsType[supervisor.UnsupportedError](err); unsupported {
		return VirtualClockError{err}
	}
	return err
}

// launch implements launcher.
func (s *supervisedStage) launch(words, env []string, output io.Writer, isHost bool) (process, error) {
	program, err := s.tree.Start(supervisor.Command{Words: words, Env: hostproc.Environment(env), Output: output, Metered: isHost})
	if err = explainUnsupported(err); err != nil {
		if _, unsupported := errors.AsType[VirtualClockError](err); unsupported {
			s.err = cmp.Or(s.err, err)
		}
		return nil, err
	}
	s.woken = true
	if isHost {
		s.bursts.host = hostStarting
	}
	return &supervisedProcess{program, s, isHost}, nil
}

// timer implements launcher.
func (s *supervisedStage) timer(length time.Duration) func() bool {
	deadline := s.now + length
	return func() bool { return s.now >= deadline }
}

// supervisedProcess is a process on the virtual clock.
type supervisedProcess struct {
	*supervisor.Program
	stage  *supervisedStage
	isHost bool
}

// Drain has nothing to wait for, since the output is read before the clock moves.
func (*supervisedProcess) Drain() {}

func (p *supervisedProcess) Pause() error  { return p.signal(pauseSignal) }
func (p *supervisedProcess) Resume() error { return p.signal(resumeSignal) }

// signal sends a signal, after the program has seen what the steps so far have sent it.
func (p *supervisedProcess) signal(signal syscall.Signal) error {
	p.stage.settle()
	p.stage.woken = true
	return p.Signal(signal)
}

// Stop gives the program its time to end on the virtual clock, while the robots run on.
func (p *supervisedProcess) Stop() {
	defer p.Kill()
	s := p.stage
	p.noteEnding()
	if p.signal(syscall.SIGTERM) != nil {
		return
	}
	_ = p.Signal(resumeSignal) // a paused program cannot handle the other
	deadline := s.now + hostproc.StopGrace
	for s.settle(); s.err == nil && p.Remains() && s.now < deadline; s.settle() {
		if s.isStopped() {
			s.windDown()
		}
		s.move(deadline)
	}
}

// Kill also lets the robots see that the program's ports have closed, before another can open them.
func (p *supervisedProcess) Kill() {
	p.noteEnding()
	p.Program.Kill()
	p.stage.woken = true
	p.stage.settle()
}

func (p *supervisedProcess) noteEnding() {
	if p.isHost {
		p.stage.takeBurst()
		p.stage.bursts.host = hostAbsent
	}
}
