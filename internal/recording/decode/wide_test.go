package decode_test

import (
	"bytes"
	"encoding/csv"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/recording/decode"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

const twoBoards = `
name: pair
boards: [{id: base, transport: usb-serial}, {id: arm}]
buses: [{id: link, type: uart, board: base, peer: arm}]
actuators: [{id: left, kind: dc_motor, encoder: true}]
sensors: [{id: "=t", role: temperature, board: arm}, {id: floor, role: line}]
`

func loadBody(t *testing.T, text []byte) *bodies.Body {
	t.Helper()
	return transporttest.Must(bodies.Load(fstest.MapFS{"body.yaml": {Data: text}}, "body.yaml", bodies.Options{}))(t)
}

func at(ms uint32, m protocol.Message) []byte {
	return protocol.Record{HostTimeMs: ms, Frame: frame(m)}.Append(nil)
}

func one(timeMs uint32, index, kind int, value float64) *protocol.Sense {
	return &protocol.Sense{TimeMs: timeMs, Readings: []protocol.Reading{{Index: index, Kind: kind, Values: [6]float64{value}}}}
}

func enc(timeMs uint32, count int) *protocol.Enc {
	return &protocol.Enc{TimeMs: timeMs, Entries: []protocol.Entry{{Value: count}}}
}

func withExtra(m protocol.Message, extra ...byte) []byte {
	whole := protocol.Frame(frame(m))
	return protocol.AppendFrame(nil, whole.ID(), whole.Seq(), slices.Concat(whole.Payload(), extra))
}

func expectText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

var drive = slices.Concat(
	at(1000, one(20, 1, 0, 4095)), at(1000, enc(20, 3)), at(1000, one(7, 0, 2, 25.05)),
	at(1010, &protocol.Ping{}),
	at(1015, &protocol.CmdActuator{Entries: []protocol.Entry{{Value: -600}}}),
	at(1040, enc(40, 5)), at(1040, enc(60, 9)), // a burst
	at(1050, &protocol.Log{Text: "a;=1"}), at(1050, &protocol.CmdStop{}),
	at(2060, one(27, 0, 2, math.NaN())),
)

func TestAWideRowHoldsTheLatestValuesOfItsTime(t *testing.T) {
	expectText(t, printedWith(t, drive, decode.Options{Wide: true, Body: loadBody(t, []byte(twoBoards))}),
		`time (s),host_t_ms,base.t_ms,arm.t_ms,left.command,left.ticks,_t.value (°C),floor.value (0 to 1),message
0.000,1000,20,7,,3,25.05,1,
0.015,1015,20,7,-600,3,25.05,1,
0.040,1040,40,7,-600,5,25.05,1,
0.040,1040,60,7,-600,9,25.05,1,
0.050,1050,60,7,-600,9,25.05,1,"LOG #7 level=debug text=""a;'=1"""
0.050,1050,60,7,0,9,25.05,1,CMD_STOP #7
1.060,2060,60,27,0,9,,1,
`)
}

func TestWithNoBodyAColumnMayFirstAppearLate(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	t.Setenv("TMP", folder)
	expectText(t, printedWith(t, drive, decode.Options{Wide: true}),
		`time (s),host_t_ms,t_ms,actuator0.command,actuator0.ticks,sensor0.value,sensor1.value,message
0.000,1000,7,,3,25.05,4095,
0.015,1015,7,-600,3,25.05,4095,
0.040,1040,40,-600,5,25.05,4095,
0.040,1040,60,-600,9,25.05,4095,
0.050,1050,60,-600,9,25.05,4095,"LOG #7 level=debug text=""a;'=1"""
0.050,1050,60,0,9,25.05,4095,CMD_STOP #7
1.060,2060,27,0,9,,4095,
`)
	if left := transporttest.Must(os.ReadDir(folder))(t); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
	t.Setenv("TMPDIR", filepath.Join(folder, "missing"))
	t.Setenv("TMP", filepath.Join(folder, "missing"))
	if _, err := decode.Print(io.Discard, bytes.NewReader(drive), decode.Options{Wide: true, Profile: profile}); err == nil || !strings.Contains(err.Error(), "temporary file") {
		t.Errorf("got %v", err)
	}
}

func TestAWideTableKeepsTheRowsBeforeDamage(t *testing.T) {
	for _, body := range []*bodies.Body{nil, loadBody(t, []byte(twoBoards))} {
		var out strings.Builder
		_, err := decode.Print(&out, bytes.NewReader(drive[:len(drive)-1]), decode.Options{Wide: true, Profile: profile, Body: body})
		if err == nil || !strings.HasSuffix(out.String(), "CMD_STOP #7\n") {
			t.Errorf("got %v after\n%s", err, &out)
		}
	}
}

func TestAWideRawCaptureHasARowForEachTickAndTellsWhatDoesNotFit(t *testing.T) {
	data := slices.Concat(frame(one(20, 1, 0, 0)), frame(enc(20, 3)), frame(one(40, 1, 0, 0)), []byte("xy"), withExtra(enc(40, 3), 1),
		frame(one(60, 9, 2, 1.5)), frame(one(60, 1, 2, 1.5)))
	var out strings.Builder
	options := decode.Options{Input: decode.Raw, Wide: true, Profile: profile, Body: loadBody(t, []byte(twoBoards))}
	if summary := transporttest.Must(decode.Print(&out, bytes.NewReader(data), options))(t); summary.Misfits != 2 {
		t.Errorf("%d misfits", summary.Misfits)
	}
	expectText(t, out.String(), `offset,base.t_ms,arm.t_ms,left.command,left.ticks,_t.value (°C),floor.value (0 to 1),message
0,20,,,3,,0,
35,40,,,3,,0,ENC #7 t_ms=40 0=3 (1 byte unread) (after 2 bytes skipped)
73,40,,,3,,0,SENSE #7 t_ms=60 9=1.500
92,40,,,3,,0,SENSE #7 t_ms=60 1=1.500
`)
}

func TestWideColumnsAreTheValuesThatAScenarioReads(t *testing.T) {
	for _, name := range bodies.BuiltInNames() {
		text, _ := bodies.BuiltIn(name)
		body := loadBody(t, text)
		headers := transporttest.Must(csv.NewReader(strings.NewReader(printedWith(t, nil, decode.Options{Wide: true, Body: body}))).Read())(t)
		for _, value := range scenario.HostValues(sim.Config{Body: body, Profile: profile}) {
			want := strings.TrimPrefix(value.Name, "host.")
			if !strings.Contains(want, ".") || strings.HasSuffix(want, ".t_ms") {
				continue
			}
			if value.Unit == sim.Fraction {
				want += " (0 to 1)"
			} else if value.Unit.Symbol != "" {
				want += " (" + value.Unit.Symbol + ")"
			}
			if !slices.Contains(headers, want) {
				t.Errorf("%s has no column %q in %q", name, want, headers)
			}
		}
	}
}

func TestUnreadBytesAreCountedInEveryFormat(t *testing.T) {
	short := protocol.Frame(frame(&protocol.Enc{Entries: make([]protocol.Entry, 2)}))
	short.Payload()[4] = 1 // the count, so the frame is as long as the one before it
	for _, c := range []struct {
		before, frame []byte
		unread        string
	}{
		{frame(sense), withExtra(sense, 1, 2, 3), "3"},
		{frame(&protocol.Ping{}), withExtra(&protocol.Ping{}, 1, 2), "2"},
		{frame(&protocol.Hello{}), withExtra(&protocol.Hello{HasHardware: true}, 1, 2), "2"},
		{frame(&protocol.Enc{Entries: make([]protocol.Entry, 2)}), protocol.AppendFrame(nil, short.ID(), 7, short.Payload()), "5"},
	} {
		for format, want := range map[decode.Format]string{
			decode.Text: " (" + c.unread + " bytes unread)\n", decode.JSONL: `,"unread_bytes":` + c.unread + "}\n", decode.CSV: ",unread_bytes," + c.unread + ",\n",
		} {
			got := printed(t, recording(c.before, c.before, c.frame, c.before), decode.Recording, format)
			if !strings.Contains(got, want) || strings.Count(got, "unread") != 1 {
				t.Errorf("want %q once in\n%s", want, got)
			}
		}
	}
}

func TestHexShowsAPayloadUnlessItCouldHoldASecret(t *testing.T) {
	withPassword := transporttest.Must(protocol.EncodeCBOR(protocol.Tree{"voice_base": "https://me:pw@example.test"}))(t)
	data := recording(withExtra(&protocol.Nack{Seq: 0x12}, 0xE4), frame(&protocol.CalData{CBOR: withPassword}), frame(&protocol.Provision{CBOR: []byte{1}}))
	for format, want := range map[decode.Format][2]string{
		decode.Text: {" hex=12e4\n", " hex=(hidden)\n"}, decode.JSONL: {`"hex":"12e4"}`, `"hex":"(hidden)"}`}, decode.CSV: {",hex,,0x12e4\n", ",hex,,(hidden)\n"},
	} {
		if got := printedWith(t, data, decode.Options{Format: format, Hex: true}); strings.Count(got, want[0]) != 1 || strings.Count(got, want[1]) != 2 {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestWideRowsAllocateNothing(t *testing.T) {
	for _, body := range []*bodies.Body{nil, loadBody(t, []byte(twoBoards))} {
		allocations := func(pairs int) float64 {
			data := bytes.Repeat(slices.Concat(at(0, enc(0, 1)), at(0, enc(1, 2))), pairs)
			return testing.AllocsPerRun(1, func() {
				_, _ = decode.Print(io.Discard, bytes.NewReader(data), decode.Options{Wide: true, Profile: profile, Body: body})
			})
		}
		if extra := allocations(8000) - allocations(4000); extra > 100 {
			t.Errorf("8,000 more rows took %v more allocations", extra)
		}
	}
}
