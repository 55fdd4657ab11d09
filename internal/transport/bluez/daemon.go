package bluez

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/gofrs/flock"

	"github.com/isaac-tools/isaac-sim/internal/run/hostproc"
)

// BusVariable tells D-Bus clients where the system bus is.
const BusVariable = "DBUS_SYSTEM_BUS_ADDRESS"

const (
	daemonProgram = "dbus-daemon"
	daemonTimeout = 20 * time.Second
	daemonPoll    = 5 * time.Millisecond
	longestSocket = 99 // bytes of path that dbus-daemon accepts

	folderPrefix = "isaac-sim-ble-"
	socketFile   = "bus"
	// lockFile is held from before there is a socket until the simulator ends.
	lockFile = "lock"
)

// daemonConfig starts no services. bleak opens a connection for each device,
// hence the limits.
const daemonConfig = `<busconfig>
  <listen>%s</listen>
  <auth>EXTERNAL</auth>
  <policy context="default">
    <allow send_destination="*"/>
    <allow receive_sender="*"/>
    <allow own="*"/>
  </policy>
  <limit name="max_connections_per_user">10000</limit>
  <limit name="max_completed_connections">10000</limit>
  <limit name="max_incomplete_connections">10000</limit>
  <limit name="max_match_rules_per_connection">50000</limit>
</busconfig>
`

var printedAddress = regexp.MustCompile(`guid=[0-9a-f]+\n`)

// Check fails if this machine cannot run the private bus.
func Check() error {
	if runtime.GOOS != "linux" {
		return errors.New("only on Linux do Bluetooth clients use BlueZ; here, `isaac-sim test` runs scenarios with \"transport: ble\" on virtual time")
	}
	if _, err := exec.LookPath(daemonProgram); err != nil {
		return errors.New("dbus-daemon is not on the PATH; install it with `sudo apt install dbus-daemon` (on other systems the package may be called dbus)")
	}
	return nil
}

// daemon is a private message bus, in a folder that only our user can enter.
type daemon struct {
	address string
	folder  string
	lock    *flock.Flock
	process *hostproc.Process
}

func startDaemon() (*daemon, error) {
	if err := Check(); err != nil {
		return nil, err
	}
	sweepFolders()
	folder, err := os.MkdirTemp("", folderPrefix)
	if err != nil {
		return nil, fmt.Errorf("cannot make a folder for the bus: %w", err)
	}
	d := &daemon{folder: folder, lock: flock.New(filepath.Join(folder, lockFile))}
	if err := d.launch(); err != nil {
		return nil, errors.Join(err, d.stop())
	}
	return d, nil
}

func (d *daemon) launch() error {
	if err := d.lock.Lock(); err != nil {
		return fmt.Errorf("cannot lock the folder of the bus: %w", err)
	}
	socket, err := filepath.Abs(filepath.Join(d.folder, socketFile))
	if err != nil {
		return err
	}
	if len(socket) > longestSocket {
		return fmt.Errorf("%s is too long a path for a socket; set TMPDIR to a shorter one", socket)
	}
	d.address = "unix:path=" + dbus.EscapeBusAddressValue(socket)
	config := filepath.Join(d.folder, "bus.conf")
	if err := os.WriteFile(config, fmt.Appendf(nil, daemonConfig, d.address), 0o600); err != nil {
		return err
	}
	output := &hostproc.Output{}
	words := []string{daemonProgram, "--config-file", config, "--nofork", "--nopidfile", "--nosyslog", "--print-address"}
	if d.process, err = hostproc.Start(words, nil, output); err != nil {
		return err
	}
	for giveUp := time.Now().Add(daemonTimeout); !output.Find(printedAddress); {
		if exited, _ := d.process.Wait(daemonPoll); exited || time.Now().After(giveUp) {
			d.process.Drain()
			return fmt.Errorf("dbus-daemon did not start: %s", strings.Join(output.Tail(3), "; "))
		}
	}
	return nil
}

func (d *daemon) stop() error {
	if d.process != nil {
		d.process.Stop()
	}
	return errors.Join(os.RemoveAll(d.folder), d.lock.Close())
}

// sweepFolders removes what killed simulators have left. Nothing depends on this,
// so errors are ignored.
func sweepFolders() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), folderPrefix) {
			continue
		}
		folder := filepath.Join(os.TempDir(), entry.Name())
		if info, err := os.Lstat(filepath.Join(folder, socketFile)); err != nil || info.Mode().Type() != fs.ModeSocket {
			continue
		}
		lock := flock.New(filepath.Join(folder, lockFile), flock.SetFlag(os.O_RDWR))
		if abandoned, _ := lock.TryLock(); abandoned {
			_ = errors.Join(os.RemoveAll(folder), lock.Close())
		}
	}
}
