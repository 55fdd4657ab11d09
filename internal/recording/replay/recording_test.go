package replay

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Each step of the script is a time stamp's top byte, a type, and a payload's length.
func FuzzLoadKeepsEachFrameInOrderOfTime(f *testing.F) {
	f.Add([]byte{0, 1, 55, 0xFF, 3, 4, 0x80, 4, 4, 1, 0x99, 0})
	path := filepath.Join(f.TempDir(), "frames.bin")
	f.Fuzz(func(t *testing.T, script []byte) {
		var file []byte
		var frames [][]byte
		for ; len(script) >= 3; script = script[3:] {
			frame := protocol.AppendFrame(nil, script[1], byte(len(frames)), bytes.Repeat(script[:1], int(script[2])))
			file, frames = protocol.Record{HostTimeMs: uint32(script[0]) << 24, Frame: frame}.Append(file), append(frames, frame)
		}
		if err := os.WriteFile(path, file, 0o600); err != nil {
			t.Fatal(err)
		}
		loaded := transporttest.Must(Load(path, protocol.DefaultProfile()))(t).frames
		if len(loaded) != len(frames) {
			t.Fatalf("%d frames became %d", len(frames), len(loaded))
		}
		for i, c := range loaded {
			if !bytes.Equal(c.frame, frames[i]) || c.at < loaded[max(0, i-1)].at {
				t.Errorf("frame %d is % x, at %v", i, c.frame, c.at)
			}
		}
	})
}
