//go:build linux

package main

import (
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/isaac-tools/isaac-sim/internal/dev/bench/hosts"
)

// benchVirtual runs each real host on the virtual clock, and prints its speed and where the CPU time went.
func benchVirtual(args []string) error {
	flags := flag.NewFlagSet("virtual", flag.ExitOnError)
	simulated := flags.Duration("for", 2*time.Minute, "how long each host drives, in virtual time")
	only := flags.String("only", "", "measure only the hosts whose names hold this text")
	rounds := flags.Int("rounds", 3, "runs of each host, of which the fastest is shown")
	_ = flags.Parse(args) // it exits on an error
	if *rounds < 1 || *simulated < time.Second {
		return errors.New("it takes at least one round of one second")
	}
	binary, err := buildSimulator()
	if err != nil {
		return err
	}
	folder := filepath.Dir(binary)
	defer os.RemoveAll(folder)
	scenario := fmt.Sprintf("{body: isaac.yaml, duration: %dms, steps: [expect: {that: left.command > 0, within: 1s}]}", simulated.Milliseconds())
	// A host's orphans become this process's children, so that their CPU time is counted.
	if err := errors.Join(
		os.WriteFile(filepath.Join(folder, "drive.yaml"), []byte(scenario), 0o644),
		unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0),
	); err != nil {
		return err
	}

	fmt.Printf("one robot driving for %v, with the start of the simulator and the host; best of %d\n", *simulated, *rounds)
	fmt.Printf("%-26s %15s %16s %11s %6s\n", "host", "times real time", "simulator CPU ms", "host CPU ms", "ratio")
	var failures error
	for _, host := range hosts.All {
		if !strings.Contains(host.String(), *only) {
			continue
		}
		best, err := fastestRun(binary, host, *rounds)
		if _, missing := errors.AsType[hosts.MissingError](err); missing {
			fmt.Printf("%-26s skipped: %v\n", host, err)
		} else if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", host, err))
		} else {
			fmt.Printf("%-26s %15.0f %16d %11d %6.1f\n", host, simulated.Seconds()/best.wall.Seconds(),
				best.simulator.Milliseconds(), best.host.Milliseconds(), best.simulator.Seconds()/best.host.Seconds())
		}
	}
	return failures
}

// cost is a run's wall time, and the CPU time of each side.
type cost struct{ wall, simulator, host time.Duration }

func fastestRun(binary string, host hosts.Host, rounds int) (best cost, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return best, err
	}
	listener.Close() // its address is for a host's own broker
	arguments, err := host.Arguments(filepath.Dir(binary), listener.Addr().String())
	for round := 0; err == nil && round < rounds; round++ {
		command := exec.Command(binary, append([]string{"test", "drive.yaml", "--clock", "virtual"}, arguments...)...)
		command.Dir = filepath.Dir(binary)
		var latest cost
		if latest, err = costOf(command); round == 0 || latest.wall < best.wall {
			best = latest
		}
	}
	return best, err
}

// costOf runs the simulator. All the CPU time of its descendants counts as the host's.
func costOf(command *exec.Cmd) (c cost, err error) {
	var output strings.Builder
	command.Stdout, command.Stderr = &output, &output
	cpuBefore, began := descendantsCPU(), time.Now()
	if err := command.Start(); err != nil {
		return c, err
	}
	// A process's own share can be read only until it is reaped.
	for errors.Is(unix.Waitid(unix.P_PID, command.Process.Pid, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil), unix.EINTR) {
		continue
	}
	c.wall, c.simulator = time.Since(began), (&child{Cmd: command}).cpu()
	if err := command.Wait(); err != nil {
		return c, fmt.Errorf("%w\n%s", err, &output)
	}
	c.host = descendantsCPU() - cpuBefore - c.simulator
	return c, nil
}

// descendantsCPU reaps every child that has ended, and returns the CPU time of all that have been reaped.
func descendantsCPU() time.Duration {
	for pid := 1; pid > 0; {
		pid, _ = unix.Wait4(-1, nil, unix.WNOHANG, nil)
	}
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_CHILDREN, &usage) // it fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
