//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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
	if err := build.Run(); err != nil {
		return "", errors.Join(err, os.RemoveAll(folder))
	}
	return binary, nil
}

// child is a process under measurement.
type child struct {
	*exec.Cmd
	stdout *bufio.Reader
	// Read these only after stop.
	log         strings.Builder // its stderr
	finalOutput string          // the rest of its stdout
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
	c.stdout = bufio.NewReader(stdout)
	if firstLine, err = c.stdout.ReadString('\n'); err != nil {
		c.stop()
		return nil, "", fmt.Errorf("%s did not start: %s", program, &c.log)
	}
	return c, strings.TrimSpace(firstLine), nil
}

func (c *child) stop() {
	if c.ProcessState == nil {
		_ = c.Process.Signal(syscall.SIGTERM)
		rest, _ := io.ReadAll(c.stdout)
		c.finalOutput = string(rest)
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

var peakMemory = regexp.MustCompile(`VmHWM:\s*(\d+)`)

// peakKB is the most memory that the process has held so far.
func (c *child) peakKB() (kilobytes int64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.Process.Pid))
	if match := peakMemory.FindSubmatch(status); match != nil {
		kilobytes, _ = strconv.ParseInt(string(match[1]), 10, 64)
	}
	return kilobytes
}
