package framespec

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"math"
	"testing"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func FuzzParseHex(f *testing.F) {
	for _, text := range []string{"a55a", "A5 5A", "0xA5, 0x5", `"\xa5\x5a"`, "[a5:5a]", "a5 5", "0x"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if want, err := hex.DecodeString(text); err == nil {
			if got, err := ParseHex(text); err != nil || !bytes.Equal(got, want) {
				t.Errorf("plain hex is read as %x, %v", got, err)
			}
		}
		for _, format := range []string{"%x", "% X", "%# x", "%#x"} {
			written := fmt.Sprintf(format, text)
			if got, err := ParseHex(written); err != nil || string(got) != text {
				t.Errorf("%s is read as %x, %v", written, got, err)
			}
		}
		if got, err := ParseHex(text); err != nil && got != nil || len(got) > len(text)/2 {
			t.Errorf("read %x, %v", got, err)
		}
	})
}

func FuzzParseBounds(f *testing.F) {
	for _, text := range []string{"> 100", "<=-1e3", "== 0", "3..5", " -1.5 .. 2 ", "5..3", "< nan", "=> 1"} {
		f.Add(text, 4.0)
	}
	f.Fuzz(func(t *testing.T, text string, value float64) {
		if bounds, ok := parseBounds(text); ok && (!bounds.Holds(bounds.Low) || !bounds.Holds(bounds.High)) {
			t.Errorf("%v lacks its own ends", bounds)
		}
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return
		}
		for format, want := range map[string]bool{"< %v": false, "<= %v": true, "==%v": true, ">= %v": true, ">%v": false, "%v..%[1]v": true} {
			written := fmt.Sprintf(format, value)
			if bounds, ok := parseBounds(written); !ok || bounds.Holds(value) != want {
				t.Errorf("%s is read as %v, %v", written, bounds, ok)
			}
		}
	})
}

// A template is a frame that a decoder takes whole, unless it was cut. Text that
// is a pattern too must be safe to match against it.
func FuzzReadFrame(f *testing.F) {
	for _, text := range []string{
		"PING", "{type: CMD_MODE, mode: teleop, frame_seq: 9, crc: bad}", "{id: unknown, payload: a5 5a, extra: [1], keep: 7}",
		"{type: CMD_ACTUATOR, entries: {left: 600}}", "{type: SENSE, readings: {front: 0.3}}", "{type: CMD_AUDIO_PLAY, pcm: 3}",
		"{type: PROVISION, cbor: {ssid: a, list: [1, null]}}", "{type: CMD_DISPLAY, op: FACE, expression: happy}", "{type: LOG, text: hi}",
	} {
		f.Add(text)
	}
	body, err := bodies.Load(nil, "isaac.yaml", bodies.Options{})
	if err != nil {
		f.Fatal(err)
	}
	scope := Scope{Body: body, Profile: protocol.DefaultProfile()}
	f.Fuzz(func(t *testing.T, text string) {
		var reader yamlfile.Reader
		node := reader.Parse("frame", []byte(text))
		if node == nil {
			return
		}
		node = AsMap(node, "type")
		template := scope.ReadTemplate(node)
		isTemplate := reader.Count() == 0
		pattern := scope.ReadPattern(node)
		if !isTemplate || template.keep > 0 {
			return
		}
		sent := template.Frame(1)
		frame, rest := new(protocol.Decoder).Next(sent)
		if frame == nil || len(rest) > 0 || frame.Intact() == template.badCRC || template.Typed && !scope.Profile.Is(frame, template.Type) {
			t.Fatalf("%x is sent", sent)
		}
		var m protocol.Message
		if frame.Intact() {
			m, _ = scope.Profile.NewParser().Parse(frame)
		}
		// Fields may be rounded or cut on the wire, so only a pattern without them must match.
		if reader.Count() == 0 && !pattern.Matches(frame, m) && len(pattern.fields) == 0 {
			t.Errorf("%x does not match what it was made from", sent)
		}
	})
}
