//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAFleetSurvivesAReconnectStorm(t *testing.T) {
	t.Parallel()
	const storm = `
body: isaac.yaml
count: 20
transport: mqtt
steps:
  - exec: "` + askForTeleop + `"
    robots: 1
  - expect: {that: mode == teleop, within: 20s, robots: 1}
  - fault: {on: mqtt, do: disconnect, for: 1s}
  - wait: 1s
  - expect: {that: mqtt.acknowledged, within: 20s, at_least: 99%}
  - host: restart
  - expect: {host_output: "20 robots online", within: 20s}
thresholds:
  - reconnects >= 20
  - hello_ack_ms.max < 1900 # no robot had to repeat its HELLO
`
	t.Run("our broker", func(t *testing.T) {
		t.Parallel()
		startScenario(t, storm, "--", "testhost", "--fussy", "--mqtt", "{mqtt}").runs(0)
	})
	t.Run("its own broker", func(t *testing.T) {
		t.Parallel()
		addr := freeAddress(t)
		if run := startScenario(t, storm, "--mqtt", "tcp://"+addr, "--", "testhost", "--serve", addr).runs(0)[0]; run.Counters["reconnects"] < 40 {
			t.Errorf("the restart did not take the broker away: %v", run.Counters)
		}
	})
}

func TestDisconnectRemovesThePortAndBringsItBack(t *testing.T) {
	t.Parallel()
	startScenario(t, `
body: isaac.yaml
steps:
  - exec: test -c {pty}
  - fault: {on: usb, do: disconnect}
  - exec: while test -e {pty}; do sleep 0.02; done
  - expect: {host_output: "/lost .*reconnecting/", within: 20s}
  - clear: disconnect
  - expect: {that: acknowledged, within: 20s}
  - exec: test -L {pty} && test -c {pty}
`, "--", "isaac-sim", "host", "--port", "{pty}").runs(0)
}

func TestDisconnectClosesTheConnectionToAMosquittoThatTheHostStarts(t *testing.T) {
	t.Parallel()
	broker := newMosquitto(t, "allow_anonymous true")
	startScenario(t, `
body: isaac.yaml
steps:
  - fault: {on: mqtt, do: disconnect}
  - expect: {host_output: "/Client isaac[A-Z2-7]{10}0 .*(closed|disconnected)/", within: 20s}
  - clear: disconnect
  - expect: {host_output: "/New client connected .* as isaac[A-Z2-7]{10}0 /", within: 20s}
  - expect: {that: acknowledged, within: 20s}
  - host: restart
  - expect: {that: reconnects == 2 and acknowledged, within: 20s}
`, "--mqtt", "tcp://"+broker.addr, "--", "sh", "-c", `"$0" -c "$1" & isaac-sim host --mqtt {mqtt}`, broker.program, broker.config).runs(0)
}

func TestHalfOpenRebootAndBrownoutOnEveryTransport(t *testing.T) {
	t.Parallel()
	const scenario = `
body: isaac.yaml
steps:
  - fault: {on: host, do: half_open}
  - wait: 50ms
  - expect: {no_frame: {dir: to_board}, for: 600ms}
  - expect: {that: connected and reconnects == 0}
  - clear: half_open
  - expect: {that: reconnects == 1 and acknowledged, within: 20s}
  - fault: {on: primary, do: reboot}
  - expect: {host_output: "/<- HELLO .*\n.*-> HELLO_ACK/", within: 20s}
  - expect: {that: boots == 2 and acknowledged and reconnects == 1 + DIALS, within: 20s}
  - fault: {on: primary, do: brownout}
  - expect: {that: not connected}
  - expect: {host_output: reset by a brownout, within: 20s}
  - expect: {that: boots == 3 and acknowledged and reconnects == 2 + DIALS}
`
	broker := newMosquitto(t, "allow_anonymous true")
	broker.start()
	const host = "-- isaac-sim host"
	// A serial port outlasts a reboot, and an MQTT session does not.
	for command, dials := range map[string]string{
		host + onPTY: "0", host + onTCP: "0", host + onMQTT: "1", "--mqtt " + broker.addr + " " + host + onMQTT: "1",
	} {
		p := startScenario(t, strings.ReplaceAll(scenario, "DIALS", dials), strings.Fields(command)...)
		defer p.runs(0)
	}
}

func TestRunPlaysAScenarioForWhoeverConnectsAndRunsOn(t *testing.T) {
	t.Parallel()
	for verdict, status := range map[string]int{"ok": 0, "FAIL": 1} {
		wanted := map[string]string{"ok": "teleop", "FAIL": "skill"}[verdict]
		scenario := "{body: isaac, steps: [fault: {on: primary, do: reboot}, expect: {that: acknowledged and mode != idle, within: 20s}, expect: mode == " + wanted + "]}"
		sim, ready := simulator(t, "--scenario", filepath.Join(folderWith(t, "it.yaml", scenario), "it.yaml"), "--tcp", ":0", "--max-lag", "1 min")
		first := start(t, exec.Command("isaac-sim", "host", "--tcp", ready.Robots[0].TCP, "--drive", "left=100"))
		sim.await(verdict + ` +\S+it.yaml`)
		first.signal(os.Kill)
		start(t, exec.Command("isaac-sim", "host", "--tcp", ready.Robots[0].TCP)).await("ENC left=")
		sim.signal(syscall.SIGINT)
		sim.wantExit(status)
	}
}

func TestRunRecordsBothDirections(t *testing.T) {
	t.Parallel()
	for count, file := range map[string]string{"1": "frames.bin", "2": "frames.bin/isaac-0/frames.bin"} {
		sim, ready := simulator(t, "--body", "isaac", "--count", count, "--tcp", ":0", "--record", "out/frames.bin")
		start(t, exec.Command("isaac-sim", "host", "--tcp", ready.Robots[0].TCP, "--trace")).await(`(?s)HELLO_ACK.*PING.*PONG`)
		sim.signal(syscall.SIGTERM)
		sim.wantExit(0)
		counts := framesIn(t, recordingsIn(t, filepath.Join(sim.Dir, "out"))[file])
		if counts[idHello] == 0 || counts[idHelloAck] == 0 || counts[idPing] == 0 || counts[idPong] == 0 {
			t.Errorf("%s has the frames %v", file, counts)
		}
	}
	refused := startIn(t, folderWith(t, "notes.txt", "keep these notes"), "isaac-sim", "--body", "isaac", "--tcp", ":0", "--record", "notes.txt")
	refused.wantExit(2)
	if string(refused.file("notes.txt")) != "keep these notes" {
		t.Error("a file that is no recording was replaced")
	}
}
