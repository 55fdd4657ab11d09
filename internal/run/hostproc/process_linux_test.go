package hostproc

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// startScript runs a shell script until the test ends.
func startScript(t *testing.T, script string, env ...string) (*Process, *Output) {
	t.Helper()
	output := new(Output)
	p := transporttest.Must(Start(Shell(script), env, output))(t)
	t.Cleanup(p.Kill)
	return p, output
}

// awaitPID waits for a script to print "pid N".
func awaitPID(t *testing.T, output *Output) (pid string) {
	t.Helper()
	line := regexp.MustCompile(`pid \d+\n`)
	transporttest.Await(t, "a process id", func() bool { return output.Find(line) })
	return strings.TrimPrefix(output.Tail(1)[0], "pid ")
}

// awaitState waits for a process to be in one of the states of /proc/PID/stat.
// One that no longer exists counts as a zombie, Z.
func awaitState(t *testing.T, pid, states string) {
	t.Helper()
	transporttest.Await(t, "process "+pid+" to be in state "+states, func() bool {
		stat, _ := os.ReadFile("/proc/" + pid + "/stat")
		_, fields, _ := strings.Cut(string(stat), ") ")
		return strings.Contains(states, (fields + "Z")[:1])
	})
}

func wantOutput(t *testing.T, output *Output, want ...string) {
	t.Helper()
	if got := output.Tail(len(want)); !slices.Equal(got, want) {
		t.Errorf("the output ends %q, want %q", got, want)
	}
}

func TestOutputAndExitStatusAreKept(t *testing.T) {
	const word = `it's "$HOME" *`
	p, output := startScript(t, "echo $GREETING; echo "+Quote(word)+" >&2; exit 3", "GREETING=hello")
	exited, err := p.Wait(transporttest.Patience)
	if exit, ok := errors.AsType[*exec.ExitError](err); !exited || !ok || exit.ExitCode() != 3 {
		t.Errorf("exited is %v, and the error %v", exited, err)
	}
	transporttest.Await(t, "two lines", func() bool { return len(output.Tail(2)) == 2 })
	wantOutput(t, output, "hello", word)
}

func TestAMissingProgramIsNamedOnce(t *testing.T) {
	path := t.TempDir() + "/absent"
	if _, err := Start([]string{path}, nil, io.Discard); !errors.Is(err, fs.ErrNotExist) || strings.Count(err.Error(), path) != 1 {
		t.Errorf("the error is %v", err)
	}
}

func TestAPausedProgramResumesAndIsStoppedPolitely(t *testing.T) {
	p, output := startScript(t, `trap 'exit 0' TERM; echo pid $$; while :; do sleep 0.05 & wait; done`)
	pid := awaitPID(t, output)
	for _, step := range []struct {
		act    func() error
		states string
	}{{p.Pause, "T"}, {p.Resume, "RS"}, {p.Pause, "T"}} {
		if err := step.act(); err != nil {
			t.Fatal(err)
		}
		awaitState(t, pid, step.states)
	}
	p.Stop()
	if exited, err := p.Exited(); !exited || err != nil {
		t.Errorf("exited is %v, and the error %v; want the exit of its trap", exited, err)
	}
}

func TestStopKillsAProgramThatIgnoresIt(t *testing.T) {
	t.Parallel()
	p, output := startScript(t, `trap '' TERM; echo pid $$; exec sleep 60`)
	awaitPID(t, output)
	began := time.Now()
	p.Stop()
	if exited, err := p.Exited(); !exited || err == nil || time.Since(began) < StopGrace {
		t.Errorf("after %v, exited is %v, and the error %v", time.Since(began), exited, err)
	}
}

// daemonScript starts a process that leaves its parent's session and process group.
const daemonScript = `setsid sh -c 'echo pid $$; exec sleep 60 >/dev/null 2>&1' & wait`

func TestKillEndsItsOwnDaemonsOnly(t *testing.T) {
	p, output := startScript(t, daemonScript)
	_, otherOutput := startScript(t, daemonScript)
	daemon, other := awaitPID(t, output), awaitPID(t, otherOutput)
	awaitSleep(t, daemon)
	p.Kill()
	awaitState(t, daemon, "Z")
	awaitState(t, other, "S")
}

// awaitSleep waits until the process of daemonScript has become `sleep`.
func awaitSleep(t *testing.T, pid string) {
	t.Helper()
	transporttest.Await(t, "the daemon to sleep", func() bool {
		words, _ := os.ReadFile("/proc/" + pid + "/cmdline")
		return strings.HasPrefix(string(words), "sleep")
	})
}

func TestProgramsEndWhenTheirParentIsKilled(t *testing.T) {
	const asParent = "HOSTPROC_TEST_PARENT"
	if os.Getenv(asParent) != "" {
		p, output := startScript(t, daemonScript)
		fmt.Println("pid", awaitPID(t, output))
		_, _ = p.Wait(time.Minute)
		return
	}
	var output Output
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env, parent.Stdout = append(os.Environ(), asParent+"=1"), &output
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	daemon := awaitPID(t, &output)
	awaitSleep(t, daemon)
	if err := parent.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = parent.Wait() // it reports the signal
	awaitState(t, daemon, "Z")
}

func TestAPipedProgramKeepsStdoutApartFromStderr(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(folder+"/in", []byte("audio"), 0o600); err != nil {
		t.Fatal(err)
	}
	stdin, stdout := transporttest.Must(os.Open(folder+"/in"))(t), transporttest.Must(os.Create(folder+"/out"))(t)
	defer stdin.Close()
	defer stdout.Close()
	var output Output
	p := transporttest.Must(StartPiped(Shell("cat; echo note >&2"), stdin, stdout, &output))(t)
	defer p.Kill()
	transporttest.Await(t, "the note", func() bool { return output.Tail(1) != nil })
	wantOutput(t, &output, "note")
	if got, err := os.ReadFile(stdout.Name()); err != nil || string(got) != "audio" {
		t.Errorf("stdout holds %q, error %v", got, err)
	}
}
