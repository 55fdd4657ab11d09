package decode_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/internal/recording/decode"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

var (
	profile = protocol.DefaultProfile()
	names   = frametext.PartNames{Actuators: []string{"left", "=1+1"}, Sensors: []string{"a,\"\x1b", "vbat"}}
)

func frame(m protocol.Message) []byte {
	encoded, err := profile.Append(nil, 7, m)
	if err != nil {
		panic(err)
	}
	return encoded
}

func recording(frames ...[]byte) (data []byte) {
	for _, f := range frames {
		data = protocol.Record{HostTimeMs: 1005, Frame: f}.Append(data)
	}
	return data
}

func printed(t testing.TB, data []byte, input decode.Input, format decode.Format) string {
	t.Helper()
	return printedWith(t, data, decode.Options{Input: input, Format: format, Names: names})
}

func printedWith(t testing.TB, data []byte, options decode.Options) string {
	t.Helper()
	var out strings.Builder
	options.Profile = cmp.Or(options.Profile, profile)
	transporttest.Must(decode.Print(&out, iotest.OneByteReader(bytes.NewReader(data)), options))(t)
	return out.String()
}

var sense = &protocol.Sense{TimeMs: 9, Readings: []protocol.Reading{
	{Index: 0, Kind: 3, Values: [6]float64{0.1, -2, math.NaN(), math.Inf(1), 1e-9, 0}},
	{Index: 1, Kind: 2, Values: [6]float64{3.7}},
	{Index: 5, Kind: 1, Values: [6]float64{1 << 30}},
}}

// samples give what follows the seq in JSON, and in each CSV row.
var samples = []struct {
	frame     []byte
	head      string // dir and type
	json, csv string
}{
	{frame(&protocol.CmdStop{}), "to_board,CMD_STOP", ``, ",,,"},
	{frame(&protocol.Ping{TimeMs: math.MaxUint32}), "both,PING", `,"t_ms":4294967295`, "4294967295,,,"},
	{frame(&protocol.Nack{Seq: 3}), "both,NACK", `,"nacked_seq":3`, ",nacked_seq,3,"},
	{frame(&protocol.CmdMode{Mode: 9}), "to_board,CMD_MODE", `,"mode":"9"`, ",mode,9,9"},
	{frame(&protocol.CmdActuator{}), "to_board,CMD_ACTUATOR", `,"entries":{}`, ",,,"},
	{
		frame(&protocol.Enc{TimeMs: 2, Entries: []protocol.Entry{{Value: -5}, {Index: 1}}}), "to_host,ENC",
		`,"t_ms":2,"entries":{"left":-5,"=1+1":0}`, "2,left,-5,\n2,'=1+1,0,",
	},
	{
		frame(sense), "to_host,SENSE", `,"t_ms":9,"readings":{"a,\"\u001b":[0.1,-2,null,null,1e-09,0],"vbat":3.7,"5":1073741824}`,
		strings.ReplaceAll("9,_[0]\",0.1,\n9,_[1]\",-2,\n9,_[2]\",,\n9,_[3]\",,\n9,_[4]\",1e-09,\n9,_[5]\",0,\n9,vbat,3.7,\n9,5,1073741824,", "_", `"a,""\x1b`),
	},
	{
		frame(&protocol.Log{Level: protocol.LevelWarn, Text: " @é;-1\n\u009b\u202e\xff"}), "to_host,LOG",
		`,"level":"warn","text":" @é;-1\u000a\u009b\u202e�"`, ",level,2,warn\n" + `,text,,"' @é;'-1\n\u009b\u202e�"`,
	},
	{frame(&protocol.Event{ID: 10, Args: []byte{0x12, 0xE4}}), "to_host,EVENT", `,"event_id":"charging","args":"12e4"`, ",event_id,10,charging\n,args,,0x12e4"},
	{frame(&protocol.AudioIn{Chunk: 1, PCM: []int16{-1, 2}}), "to_host,AUDIO_IN", `,"chunk_idx":1,"pcm":[-1,2]`, ",chunk_idx,1,\n,pcm,-1,\n,pcm,2,"},
	{
		frame(&protocol.CalData{CBOR: []byte("\xa2\x62+a\x83\x20\xf6\xfa\x3f\x00\x00\x00\x61b\xa2\x61c\x41\xff\x63psk\x61x")}), "to_host,CAL_DATA",
		`,"cbor":{"+a":[-1,null,0.5],"b":{"c":"ff","psk":"(hidden)"}}`, ",'+a[0],-1,\n,'+a[1],,null\n,'+a[2],0.5,\n,b.c,,0xff\n,b.psk,,(hidden)",
	},
	{frame(&protocol.Provision{CBOR: []byte("\x61a")}), "to_board,PROVISION", `,"error":"not a CBOR map"`, ",error,,not a CBOR map"},
	{
		protocol.AppendFrame(nil, 0x99, 7, []byte{1}), "unknown,0x99", `,"error":"the wire profile has no such message type","payload":"01"`,
		",error,,the wire profile has no such message type\n,payload,,0x01",
	},
}

