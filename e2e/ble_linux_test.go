package e2e

import (
	"encoding/pem"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	paho "github.com/eclipse/paho.mqtt.golang"

	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/transport/bluez"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest/mqtttest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func bleSimulator(t *testing.T, args ...string) (*process, fleet.Ready) {
	t.Helper()
	find(t, "dbus-daemon", []string{"dbus-daemon"})
	sim, ready := simulator(t, append(args, "--body", "isaac", "--ble")...)
	if ready.BLEBus == "" {
		t.Fatal("the ready file has no ble_bus")
	}
	t.Cleanup(func() { _ = os.RemoveAll(busFolder(ready)) }) // the simulator is killed, and cannot
	return sim, ready
}

func busFolder(ready fleet.Ready) string {
	return filepath.Dir(strings.TrimPrefix(ready.BLEBus, "unix:path="))
}

// onBus starts a client of the simulator's private bus.
func onBus(t *testing.T, ready fleet.Ready, words ...string) *process {
	t.Helper()
	command := exec.Command(words[0], words[1:]...)
	command.Env = append(os.Environ(), bluez.BusVariable+"="+ready.BLEBus, "ISAAC_PSK=s3cret")
	return start(t, command)
}

// bleakExample is the command that sends a PROVISION of about 1,000 bytes.
func bleakExample(t *testing.T, robot string) []string {
	t.Helper()
	interpreter := python(t, "python3-bleak and python3-cbor2", "bleak, cbor2")
	authority := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: make([]byte, 640)}), 0o600); err != nil {
		t.Fatal(err)
	}
	script := transporttest.Must(filepath.Abs("../examples/provision_ble.py"))(t)
	return []string{interpreter, "-u", script, robot, "--ssid", "workshop", "--voice-ca", authority}
}

func TestBleakProvisionsAndPairsOneRobotOfTwenty(t *testing.T) {
	t.Parallel()
	robotID := "0x" + strings.Repeat("5a", 32)
	example := append(bleakExample(t, "isaac-13"), "--robot-id", robotID)
	sim, ready := bleSimulator(t, "--count", "20", "--broker", ":0", "--unprovisioned", "--auto-consent", "--trace")
	heard := &process{t: t}
	watcher := mqtttest.Connect(t, ready.Broker)
	watcher.Finish(watcher.Client.Subscribe(protocol.UpTopic("+"), 0, func(_ paho.Client, message paho.Message) {
		fmt.Fprintln(heard, message.Topic())
	}))

	client := onBus(t, ready, example...)
	client.wantExit(0)
	client.await("found isaac-13 at " + ready.Robots[13].BLEAddress)
	if size := client.number(`sent (\d+) bytes in writes of up to 244\nprovisioned`); size < 950 {
		t.Errorf("PROVISION had only %v bytes", size)
	}
	heard.await(protocol.UpTopic(robotID))
	for _, topic := range strings.Fields(heard.text()) {
		if topic != protocol.UpTopic(robotID) && topic != ready.Robots[13].Up {
			t.Fatalf("an unprovisioned robot is on %s", topic)
		}
	}
	sim.await("export DBUS_SYSTEM_BUS_ADDRESS=.?" + ready.BLEBus)
	if strings.Contains(sim.text(), "s3cret") {
		t.Error("the Wi-Fi password is shown")
	}
}

func TestCtlAddPrintsTheBluetoothAddress(t *testing.T) {
	t.Parallel()
	_, ready := bleSimulator(t, "--http", ":0")
	add := startIn(t, "", "isaac-sim", "ctl", "add", "--http", ready.HTTP)
	add.wantExit(0)
	add.await(`^isaac-1 +(\w\w:){5}\w\w\n$`)
}

func TestBluetoothctlListsTheRobots(t *testing.T) {
	t.Parallel()
	program := find(t, "bluez", []string{"bluetoothctl"})
	_, ready := bleSimulator(t, "--count", "20")
	listing := onBus(t, ready, program, "devices")
	for _, robot := range ready.Robots {
		listing.await("Device " + robot.BLEAddress + " " + robot.Name + `\n`)
	}
	onBus(t, ready, program, "connect", ready.Robots[3].BLEAddress).await("Connection successful")
}

func TestAHostUnderTestGetsTheBusAndItsFaults(t *testing.T) {
	t.Parallel()
	find(t, "dbus-daemon", []string{"dbus-daemon"})
	const challenged, lost = `expect: {frame: PAIR_CHALLENGE, within: 25s}`, `expect: {host_output: the connection was lost, within: 25s}`
	for name, script := range map[string]string{
		"small MTU": "faults: [{on: ble, do: small_mtu}]\nsteps: [" + challenged +
			`, expect: {host_output: "writes of up to 20", within: 25s}, press: talk, expect: {host_output: paired as, within: 25s}]`,
		"mid-frame": "faults: [{on: ble, do: disconnect_mid_frame, type: PROVISION_ACK, keep: 4}]\nsteps: [" + lost + "]",
		"range":     "steps: [" + challenged + ", fault: {on: ble, do: out_of_range, timeout: 200ms}, " + lost + "]",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file := filepath.Join(t.TempDir(), "ble.yaml")
			scenario := "body: isaac\ntransport: ble\nstart: boot\n" + script
			if err := os.WriteFile(file, []byte(scenario), 0o600); err != nil {
				t.Fatal(err)
			}
			// The host must outlive the scenario, and never runs without the private bus.
			const host = `test "${DBUS_SYSTEM_BUS_ADDRESS:?}" = "$ISAAC_SIM_BLE_BUS" || exit; "$@"; sleep 60`
			args := append([]string{"test", file, "--max-lag", "1m", "--", "sh", "-c", host, "sh"}, bleakExample(t, "{robot}")...)
			start(t, exec.Command("isaac-sim", args...)).wantExit(0)
		})
	}
}

func TestTheBusGoesWithTheSimulator(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		sim, ready := bleSimulator(t)
		daemonRuns := func() bool {
			commands, _ := filepath.Glob("/proc/[0-9]*/cmdline")
			for _, path := range commands {
				if words, _ := os.ReadFile(path); strings.Contains(string(words), busFolder(ready)) {
					return true
				}
			}
			return false
		}
		if !daemonRuns() {
			t.Fatal("no daemon runs")
		}
		sim.signal(signal)
		transporttest.Await(t, "the daemon to go", func() bool { return !daemonRuns() })
		if signal == os.Interrupt {
			sim.wantExit(0)
			if _, err := os.Stat(busFolder(ready)); err == nil {
				t.Error("the bus's folder is left")
			}
		}
	}
}

func TestAMissingDaemonIsExplained(t *testing.T) {
	t.Parallel()
	command := exec.Command("isaac-sim", "--body", "isaac", "--ble")
	command.Env = append(os.Environ(), "PATH="+t.TempDir())
	sim := start(t, command)
	sim.wantExit(2)
	sim.await("--ble: .*apt install dbus-daemon")
}
