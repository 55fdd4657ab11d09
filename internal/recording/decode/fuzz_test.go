package decode_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode"

	"github.com/isaac-tools/isaac-sim/internal/recording/decode"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

func hasControls(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && unicode.IsControl(r) })
}

func FuzzAnyFrameGivesValidAndHarmlessOutput(f *testing.F) {
	for _, sample := range samples {
		f.Add(protocol.Frame(sample.frame).ID(), protocol.Frame(sample.frame).Payload())
	}
	f.Fuzz(func(t *testing.T, id byte, payload []byte) {
		data := recording(protocol.AppendFrame(nil, id, 0, payload[:min(len(payload), protocol.MaxPayload)]))
		wide := printedWith(t, data, decode.Options{Wide: true})
		for _, row := range transporttest.Must(csv.NewReader(strings.NewReader(wide)).ReadAll())(t) {
			if hasControls(wide) || strings.IndexAny(row[len(row)-1], "=+-@") == 0 {
				t.Errorf("wide: %q", wide)
			}
		}
		for _, format := range decode.Formats {
			text := printed(t, data, decode.Recording, format)
			if hasControls(text) || format == decode.JSONL && !json.Valid([]byte(text)) {
				t.Errorf("%s: %q", format, text)
			}
			if format != decode.CSV {
				continue
			}
			for _, row := range transporttest.Must(csv.NewReader(strings.NewReader(text)).ReadAll())(t) {
				if strings.IndexAny(row[5], "=+-@") == 0 || strings.IndexAny(row[7], "=+-@") == 0 {
					t.Errorf("a formula in %q", row)
				}
			}
		}
	})
}

func FuzzEachByteOfARawCaptureIsInAFrameOrSkipped(f *testing.F) {
	for _, sample := range samples {
		f.Add(slices.Concat([]byte("\xA5\x5A\xFF"), sample.frame, sample.frame[:5], sample.frame))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var end, framed int64
		summary, err := decode.Raw.Scan(iotest.HalfReader(bytes.NewReader(data)), func(item *decode.Item) {
			if item.Skipped < 0 || item.Offset != end+item.Skipped || !bytes.HasPrefix(data[item.Offset:], item.Frame) {
				t.Fatalf("%+v follows byte %d", item, end)
			}
			end, framed = item.Offset+int64(len(item.Frame)), framed+int64(len(item.Frame))
		})
		if err != nil || framed+summary.Skipped != int64(len(data)) {
			t.Errorf("of %d bytes, %d are in frames and %d skipped; %v", len(data), framed, summary.Skipped, err)
		}
	})
}

func FuzzAnyCPV1MessageGivesValidAndHarmlessOutput(f *testing.F) {
	f.Add(`{"type":"status","state":"armed","a":["\u001b\u009b\u007f\ud83d\ude00\ud800",1e308,null]}`)
	f.Fuzz(func(t *testing.T, payload string) {
		data := append(cpv1.AppendHeader(nil, cpv1.TypeStatus, uint32(len(payload))), payload...)
		for _, format := range []decode.Format{decode.Text, decode.JSONL} {
			var out bytes.Buffer
			_, err := decode.PrintCPV1(&out, bytes.NewReader(data), format, nil)
			if hasControls(out.String()) || (err == nil) != (out.Len() > 0) || err == nil && format == decode.JSONL && !json.Valid(out.Bytes()) {
				t.Errorf("%s: %q, %v", format, &out, err)
			}
		}
	})
}

func FuzzATypeNameChoosesOneType(f *testing.F) {
	for _, name := range []string{"SENSE", " cmd-stop", "0x99", "256", ""} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		set, err := decode.ParseTypes(profile, []string{name})
		if err != nil {
			return
		}
		printed := decode.TypeName(profile, byte(slices.Index(set[:], true)))
		if again, err := decode.ParseTypes(profile, []string{printed}); err != nil || *again != *set {
			t.Errorf("%q chooses other types than %s; %v", name, printed, err)
		}
	})
}
