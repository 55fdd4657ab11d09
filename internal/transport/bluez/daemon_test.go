package bluez

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

func TestALostDaemonIsReportedWithOrWithoutAHost(t *testing.T) {
	needDaemon(t)
	a := transporttest.Must(Start())(t)
	t.Cleanup(func() {
		if err := a.Close(); !errors.Is(err, errBusLost) {
			t.Errorf("Close gave %v", err)
		}
	})
	connected, idle := addRobot(t, a, "isaac-0"), addRobot(t, a, "isaac-1")
	dial(t, a).subscribe(connected)
	a.daemon.process.Kill()
	for _, r := range []robot{connected, idle} {
		cause := r.AwaitDown(1)
		a.Settle()
		if _, downs := r.Counts(); downs != 1 || !errors.Is(cause, errBusLost) {
			t.Errorf("%s had %d Down, the first for %v", r.link.device.name, downs, cause)
		}
	}
}

func TestOnlyTheFolderOfAKilledSimulatorIsSwept(t *testing.T) {
	needDaemon(t)
	// t.TempDir is too long a path for a socket.
	base := transporttest.Must(os.MkdirTemp("", "bus"))(t)
	t.Cleanup(func() { _ = os.RemoveAll(base) })
	t.Setenv("TMPDIR", base)
	running, killed := startAdapter(t).daemon, transporttest.Must(startDaemon())(t)
	killed.process.Kill()
	foreign := filepath.Join(base, folderPrefix+"notes")
	if err := errors.Join(killed.lock.Close(), os.Mkdir(foreign, 0o700), os.WriteFile(filepath.Join(foreign, socketFile), nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	startAdapter(t)
	for folder, stays := range map[string]bool{running.folder: true, foreign: true, killed.folder: false} {
		if _, err := os.Stat(folder); (err == nil) != stays {
			t.Errorf("%s should stay: %v; got %v", folder, stays, err)
		}
	}
}
