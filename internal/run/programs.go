package run

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/run/hostproc"
)

// Commands says what a run's programs are, and what they are told.
type Commands struct {
	// Host is the host program; nil if the run starts none.
	Host []string
	// Teleop is the shell line that the host suite runs to ask the host for teleop.
	Teleop string
	// ProfileFile is "" for the default profile.
	ProfileFile string
	// Date is what programs on the virtual clock take for the date at time 0; zero for the default.
	Date time.Time
}

// process is a started program with its descendants, on either clock. Its methods
// are those of hostproc.Process.
type process interface {
	Exited() (bool, error)
	Drain()
	Pause() error
	Resume() error
	Stop()
	Kill()
}

// launcher starts programs on one of the clocks.
type launcher interface {
	// launch adds env to the environment. The program's stdout and stderr go to output.
	launch(words, env []string, output io.Writer, isHost bool) (process, error)
	// timer returns a function that reports whether a length of time has passed.
	timer(length time.Duration) (expired func() bool)
}

// realLauncher starts programs on the real clock.
type realLauncher struct{}

func (realLauncher) launch(words, env []string, output io.Writer, _ bool) (process, error) {
	started, err := hostproc.Start(words, env, output)
	if err != nil {
		return nil, err
	}
	return started, nil
}

func (realLauncher) timer(length time.Duration) func() bool {
	deadline := time.Now().Add(length)
	return func() bool { return !time.Now().Before(deadline) }
}

// programs is the host under test and the programs of exec steps. It
// implements scenario.Outside.
type programs struct {
	placeholders placeholders
	launcher     launcher
	// blocking makes Exec wait, for a simulation that stands still meanwhile.
	blocking bool
	output   hostproc.Output // the host's
	// echo, if set, gets the host's output too.
	echo *lineLog

	host process // nil before it starts, and after a step has ended it
	// others are the programs of exec steps. They are killed only at the end, since
	// a step may leave a background process running on purpose.
	others []process
	// passwords are those in the commands that have been started.
	passwords []string
}

func (p *programs) start(command scenario.Command, robot int, output io.Writer, isHost bool) (process, error) {
	words, env, err := p.placeholders.fill(command, robot)
	if err != nil {
		return nil, err
	}
	for _, password := range plaintext.Passwords(words...) {
		if !slices.Contains(p.passwords, password) {
			p.passwords = append(p.passwords, password)
		}
	}
	if isHost && p.echo != nil {
		p.echo.hide(p.knownPasswords())
		output = io.MultiWriter(output, p.echo)
	}
	return p.launcher.launch(words, env, output, isHost)
}

// tail returns the last lines of a program's output, fit for a report.
func (p *programs) tail(output *hostproc.Output, count int) []string {
	return output.Tail(count, p.knownPasswords()...)
}

// knownPasswords lists those that a program may print: any that it or the simulator was given.
func (p *programs) knownPasswords() []string {
	return slices.Concat(p.passwords, plaintext.Passwords(os.Args...), inheritedPasswords())
}

// inheritedPasswords returns those in our environment, which programs inherit.
func inheritedPasswords() (passwords []string) {
	for _, variable := range os.Environ() {
		// As the value of a flag, a password may hold spaces.
		passwords = append(passwords, plaintext.Passwords("--"+variable)...)
	}
	return passwords
}

func (p *programs) startHost() (err error) {
	p.output.Skip()
	p.host, err = p.start(scenario.Command{Words: p.placeholders.Host}, 0, &p.output, true)
	return err
}

// checkHost fails if the host has exited without being asked to.
func (p *programs) checkHost() error {
	if p.host == nil {
		return nil
	}
	exited, err := p.host.Exited()
	if !exited {
		return nil
	}
	p.host.Drain()
	return fmt.Errorf("the host ended by itself: %w", cmp.Or(err, errors.New("exit status 0")))
}

// close leaves no process behind. It can be called again.
func (p *programs) close() {
	if p.host != nil {
		p.host.Stop()
	}
	p.host = nil
	p.killOthers()
	if p.echo != nil {
		p.echo.flush()
	}
	p.placeholders.close()
}

func (p *programs) killOthers() {
	for _, process := range p.others {
		process.Kill()
	}
	p.others = nil
}

func finished(err error) scenario.Job { return func() (bool, error) { return true, err } }

// Exec implements scenario.Outside.
func (p *programs) Exec(command scenario.Command, robot int, limit time.Duration) scenario.Job {
	output := new(hostproc.Output)
	process, err := p.start(command, robot, output, false)
	if err != nil {
		return finished(err)
	}
	p.others = append(p.others, process)
	expired := p.launcher.timer(limit)
	if unsupervised, ok := process.(*hostproc.Process); ok && p.blocking {
		_, _ = unsupervised.Wait(limit)
	}
	return func() (bool, error) {
		exited, err := process.Exited()
		if !exited && !expired() {
			return false, nil
		} else if !exited {
			process.Kill()
			err = fmt.Errorf("it was still running after %v", limit)
		}
		if err == nil {
			return true, nil
		}
		process.Drain()
		if lines := p.tail(output, 5); lines != nil {
			err = fmt.Errorf("%w; it printed %q", err, strings.Join(lines, "\n"))
		}
		return true, err
	}
}

// Control implements scenario.Outside.
func (p *programs) Control(action string) scenario.Job {
	host := p.host
	switch {
	case action == "start" && host != nil:
		return finished(errors.New("the host is already running"))
	case host == nil && (action == "start" || action == "restart"):
		return finished(p.startHost())
	case host == nil:
		return finished(errors.New("the host is not running"))
	case action == "pause":
		return finished(host.Pause())
	case action == "resume":
		return finished(host.Resume())
	}
	if err := p.checkHost(); err != nil {
		return finished(err)
	}
	p.host = nil
	if action == "kill" {
		host.Kill()
		return finished(nil)
	}
	host.Stop()
	return finished(p.startHost())
}

// FindOutput implements scenario.Outside.
func (p *programs) FindOutput(pattern *regexp.Regexp) bool { return p.output.Find(pattern) }

// SkipOutput implements scenario.Outside.
func (p *programs) SkipOutput() { p.output.Skip() }
