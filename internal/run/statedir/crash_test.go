//go:build unix

package statedir

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

const (
	childFolder = "STATEDIR_TEST_FOLDER"
	childRobots = 12
)

// child is a command that runs this test again, with the folder in childFolder.
func child(t *testing.T, folder string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), childFolder+"="+folder, "GORACE=atexit_sleep_ms=0")
	return cmd
}

func savedNumber(t *testing.T, d *Dir, robot int) int {
	n, _ := strconv.Atoi(string(transporttest.Must(d.Load(strconv.Itoa(robot)))(t).Skill)) // 0 for a new robot
	return n
}

// saveUntilKilled prints "robot number" for each save that is acknowledged.
func saveUntilKilled(t *testing.T, d *Dir) {
	var next func(robot, n int)
	next = func(robot, n int) {
		d.Save(strconv.Itoa(robot), numbered(n), func(err error) {
			if err != nil {
				panic(err)
			}
			fmt.Println(robot, n)
			next(robot, n+1)
		})
	}
	for robot := range childRobots {
		next(robot, savedNumber(t, d, robot)+1)
	}
	_, _ = io.Copy(io.Discard, os.Stdin) // ends if the parent does
}

func TestWhatWasAcknowledgedSurvivesSIGKILL(t *testing.T) {
	if folder := os.Getenv(childFolder); folder != "" {
		saveUntilKilled(t, open(t, folder))
		return
	}
	folder, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	for range 20 {
		cmd := child(t, folder)
		transporttest.Must(cmd.StdinPipe())(t)
		lines := bufio.NewScanner(transporttest.Must(cmd.StdoutPipe())(t))
		succeed(t, cmd.Start())
		var acknowledged [childRobots]int
		untilKill := 1 + random.IntN(60)
		for lines.Scan() {
			var robot, n int
			if _, err := fmt.Sscan(lines.Text(), &robot, &n); err != nil {
				t.Fatalf("the child said %q", lines.Text())
			}
			acknowledged[robot] = n
			untilKill--
			if untilKill == 0 {
				_, err := Open(folder)
				wantError(t, err, "another running isaac-sim")
				succeed(t, cmd.Process.Kill())
			}
		}
		wantError(t, cmd.Wait(), "killed")
		d := open(t, folder)
		for robot, n := range acknowledged {
			if saved := savedNumber(t, d, robot); saved < n {
				t.Fatalf("robot %d had save %d acknowledged, and has %d", robot, n, saved)
			}
		}
		if names := strings.Join(list(t, folder), " "); strings.Contains(names, temporarySuffix) {
			t.Errorf("the folder holds %s", names)
		}
		succeed(t, d.Close())
	}
}

// A limit on file size stands in for a full disk: the write fails halfway.
func TestAFullDiskLeavesTheOldFileWhole(t *testing.T) {
	folder := os.Getenv(childFolder)
	if folder == "" {
		if output, err := child(t, t.TempDir()).CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, output)
		}
		return
	}
	d := open(t, folder)
	succeed(t, saveAndWait(d, "isaac-0", full))
	succeed(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: 1 << 20}))
	err := saveAndWait(d, "isaac-0", boards.Memory{Skill: make([]byte, 2<<20)})
	if err == nil || err.Error() != "cannot save robot-isaac-0.state: file too large" || len(list(t, folder)) != 3 {
		t.Errorf("got error %v, and the folder holds %q", err, list(t, folder))
	}
	wantMemory(t, d, "isaac-0", full)
	succeed(t, saveAndWait(d, "isaac-0", numbered(1)))
}
