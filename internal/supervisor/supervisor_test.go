//go:build linux && (amd64 || arm64)

package supervisor

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// cases is the path of testdata/cases.c, once built. ISAAC_SIM_CASES can name one that was built for another processor.
var cases = os.Getenv("ISAAC_SIM_CASES")

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "supervisor-test-")
	if err == nil && cases == "" {
		cases = filepath.Join(folder, "cases")
		err = exec.Command("cc", "-o", cases, "testdata/cases.c").Run()
	}
	if err = errors.Join(err, Check()); err != nil {
		fmt.Println("the tests cannot run:", err)
	}
	status := 0
	if err == nil {
		status = m.Run()
	} else if os.Getenv("CI") != "" {
		status = 1
	}
	_ = os.RemoveAll(folder)
	os.Exit(status)
}

// session is a tree with one program.
type session struct {
	*Tree
	t       *testing.T
	program *Program
	output  strings.Builder
	bursts  Burst // added up
	stirs   bool  // before each Settle
}

func begin(t *testing.T, options Options, words ...string) *session {
	t.Helper()
	tree, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tree.Close)
	s := &session{Tree: tree, t: t}
	if s.program, err = tree.Start(Command{Words: words, Env: os.Environ(), Output: &s.output, Metered: true}); err != nil {
		t.Fatal(err)
	}
	return s
}

// runUntil runs to a time, or until the program's first process has ended.
func (s *session) runUntil(end time.Duration) {
	s.t.Helper()
	for {
		if s.stirs {
			s.stir()
		}
		printed := s.output.Len()
		if err := s.Settle(); err != nil {
			s.t.Fatal(err)
		}
		if s.output.Len() > printed {
			s.Heard()
		}
		burst := s.TakeBurst()
		s.bursts = Burst{s.bursts.CPU + burst.CPU, s.bursts.Blocking + burst.Blocking}
		if exited, _ := s.program.Exited(); exited || s.Now() == end {
			return
		}
		s.Advance(end)
	}
}

// lines joins the lines that have been printed with commas.
func (s *session) lines() string {
	return strings.ReplaceAll(strings.TrimSpace(s.output.String()), "\n", ", ")
}

func (s *session) expect(want string) {
	s.t.Helper()
	if got := s.lines(); got != want {
		s.t.Errorf("it printed\n%s\nand not\n%s", got, want)
	}
}

const week = 7 * 24 * time.Hour

func TestEachWaitEndsAtItsExactTime(t *testing.T) {
	const sleeps = "100 nanosleep 0, 200 relative 0, 300 monotonic 0, 400 wall 0, 400 past 0, 400 invalid EINVAL"
	for name, want := range map[string]string{
		"clocks": "86400000 ticks 8640000, 86400000 time 1767312000, 86400000 day 1767312000, 86400000 direct 1767312000, 86400000 coarse 1767312000, " +
			"86400000 boot 86400000, 86400000 resolution 0",
		"sleeps":        sleeps,
		"polls":         "100 poll 0, 200 ppoll 0, 300 epoll 0, 400 epoll_pwait 0, 500 select 0, 500 set 0, 800 early 1, 800 left 700",
		"other_waits":   "100 semaphore ETIMEDOUT, 200 shared ETIMEDOUT, 300 futex ETIMEDOUT, 300 changed EAGAIN, 400 sigtimedwait EAGAIN, 500 semtimedop EAGAIN",
		"futexes":       "100 wake 1, 100 woken 1, 200 requeue 2, 200 woken 2, 300 wake_op 2, 300 woken 3, 300 woken 4, 400 word 7",
		"timers":        "0 alarm had 5, 1000 signal 14, 1000 pause EINTR, 1100 signal 14, 1300 signal 14, 1300 had 200, 1400 signal 10, 1700 thread 42, 2400 sleep 0",
		"timer_files":   "200 read 1, 550 missed 3, 550 left 50, 1150 poll 1, 1150 unset EAGAIN",
		"read_timeouts": "0 option 30, 30000 recv EAGAIN, 30100 early 1, 30200 vtime 0, 30300 again 0",
		"signals": "500 ignored 0, 1000 epoll 0, 1200 untimed 1, 1300 signal 17, 1300 handled EINTR, 1300 left 400, 1800 next 0, " +
			"1900 signal 17, 1900 poll EINTR, 2000 signal 17, 2100 restarted 1",
		"main_thread_signal": "100 signal 10, 100 wait EINTR",
		"exec_from_thread":   sleeps,
		"main_exits_first":   "100 alone 0",
		"readers":            "1200 read 12, 1300 first 1, 1800 second 0",
		"signal_files":       "100 poll 1, 100 signal 10",
		"long_vectors":       "writev 1048576, sendmsg 1048576",
		"least_bytes":        "vmin 2, vtime 1",
		"long_write":         "wrote 1048576",
		"clock_loop":         "500 clock 0",
		"yield_loop":         "501 yield 0", // it is held once more before the byte is written
		"poll_loop":          "501 poll 0",
		"read_loop":          "501 read 0",
		"ioctl_loop":         "501 ioctl 0",
		"file_loop":          "501 file 0",
		"ask_own_server":     "3600000 silent 0",
	} {
		// The way of waiting must not show. A stir sends parked threads into the kernel.
		for _, way := range []string{"borrowing", "in the kernel", "stirred"} {
			t.Run(name+" "+way, func(t *testing.T) {
				s := begin(t, Options{}, cases, name, filepath.Join(t.TempDir(), "file"))
				s.neverBorrows, s.stirs = way == "in the kernel", way == "stirred"
				s.runUntil(week)
				s.expect(want)
				if exited, err := s.program.Exited(); !exited || err != nil {
					t.Errorf("exited is %v, with %v", exited, err)
				}
			})
		}
	}
}

