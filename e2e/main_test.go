// Package e2e tests the built isaac-sim binary, as its users run it.
package e2e

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

func TestMain(m *testing.M) {
	// The race detector otherwise sleeps for a second at each exit.
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
	// These tests mostly wait, so many more than one a core can run at once.
	_ = flag.Set("test.parallel", "12")
	testscript.Main(withBinary{m}, map[string]func(){"testhost": testHostMain})
}

func TestScripts(t *testing.T) {
	dependOnSource(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", os.Getenv("GORACE"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": scriptStatus},
	})
}

// crash matches the report of a panic or a data race. The exit status cannot show
// a panic, since it is 2 for bad input too.
var crash = regexp.MustCompile(`(?m)^(panic: |fatal error: |WARNING: DATA RACE)`)

// scriptStatus is "status N COMMAND…": exec, for a command that must exit with N.
func scriptStatus(script *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := script.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		script.Check(err)
	}
	if crash.MatchString(script.ReadFile("stderr")) {
		script.Fatalf("it crashed")
	}
	if strconv.Itoa(status) != args[0] {
		script.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// process is a program running beside a test. Its stdout and stderr are kept together.
type process struct {
	*exec.Cmd
	t      *testing.T
	exited chan struct{}

	mutex  sync.Mutex
	output strings.Builder
}

func (p *process) Write(data []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.output.Write(data)
}

func (p *process) text() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.output.String()
}

// start runs a command in an empty folder, unless it has one, until the test ends.
func start(t *testing.T, cmd *exec.Cmd) *process {
	t.Helper()
	dependOnSource(t)
	p := &process{Cmd: cmd, t: t, exited: make(chan struct{})}
	if cmd.Dir == "" {
		cmd.Dir = t.TempDir()
	}
	cmd.Stdout, cmd.Stderr = p, p
	cmd.Env = append(cmd.Environ(), "XDG_RUNTIME_DIR="+t.TempDir())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // the status is in ProcessState
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-p.exited
		if t.Failed() || crash.MatchString(p.text()) {
			t.Errorf("%s said:\n%s", cmd, p.text())
		}
	})
	return p
}

// await waits for the output to match a pattern, and returns the match's groups.
func (p *process) await(pattern string) (groups []string) {
	p.t.Helper()
	compiled := regexp.MustCompile(pattern)
	transporttest.Await(p.t, pattern, func() bool {
		groups = compiled.FindStringSubmatch(p.text())
		return groups != nil
	})
	return groups[1:]
}

// number is await for a pattern whose one group is a number.
func (p *process) number(pattern string) float64 {
	p.t.Helper()
	return transporttest.Must(strconv.ParseFloat(p.await(pattern)[0], 64))(p.t)
}

func (p *process) signal(signal os.Signal) {
	p.t.Helper()
	if err := p.Process.Signal(signal); err != nil {
		p.t.Fatal(err)
	}
}

func (p *process) wantExit(status int) {
	p.t.Helper()
	transporttest.Await(p.t, "the exit", func() bool {
		select {
		case <-p.exited:
			return true
		default:
			return false
		}
	})
	if got := p.ProcessState.ExitCode(); got != status {
		p.t.Fatalf("exit status %d, want %d", got, status)
	}
}

// simulator starts `isaac-sim run` and waits for its ready file.
func simulator(t *testing.T, args ...string) (*process, fleet.Ready) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("these tests use pseudo-terminals and signals")
	}
	p := start(t, exec.Command("isaac-sim", append(args, "--ready-file", "ready.json")...))
	var data []byte
	transporttest.Await(t, "the ready file", func() bool {
		data, _ = os.ReadFile(filepath.Join(p.Dir, "ready.json"))
		return data != nil
	})
	var ready fleet.Ready
	if err := json.Unmarshal(data, &ready); err != nil {
		t.Fatal(err)
	}
	return p, ready
}
