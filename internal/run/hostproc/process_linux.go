package hostproc

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
)

// ownGroup has the program sent ifOrphaned, should we be killed.
func ownGroup(ifOrphaned syscall.Signal) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: ifOrphaned}
}

// ownProgram is right even after the file has been replaced or removed.
func ownProgram() (string, error) { return "/proc/self/exe", nil }

// killFamily kills each process that has mark in its environment, until a
// search finds none: they may be starting others meanwhile.
func killFamily(mark string) {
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