func TestTheDateCanBeChosen(t *testing.T) {
	s := begin(t, Options{Date: time.Date(2031, time.May, 4, 3, 2, 1, 0, time.UTC)}, "sh", "-c", "sleep 60; date -u +%FT%T")
	s.runUntil(week)
	s.expect("2031-05-04T03:03:01")
}

func TestShellScriptsRun(t *testing.T) {
	s := begin(t, Options{}, "sh", "-c", `cd "$0"; mkfifo fifo; (sleep 100; echo through >fifo) & cat fifo | cat; wait; sleep 20; exit 3`, t.TempDir())
	s.runUntil(week)
	s.expect("through")
	if _, err := s.program.Exited(); s.Now() != 2*time.Minute || fmt.Sprint(err) != "exit status 3" {
		t.Errorf("it ended at %v, with %v", s.Now(), err)
	}
	if paced, peer := s.Paced(); paced > 0 {
		t.Errorf("it was paced for %s", peer)
	}
}

func TestOutputTakesNoTime(t *testing.T) {
	s := begin(t, Options{}, cases, "much_output")
	s.runUntil(week)
	s.expect(strings.Repeat("a line, ", 100_000) + "0 done 0")
}

func TestAKernelTimerThatRunsOutIsNotATimeout(t *testing.T) {
	s := begin(t, Options{}, cases, "read_timeouts")
	s.runUntil(30150 * time.Millisecond)
	for reader := s.threads[0]; reader.kernelState() == 'S'; { // until VTIME has passed on real time
		time.Sleep(time.Millisecond)
	}
	s.runUntil(week)
	s.expect("0 option 30, 30000 recv EAGAIN, 30100 early 1, 30200 vtime 0, 30300 again 0")
}

func TestASeedGivesOneRun(t *testing.T) {
	run := func(seed uint64) []string {
		s := begin(t, Options{Seed: seed}, cases, "everything_random")
		defer s.Close()
		s.runUntil(week)
		return strings.SplitN(s.output.String()+"\n\n\n", "\n", 4)
	}
	first, other := run(1), run(2)
	for range 10 {
		if again := run(1); strings.Join(again, " ") != strings.Join(first, " ") {
			t.Fatalf("it printed %q, and then %q", first, again)
		}
	}
	for i, source := range []string{"getrandom", "/dev/urandom", "AT_RANDOM"} {
		if first[i] == other[i] {
			t.Errorf("%s gives %s for two seeds", source, first[i])
		}
	}
}

func TestSignalsStopAndEndAProgram(t *testing.T) {
	s := begin(t, Options{}, "sh", "-c", `"$0" ticks; exit`, cases)
	for _, step := range []struct {
		at     time.Duration
		signal syscall.Signal
	}{{150, syscall.SIGSTOP}, {160, syscall.SIGCONT}, {250, syscall.SIGSTOP}, {2000, syscall.SIGCONT}, {2150, syscall.SIGTERM}} {
		s.runUntil(step.at * time.Millisecond)
		if err := s.program.Signal(step.signal); err != nil {
			t.Fatal(err)
		}
	}
	s.runUntil(week)
	s.expect("100 tick 0, 200 tick 0, 2000 tick 0, 2100 tick 0")
	if _, err := s.program.Exited(); fmt.Sprint(err) != "signal: terminated" || s.program.Remains() {
		t.Errorf("it ended with %v, and its group remains: %v", err, s.program.Remains())
	}
}

