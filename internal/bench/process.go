//go:build linux

package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// buildSimulator builds the product as it ships, in a folder for the caller to remove.
func buildSimulator() (binary string, err error) {
	folder, err := os.MkdirTemp("", "isaac-bench-")
	if err != nil {
		return "", err
	}
	binary = filepath.Join(folder, "isaac-sim")
	build := exec.Command("go", "build", "-o", binary, "github.com/isaac-tools/isaac-sim/cmd/isaac-sim")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return binary, build.Run()
}

// child is a process under measurement.
type child struct {
	*exec.Cmd
	log strings.Builder // its stderr; read it only after stop
}

// startChild returns once the process has printed a line, which it also returns.
func startChild(program string, args ...string) (c *child, firstLine string, err error) {
	c = &child{Cmd: exec.Command(program, args...)}
	c.Stderr, c.SysProcAttr = &c.log, &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	stdout, err := c.StdoutPipe()
	if err == nil {
		err = c.Start()
	}
	if err != nil {
		return nil, "", err
	}
	if firstLine, err = bufio.NewReader(stdout).ReadString('\n'); err != nil {
		c.stop()
		return nil, "", fmt.Errorf("%s did not start: %s", program, &c.log)
	}
	return c, strings.TrimSpace(firstLine), nil
}

func (c *child) stop() {
	if c.ProcessState == nil {
		_ = c.Process.Signal(syscall.SIGTERM)
		_ = c.Wait()
	}
}

// cpu is the process's user and system time so far.
func (c *child) cpu() time.Duration {
	const userTime, systemTime, tick = 11, 12, 10 * time.Millisecond // fields after the name
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", c.Process.Pid))
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	user, _ := strconv.Atoi(fields[userTime])
	system, _ := strconv.Atoi(fields[systemTime])
	return time.Duration(user+system) * tick
}

// peakKB is the most memory that a stopped process held.
func (c *child) peakKB() int64 { return c.ProcessState.SysUsage().(*syscall.Rusage).Maxrss }

func percentile(samples []time.Duration, percent int) time.Duration {
	if len(samples) == 0 {
		return 0
	}
	slices.Sort(samples)
	return samples[(len(samples)-1)*percent/100]
}
