package suites

import (
	"bytes"
	"encoding/hex"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/protocol"
)

func TestTheWorkedFrameIsWhatItsPageSays(t *testing.T) {
	page, err := os.ReadFile("../../../docs/writing-a-host.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := regexp.MustCompile(`(?m)^([0-9a-f]{2} )+ `).FindAll(page, -1)
	shown, err := hex.DecodeString(strings.ReplaceAll(string(bytes.Join(rows, nil)), " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	command := &protocol.CmdActuator{Entries: []protocol.Entry{{Index: 0, Value: 600}, {Index: 1, Value: -300}}}
	want, err := protocol.DefaultProfile().Append(nil, 2, command)
	if err != nil || !bytes.Equal(shown, want) {
		t.Errorf("the page has % x, want % x (%v)", shown, want, err)
	}
}