func TestASignalFromOutsideReachesAParkedThread(t *testing.T) {
	s := begin(t, Options{}, "sleep", "1000")
	s.runUntil(time.Second)
	if err := syscall.Kill(s.program.pid, syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	for !s.program.exited {
		s.runUntil(time.Second)
	}
}

func TestKillEndsADaemonToo(t *testing.T) {
	s := begin(t, Options{}, "sh", "-c", `env -i setsid "$0" ticks & sleep 1000`, cases)
	s.runUntil(150 * time.Millisecond)
	s.program.Kill()
	if _, err := s.program.Exited(); len(s.threads) > 0 || fmt.Sprint(err) != "signal: killed" {
		t.Errorf("it ended with %v, and %d threads are left", err, len(s.threads))
	}
	s.expect("100 tick 0")
}

func TestACrashIsAnExit(t *testing.T) {
	s := begin(t, Options{}, "sh", "-c", `ulimit -c 0; exec "$0" crash`, cases)
	s.runUntil(week)
	if _, err := s.program.Exited(); fmt.Sprint(err) != "signal: segmentation fault" {
		t.Errorf("it ended with %v", err)
	}
}

func TestProgramsThatCannotRunAreRefused(t *testing.T) {
	defer func(idle, busy time.Duration) { longestTurn, longestBusyTurn = idle, busy }(longestTurn, longestBusyTurn)
	longestTurn, longestBusyTurn = 200*time.Millisecond, 600*time.Millisecond
	for name, want := range map[string]string{"endless_loop": "as in an endless loop", "slow_clock_loop": "never will", "debugger": "is a debugger"} {
		s := begin(t, Options{}, cases, name)
		if err, refused := errors.AsType[UnsupportedError](s.Settle()); !refused || !strings.Contains(err.Cause, want) {
			t.Errorf("%s gave %q", name, err)
		}
		s.Close()
	}
}

func TestAnEndlessLoopCanBeStopped(t *testing.T) {
	s := begin(t, Options{Stopped: func() bool { return true }}, cases, "endless_loop")
	if err := s.Settle(); !errors.Is(err, ErrStopped) {
		t.Errorf("it gave %v", err)
	}
}

func TestOnlyWorkThatHoldsUpOutputIsBlocking(t *testing.T) {
	const most = 80 * time.Millisecond // of the 100 that it uses
	for name, blocks := range map[string]bool{
		"compute_beside": false, "leave_child": false,
		"compute_between": true, "await_child": true, "await_begun_thread": true, "compute_while_polling": true,
	} {
		s := begin(t, Options{}, cases, name)
		s.runUntil(time.Second)
		if s.bursts.CPU < most || s.bursts.Blocking >= most != blocks {
			t.Errorf("%s: the bursts were %+v", name, s.bursts)
		}
		s.Close()
	}
}

func TestWaitingForTheClockIsNoBurst(t *testing.T) {
	bursts := func(name string) time.Duration {
		s := begin(t, Options{}, cases, name)
		defer s.Close()
		s.runUntil(time.Second)
		return s.bursts.CPU
	}
	s := begin(t, Options{}, cases, "clock_loop")
	if s.runUntil(week); s.Held() != 500*time.Millisecond {
		t.Errorf("a loop of 500 ms was held for %v", s.Held())
	}
	s.Close()
	// The first does more work than the second.
	if waiting, working := bursts("work_until_a_time"), bursts("work_reading_the_clock"); waiting > working/4 {
		t.Errorf("waiting counted for %v, and working for %v", waiting, working)
	}
}

func TestTimeIsPacedWhileAnOutsideServerIsAwaited(t *testing.T) {
	const delay = 100 * time.Millisecond
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			defer conn.Close()
			for range 2 {
				time.Sleep(delay)
				_, _ = conn.Write([]byte("!"))
			}
		}
	}()
	for _, name := range []string{"ask_and_poll", "ask_and_nap", "ask_and_sleep", "ask_through_epoll"} {
		s := begin(t, Options{}, cases, name, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
		s.runUntil(week)
		s.expect("answered 1")
		if paced, peer := s.Paced(); paced == 0 || paced > s.Now()-time.Hour || peer != listener.Addr().String() {
			t.Errorf("%s: %v of %v were paced, for %s", name, paced, s.Now(), peer)
		}
		s.Close()
	}
}

func TestTimeIsPacedWhileAFIFOFromOutsideIsAwaited(t *testing.T) {
	fifo := filepath.Join(t.TempDir(), "fifo")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	s := begin(t, Options{}, cases, "read_fifo", fifo)
	s.runUntil(20 * time.Millisecond)
	if err := os.WriteFile(fifo, []byte("!"), 0o600); err != nil {
		t.Fatal(err)
	}
	s.runUntil(week)
	s.expect("answered 1")
	if paced, peer := s.Paced(); paced != 20*time.Millisecond || peer != fifo {
		t.Errorf("%v were paced, for %s", paced, peer)
	}
}
