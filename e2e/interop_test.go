package e2e

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// find returns the first of programs that runs with args. With none, the test
// is skipped, except in CI.
func find(t *testing.T, debianPackage string, programs []string, args ...string) string {
	t.Helper()
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil && (args == nil || exec.Command(path, args...).Run() == nil) {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("CI must install %s", debianPackage)
	}
	t.Skipf("this test needs %s, which is not installed", debianPackage)
	return ""
}

func python(t *testing.T, debianPackage, module string) string {
	t.Helper()
	return find(t, debianPackage, []string{"/usr/bin/python3", "python3"}, "-c", "import "+module)
}

// freeAddress is for a server that starts late, or more than once. Its port is
// below those that the system hands out, so no other socket takes it meanwhile.
func freeAddress(t *testing.T) string {
	t.Helper()
	for range 100 {
		if listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", 20000+rand.IntN(12000))); err == nil {
			defer listener.Close()
			return listener.Addr().String()
		}
	}
	t.Fatal("no port is free")
	return ""
}

// mosquitto is a broker that has its address before it runs.
type mosquitto struct {
	t                     *testing.T
	program, addr, config string
}

func newMosquitto(t *testing.T, settings string) *mosquitto {
	t.Helper()
	m := &mosquitto{t: t, program: find(t, "mosquitto", []string{"mosquitto", "/usr/sbin/mosquitto"})}
	m.addr, m.config = freeAddress(t), filepath.Join(t.TempDir(), "mosquitto.conf")
	host, port, _ := net.SplitHostPort(m.addr)
	// Started by root, it would otherwise become a user who cannot read the test's files.
	settings = fmt.Sprintf("user root\nlistener %s %s\n%s\n", port, host, settings)
	if err := os.WriteFile(m.config, []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	return m
}

func (m *mosquitto) start() *process {
	m.t.Helper()
	p := start(m.t, exec.Command(m.program, "-c", m.config))
	p.await("running")
	return p
}

// driveWithPython runs examples/circle.py, and checks what it saw of the robot.
func driveWithPython(t *testing.T, interpreter, body, where string) *process {
	t.Helper()
	args := []string{"-uB", transporttest.Must(filepath.Abs("../examples/circle.py"))(t), where}
	if body == "rover.yaml" {
		args = append(args, "--right", "2", "--vbat", "3")
	}
	host := start(t, exec.Command(interpreter, args...))
	host.wantExit(0)
	left, right := host.number(`left (\d+)`), host.number(`right (\d+)`)
	sag := host.number(`at rest: (\S+)`) - host.number(`under load: (\S+)`)
	// The exact 500 ms is tested on virtual time; here the host's own delays add to it.
	if left < 500 || right < left*1.3 || host.number(`turning at: (\S+)`) < 1 || sag < 0.005 ||
		host.number(`safety stop after: (\d+)`) < 460 || host.number(`since stopping: (\S+)`) != 0 {
		t.Error("the robot did not behave as driven")
	}
	return host
}

func forEachBody(t *testing.T, test func(t *testing.T, body string)) {
	t.Parallel()
	for _, body := range []string{"isaac.yaml", "rover.yaml"} {
		t.Run(body, func(t *testing.T) {
			t.Parallel()
			test(t, body)
		})
	}
}

func TestPyserialDrivesOverAPty(t *testing.T) {
	forEachBody(t, func(t *testing.T, body string) {
		interpreter := python(t, "python3-serial", "serial")
		sim, ready := simulator(t, "--body", body, "--pty")
		driveWithPython(t, interpreter, body, ready.Robots[0].PTY).await("^HELLO from")
		sim.await(`(?s)host attached.*HELLO acknowledged.*mode idle -> teleop.*safety stop.*host detached`)
	})
}

func TestPyserialDrivesOverTCP(t *testing.T) {
	t.Parallel()
	interpreter := python(t, "python3-serial", "serial")
	_, ready := simulator(t, "--body", "isaac.yaml", "--tcp", ":0")
	driveWithPython(t, interpreter, "isaac.yaml", "socket://"+ready.Robots[0].TCP).await("^HELLO from")
}

func TestPahoDrivesThroughTheBrokerInside(t *testing.T) {
	forEachBody(t, func(t *testing.T, body string) {
		interpreter := python(t, "python3-paho-mqtt", "paho.mqtt.client")
		_, ready := simulator(t, "--body", body, "--broker", ":0")
		driveWithPython(t, interpreter, body, strings.Replace(ready.Broker, "tcp", "mqtt", 1))
	})
}

func TestPahoDrivesThroughAMosquittoThatStartsLateAndRestarts(t *testing.T) {
	forEachBody(t, func(t *testing.T, body string) {
		interpreter := python(t, "python3-paho-mqtt", "paho.mqtt.client")
		broker := newMosquitto(t, "allow_anonymous true")
		sim, _ := simulator(t, "--body", body, "--mqtt", "tcp://"+broker.addr)
		sim.await("cannot connect")
		first := broker.start()
		sim.await("connected to")
		first.signal(os.Kill)
		first.wantExit(-1)
		sim.await("lost the connection")
		broker.start()
		driveWithPython(t, interpreter, body, "mqtt://"+broker.addr)
	})
}

func TestMosquittoCredentialsAreUsedAndNeverShown(t *testing.T) {
	t.Parallel()
	passwords := filepath.Join(t.TempDir(), "passwords")
	if err := exec.Command(find(t, "mosquitto", []string{"mosquitto_passwd"}), "-b", "-c", passwords, "robot", "s3cret").Run(); err != nil {
		t.Fatal(err)
	}
	broker := newMosquitto(t, "password_file "+passwords)
	broker.start()
	wrong, _ := simulator(t, "--body", "isaac", "--mqtt", "tcp://robot:s3cret2@"+broker.addr)
	wrong.await("cannot connect.*(password|authori)")
	right, ready := simulator(t, "--body", "isaac", "--mqtt", "tcp://robot:s3cret@"+broker.addr)
	command := exec.Command("isaac-sim", "host", "--mqtt", broker.addr, "--mqtt-user", "robot")
	command.Env = append(os.Environ(), "ISAAC_SIM_MQTT_PASSWORD=s3cret")
	host := start(t, command)
	host.await("ENC left=0")
	if all := fmt.Sprint(wrong.text(), right.text(), host.text(), ready); strings.Contains(all, "s3cret") {
		t.Errorf("the password is shown in:\n%s", all)
	}
}
