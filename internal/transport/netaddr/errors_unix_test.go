//go:build unix

package netaddr

import (
	"strings"
	"syscall"
	"testing"
)

func TestRunningOutOfFilesNamesTheLimit(t *testing.T) {
	warmUp, err := Listen("0") // the runtime's poller needs files of its own
	if err != nil {
		t.Fatal(err)
	}
	defer warmUp.Close()
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &usual); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 3, Max: usual.Max}); err != nil {
		t.Fatal(err)
	}
	_, listenErr := Listen("0")
	if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &usual); err != nil {
		t.Fatal(err)
	}
	if listenErr == nil || !strings.Contains(listenErr.Error(), "limit of 3 (ulimit -n)") {
		t.Errorf("Listen: %v", listenErr)
	}
}
