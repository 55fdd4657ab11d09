package protocol_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/isaac-tools/isaac-sim/protocol"
)

type hexBytes []byte

func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.DecodeString(string(text))
	return err
}

func vectors[Case any](t testing.TB, name string) []Case {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var file struct{ Cases []Case }
	if err := json.Unmarshal(data, &file); err != nil || len(file.Cases) == 0 {
		t.Fatalf("%s: %d cases, error %v", name, len(file.Cases), err)
	}
	return file.Cases
}

type frameCase struct {
	Type, Note string
	Seq        byte
	Frame      hexBytes
	Fields     struct {
		ProtoVer   int    `json:"proto_ver"`
		BoardID    string `json:"board_id"`
		FwCRC      uint32 `json:"fw_crc"`
		HwRev      *int   `json:"hw_rev"`
		HwVariant  int    `json:"hw_variant"`
		HostTimeMs uint32 `json:"host_time_ms"`
		TimeMs     uint32 `json:"t_ms"`
		Chunk      int    `json:"chunk_idx"`
		EventID    int    `json:"event_id"`
		SkillCRC   uint16 `json:"skill_crc"`

		BodyHash                                    hexBytes `json:"body_hash"`
		Args, Data                                  hexBytes
		Entries                                     [][2]int
		Readings                                    [][3]json.RawMessage
		PCM                                         []int16
		Mode, Op, Total, State, Status, Level, Code int
		Seq                                         byte
		Text                                        string
	}
}

// message builds the case's message by hand, so that the test does not lean on
// the field tables that it checks.
func (c frameCase) message(t testing.TB) protocol.Message {
	f := c.Fields
	var entries []protocol.Entry
	for _, entry := range f.Entries {
		entries = append(entries, protocol.Entry{Index: entry[0], Value: entry[1]})
	}
	readings := make([]protocol.Reading, len(f.Readings))
	for i, raw := range f.Readings {
		values := append(append([]byte("["), bytes.Trim(raw[2], "[]")...), ']')
		if json.Unmarshal(raw[0], &readings[i].Index) != nil || json.Unmarshal(raw[1], &readings[i].Kind) != nil ||
			json.Unmarshal(values, &readings[i].Values) != nil {
			t.Fatalf("bad reading %s", raw)
		}
	}
	hello := &protocol.Hello{ProtoVer: f.ProtoVer, BoardID: f.BoardID, FirmwareCRC: f.FwCRC}
	copy(hello.BodyHash[:], f.BodyHash)
	if f.HwRev != nil {
		hello.HasHardware, hello.HardwareRev, hello.HardwareVariant = true, *f.HwRev, f.HwVariant
	}
	for _, m := range []protocol.Message{
		hello,
		&protocol.HelloAck{ProtoVer: f.ProtoVer, HostTimeMs: f.HostTimeMs},
		&protocol.Ping{TimeMs: f.TimeMs},
		&protocol.Pong{TimeMs: f.TimeMs},
		&protocol.CmdActuator{Entries: entries},
		&protocol.CmdStop{},
		&protocol.CmdMode{Mode: protocol.Mode(f.Mode)},
		&protocol.CmdDisplay{Op: f.Op, Args: f.Args},
		&protocol.CmdAudioPlay{Chunk: f.Chunk, Total: f.Total, PCM: f.PCM},
		&protocol.Sense{TimeMs: f.TimeMs, Readings: readings},
		&protocol.Enc{TimeMs: f.TimeMs, Entries: entries},
		&protocol.Event{ID: f.EventID, Args: f.Args},
		&protocol.AudioIn{Chunk: f.Chunk, PCM: f.PCM},
		&protocol.CalGet{},
		&protocol.SkillLoad{Chunk: f.Chunk, Total: f.Total, Data: f.Data},
		&protocol.SkillStatus{State: protocol.SkillState(f.State), CRC: f.SkillCRC},
		&protocol.ProvisionAck{Status: protocol.ProvisionStatus(f.Status), Text: f.Text},
		&protocol.Log{Level: protocol.LogLevel(f.Level), Text: f.Text},
		&protocol.Nack{Seq: f.Seq},
		&protocol.Err{Code: f.Code, Text: f.Text},
	} {
		if protocol.TypeOf(m).String() == c.Type {
			return m
		}
	}
	t.Fatalf("no message for %s", c.Type)
	return nil
}

