//go:build unix

package e2e

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.bug.st/serial"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest/mqtttest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func defaultFrame(t *testing.T, seq byte, m protocol.Message) []byte {
	return transporttest.Must(protocol.DefaultProfile().Append(nil, seq, m))(t)
}

// recordedSession writes a recording in which the board sends HELLO, and after
// a gap a LOG, among frames that are not to be played.
func recordedSession(t *testing.T, gapMs uint32) (path string, hello, log []byte) {
	const start = 3_600_000
	hello, log = defaultFrame(t, 0, &protocol.Hello{BodyHash: [32]byte{0xAB}}), defaultFrame(t, 9, &protocol.Log{Text: "bye"})
	var data []byte
	for _, frame := range [][]byte{hello, defaultFrame(t, 0, &protocol.HelloAck{}), defaultFrame(t, 1, &protocol.Pong{})} {
		data = protocol.Record{HostTimeMs: start, Frame: frame}.Append(data)
	}
	path = filepath.Join(t.TempDir(), "frames.bin")
	if err := os.WriteFile(path, protocol.Record{HostTimeMs: start + gapMs, Frame: log}.Append(data), 0o600); err != nil {
		t.Fatal(err)
	}
	return path, hello, log
}

func TestAReplayedBoardKeepsItsBytesAndTiming(t *testing.T) {
	t.Parallel()
	path, hello, log := recordedSession(t, 100_000)
	replay, ready := simulator(t, "replay", path, "--tcp", ":0", "--speed", "500")
	dialled := time.Now()
	got := transporttest.Must(io.ReadAll(transporttest.Dial(t, ready.Robots[0].TCP)))(t)
	// Load only lengthens it.
	if took := time.Since(dialled); took < 200*time.Millisecond || !slices.Equal(got, slices.Concat(hello, log)) {
		t.Errorf("got %x in %v", got, took)
	}
	replay.wantExit(0)
}

func TestAReplayedBoardAnswersPingsAndStartsAgainForEachHost(t *testing.T) {
	t.Parallel()
	path, hello, _ := recordedSession(t, 3_600_000)
	replay, ready := simulator(t, "replay", path, "--tcp", ":0")
	for seq := range byte(2) {
		conn := transporttest.Dial(t, ready.Robots[0].TCP)
		transporttest.Must(conn.Write(defaultFrame(t, 0, &protocol.Ping{TimeMs: 77})))(t)
		transporttest.Expect(t, conn, slices.Concat(hello, defaultFrame(t, seq, &protocol.Pong{TimeMs: 77})))
		conn.Close()
		replay.await(`the next host starts from the beginning`)
	}
	replay.signal(syscall.SIGINT)
	replay.wantExit(0)
}

func TestAReplayedBoardLoopsOnASerialPortAndLeavesNothing(t *testing.T) {
	t.Parallel()
	path, hello, log := recordedSession(t, 10)
	replay, ready := simulator(t, "replay", path, "--pty-link", "port", "--loop")
	port := transporttest.Must(serial.Open(ready.Robots[0].PTY, &serial.Mode{BaudRate: protocol.Baud}))(t)
	defer port.Close()
	transporttest.Expect(t, port, slices.Concat(hello, log, hello, log))
	replay.signal(syscall.SIGTERM)
	replay.wantExit(0)
	if left := transporttest.Must(os.ReadDir(replay.Dir))(t); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}

func TestAReplayedBoardWaitsForAHostOnMQTT(t *testing.T) {
	t.Parallel()
	path, hello, log := recordedSession(t, 10)
	replay, ready := simulator(t, "replay", path, "--broker", ":0")
	robot := "0xab" + strings.Repeat("0", 62)
	host := mqtttest.Connect(t, ready.Broker)
	host.Subscribe(protocol.UpTopic("+"))
	host.Expect(protocol.UpTopic(robot), hello)
	host.Publish(protocol.DownTopic(robot), defaultFrame(t, 0, &protocol.HelloAck{}))
	host.Expect(protocol.UpTopic(robot), log)
	replay.wantExit(0)
}