func TestEachClassOfField(t *testing.T) {
	for _, sample := range samples {
		data := recording(sample.frame)
		dir, name, _ := strings.Cut(sample.head, ",")
		want := fmt.Sprintf(`{"host_t_ms":1005,"dir":%q,"type":%q,"seq":7%s}`+"\n", dir, name, sample.json)
		if got := printed(t, data, decode.Recording, decode.JSONL); got != want {
			t.Errorf("got  %swant %s", got, want)
		}
		want = "host_t_ms,dir,type,seq,t_ms,name,value,text" + strings.ReplaceAll("\n"+sample.csv, "\n", "\n1005,"+sample.head+",7,") + "\n"
		if got := printed(t, data, decode.Recording, decode.CSV); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}

func TestChainIDKeepsItsDigits(t *testing.T) {
	got := printed(t, frame(&protocol.PairChallenge{ChainID: math.MaxUint64}), decode.Raw, decode.JSONL)
	if !strings.Contains(got, `"chain_id":"18446744073709551615"`) {
		t.Errorf("got %s", got)
	}
}

func TestSecretsAreInNoOutputUnderAnyTypeOrDamage(t *testing.T) {
	secret := strings.Repeat("Q", 130)
	config := transporttest.Must(protocol.EncodeCBOR(protocol.Tree{"ssid": "lab", "psk": secret, "device_token": secret, "voice_ca": secret}))(t)
	payloads := [][]byte{config, config[:200], config[1:]}
	for _, tree := range []protocol.Tree{{"net": config}, {"ssid": "lab\x63psk" + secret}, {"\x63psk" + secret: 1}, {"a": []any{protocol.Tree{"psk": secret}}}} {
		payloads = append(payloads, transporttest.Must(protocol.EncodeCBOR(tree))(t))
	}
	// As text, hex, samples, and numbers of 32 and 64 bits.
	leaks := []string{"QQ", hex.EncodeToString([]byte("QQQ")), "20817,20817", "pcm,20817", "1364283729", fmt.Sprint(binary.LittleEndian.Uint64([]byte(secret)))}
	for _, payload := range payloads {
		var data []byte
		for id := range 256 {
			data = protocol.AppendFrame(protocol.AppendFrame(data, byte(id), 0, payload), byte(id), 0, payload)
			data[len(data)-1] ^= 1
		}
		outputs := map[string]string{"wide": printedWith(t, data, decode.Options{Input: decode.Raw, Wide: true})}
		for _, format := range decode.Formats {
			outputs[string(format)] = printed(t, data, decode.Raw, format)
			outputs[string(format)+" with hex"] = printedWith(t, data, decode.Options{Input: decode.Raw, Format: format, Hex: true})
		}
		for format, output := range outputs {
			for line := range strings.Lines(output) {
				if slices.ContainsFunc(leaks, func(leak string) bool { return strings.Contains(line, leak) }) {
					t.Errorf("%s shows a secret: %.200s", format, line)
				}
			}
		}
	}
}

func TestARawCaptureReportsItsDamage(t *testing.T) {
	stop := frame(&protocol.CmdStop{})
	damaged := append(bytes.Clone(stop[:7]), ^stop[7])
	data := slices.Concat([]byte("ab\xA5"), stop, damaged, []byte("\xA5\x5A\xFF\xFF"), stop, stop[:5])
	const want = `         0 3 bytes skipped
         3 to_board CMD_STOP #7
        11 to_board CMD_STOP #7 with a bad CRC (8 bytes): header=a55a00001107, CRC received 0x3B65, expected 0xC465
        19 4 bytes skipped: header=a55affff, whose length of 65535 is over the limit of 1024
        23 to_board CMD_STOP #7
`
	if got := printed(t, data, decode.Raw, decode.Text); got != want {
		t.Errorf("got\n%s", got)
	}
	if got := printed(t, data, decode.Raw, decode.JSONL); !strings.HasPrefix(got, `{"offset":3,"dir":"to_board","type":"CMD_STOP","seq":7,"skipped_before":3}
{"offset":11,"dir":"to_board","type":"CMD_STOP","seq":7,"error":"bad CRC","payload":"",`+
		`"header":"a55a00001107","crc_received":"0x3B65","crc_expected":"0xC465"}`) {
		t.Errorf("got\n%s", got)
	}
	summary := transporttest.Must(decode.Raw.Scan(bytes.NewReader(data), func(*decode.Item) {}))(t)
	if got := summary.Headline(); got != "a raw capture: 2 good frames, 1 with a bad CRC, 12 bytes skipped" {
		t.Error(got)
	}
}

func TestAnInvalidRecordingIsRefusedWithItsOffset(t *testing.T) {
	stop := frame(&protocol.CmdStop{})
	valid := recording(stop, stop, stop)
	for _, c := range []struct {
		data []byte
		want string
		raw  bool
	}{
		{valid[:30], "offset 24 runs past the end", false},
		{slices.Concat(valid[:11], []byte{^valid[11]}, valid[12:]), "offset 0 has a bad CRC", false},
		{stop, "offset 0", true},
		{slices.Concat([]byte("torn"), stop, stop, stop), "offset 12", true},
	} {
		_, err := decode.Recording.Scan(bytes.NewReader(c.data), func(*decode.Item) {})
		if got := fmt.Sprint(err); !strings.Contains(got, c.want) || strings.Contains(got, "--raw") != c.raw {
			t.Errorf("got %v, want %q, with advice on --raw: %v", err, c.want, c.raw)
		}
	}
}

func TestDurationAllowsForTheWrap(t *testing.T) {
	var data []byte
	for _, ms := range []uint32{math.MaxUint32 - 9, math.MaxUint32 - 10, 30, 29} {
		data = protocol.Record{HostTimeMs: ms, Frame: frame(&protocol.CmdStop{})}.Append(data)
	}
	if got := transporttest.Must(decode.Recording.Scan(bytes.NewReader(data), func(*decode.Item) {}))(t).Duration; got != 40*time.Millisecond {
		t.Error(got)
	}
}

func TestOnlyAReaderThatLeftIsNoError(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	printAll := func() error {
		_, err := decode.Print(writer, bytes.NewReader(recording(frame(sense))), decode.Options{Profile: profile})
		return err
	}
	reader.Close()
	if printAll() != nil {
		t.Error(printAll())
	}
	writer.Close()
	if !errors.As(printAll(), new(decode.OutputError)) {
		t.Error(printAll())
	}
}

func TestStreamedFramesAllocateNothing(t *testing.T) {
	for _, format := range decode.Formats {
		allocations := func(frames int) float64 {
			data := bytes.Repeat(recording(frame(sense)), frames)
			return testing.AllocsPerRun(1, func() {
				_, _ = decode.Print(io.Discard, bytes.NewReader(data), decode.Options{Format: format, Profile: profile, Names: names})
			})
		}
		if extra := allocations(8000) - allocations(4000); extra > 100 {
			t.Errorf("%s: 4,000 more frames took %v more allocations", format, extra)
		}
	}
}
