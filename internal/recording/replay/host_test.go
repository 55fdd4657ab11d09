package replay

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

// recordingOf loads a file that holds the messages, 100 ms apart.
func recordingOf(t *testing.T, messages ...protocol.Message) *Recording {
	t.Helper()
	var file []byte
	profile, path := protocol.DefaultProfile(), filepath.Join(t.TempDir(), "frames.bin")
	for i, m := range messages {
		file = protocol.Record{HostTimeMs: uint32(100 * i), Frame: transporttest.Must(profile.Append(nil, byte(i), m))(t)}.Append(file)
	}
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	return transporttest.Must(Load(path, profile))(t)
}

func TestTheHostsSideIsPlayedAndCompared(t *testing.T) {
	recording := recordingOf(t, &protocol.Hello{BodyHash: [32]byte{1}}, &protocol.Ping{TimeMs: 5}, &protocol.Pong{TimeMs: 5}, &protocol.Ping{TimeMs: 6})
	host := transporttest.Must(recording.Host())(t)
	config := sim.Config{Body: transporttest.Must(bodies.Load(nil, "isaac", bodies.Options{}))(t), Seed: 4}
	if warnings := host.Warnings(&config); len(warnings) != 1 || !strings.Contains(warnings[0], "recorded from the body with hash 0x0100") {
		t.Errorf("the warnings are %q", warnings)
	}
	var out strings.Builder
	if err := host.Play(t.Context(), config, &out, false); err != nil {
		t.Fatal(err)
	}
	// The second PING was never answered, so it did not reach the board.
	for _, want := range []string{`played 0\.300 s with seed 4\n`, `\nHELLO +1 +1\n`, `\nPING +2 +1  -1\n`, `\nPONG +1 +1\n`} {
		if !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("want %s in:\n%s", want, &out)
		}
	}
}

func TestASideWithNoFramesIsRefused(t *testing.T) {
	if _, err := recordingOf(t, &protocol.Hello{}).Host(); err == nil || !strings.Contains(err.Error(), "no frame from a host") {
		t.Errorf("the error is %v", err)
	}
	if _, err := recordingOf(t, &protocol.CmdMode{}).Board(BoardOptions{Speed: 1}); err == nil || !strings.Contains(err.Error(), "no frame from a board") {
		t.Errorf("the error is %v", err)
	}
}