func encode(t testing.TB, p *protocol.Profile, seq byte, m protocol.Message) protocol.Frame {
	t.Helper()
	frame, err := p.Append(nil, seq, m)
	if err != nil {
		t.Fatalf("encoding %s: %v", protocol.TypeOf(m), err)
	}
	return frame
}

func wantMessage(t *testing.T, p *protocol.Profile, frame protocol.Frame, want protocol.Message) {
	t.Helper()
	got, err := p.NewParser().Parse(frame)
	if err != nil {
		t.Fatalf("parsing %x: %v", frame, err)
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("parsing %x (-want +got):\n%s", frame, diff)
	}
}

func TestFrameVectors(t *testing.T) {
	p := protocol.DefaultProfile()
	for _, c := range vectors[frameCase](t, "frames.json") {
		t.Run(c.Type+" "+c.Note, func(t *testing.T) {
			if got := encode(t, p, c.Seq, c.message(t)); !bytes.Equal(got, c.Frame) {
				t.Errorf("encoded %x, want %x", got, []byte(c.Frame))
			}
			wantMessage(t, p, protocol.Frame(c.Frame), c.message(t))
			wantStream(t, streamCase{Input: c.Frame, Frames: []hexBytes{c.Frame}})
		})
	}
}

type streamCase struct {
	Name   string
	Input  hexBytes
	Frames []hexBytes
	Nacks  []int
}

func receive(reads ...[]byte) (result streamCase) {
	var decoder protocol.Decoder
	parser := protocol.DefaultProfile().NewParser()
	for _, read := range reads {
		for frame, rest := decoder.Next(read); frame != nil; frame, rest = decoder.Next(rest) {
			if frame.Intact() {
				result.Frames = append(result.Frames, bytes.Clone(frame))
			} else if _, answer := parser.Accept(frame, protocol.Both); answer != nil {
				result.Nacks = append(result.Nacks, int(answer.(*protocol.Nack).Seq))
			}
		}
	}
	return result
}

// wantStream feeds the input a byte at a time, and cut in three everywhere
// (in two, for a long one).
func wantStream(t *testing.T, c streamCase) {
	t.Helper()
	check := func(reads ...[]byte) {
		got := receive(reads...)
		if !cmp.Equal(got.Frames, c.Frames, cmpopts.EquateEmpty(), cmp.Comparer(func(a, b hexBytes) bool { return bytes.Equal(a, b) })) ||
			!cmp.Equal(got.Nacks, c.Nacks, cmpopts.EquateEmpty()) {
			t.Fatalf("reads %x gave frames %x and NACKs %v", reads, got.Frames, got.Nacks)
		}
	}
	var single [][]byte
	for i := range c.Input {
		single = append(single, c.Input[i:i+1])
		for j := i; j == i || j <= len(c.Input) && len(c.Input) < 100; j++ {
			check(c.Input[:i], c.Input[i:j], c.Input[j:])
		}
	}
	check(single...)
}

func TestStreamVectors(t *testing.T) {
	for _, c := range vectors[streamCase](t, "streams.json") {
		t.Run(c.Name, func(t *testing.T) { wantStream(t, c) })
	}
}

func TestCBORVectors(t *testing.T) {
	type cborCase struct {
		Name  string
		Value protocol.Tree
		CBOR  hexBytes
	}
	for _, c := range vectors[cborCase](t, "cbor.json") {
		t.Run(c.Name, func(t *testing.T) {
			decoded, err := protocol.DecodeCBOR(c.CBOR)
			if err != nil {
				t.Fatal(err)
			}
			for _, tree := range []protocol.Tree{c.Value, decoded} {
				if got, err := protocol.EncodeCBOR(tree); err != nil || !bytes.Equal(got, c.CBOR) {
					t.Errorf("%v encoded as %x, %v; want %x", tree, got, err, []byte(c.CBOR))
				}
			}
		})
	}
}
