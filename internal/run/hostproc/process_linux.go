package hostproc

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
)

// ownGroup gives a program its own process group, and the signal ifOrphaned if
// this process dies.
func ownGroup(ifOrphaned syscall.Signal) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: ifOrphaned}
}

// ownProgram returns a path to this executable that works even after its file
// has been replaced or removed.
func ownProgram() (string, error) { return "/proc/self/exe", nil }

// killMarked kills each process that has mark in its environment, until a
// search finds none: they may be starting others meanwhile.
func killMarked(mark string) {
	const rounds = 50
	for range rounds {
		found := false
		entries, _ := os.ReadDir("/proc")
		for _, entry := range entries {
			pid, err := strconv.Atoi(entry.Name())
			if err != nil {
				continue
			}
			if env, _ := os.ReadFile("/proc/" + entry.Name() + "/environ"); bytes.Contains(env, []byte(mark)) {
				found = syscall.Kill(pid, syscall.SIGKILL) == nil || found
			}
		}
		if !found {
			return
		}
	}
}
