package check

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/protocol"
)

func TestABadFrameIsExplained(t *testing.T) {
	const swapped = "header=a55a00001104, CRC received 0x06F4, expected 0xF406. Likely slip: the CRC's bytes are swapped"
	for content, want := range map[string]string{
		"a55a00001104f406": swapped,
		"\x00\x00\x00\x00\xa5\x5a\x00\x00\x11\x04\xf4\x06": swapped,
		"a55a0001120101abcd": "the length's bytes are swapped",
		"5aa50000110406f4":   "the magic's bytes are swapped",
	} {
		path := filepath.Join(t.TempDir(), "frames")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Frames(io.Discard, path, protocol.DefaultProfile()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", content, err)
		}
	}
}
