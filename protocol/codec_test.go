package protocol_test

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func bitwiseCRC(data []byte) uint16 {
	crc := uint16(0xFFFF)
	for _, b := range data {
		for bit := 7; bit >= 0; bit-- {
			feedback := crc>>15 ^ uint16(b>>bit&1)
			crc = crc<<1 ^ feedback*0x1021
		}
	}
	return crc
}

func TestCRC(t *testing.T) {
	if got := protocol.CRC16([]byte("123456789")); got != 0x29B1 {
		t.Errorf("check value %#x, want 0x29b1", got)
	}
	data := make([]byte, 100)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	for size := range data {
		if got, want := protocol.CRC16(data[:size]), bitwiseCRC(data[:size]); got != want {
			t.Fatalf("%d bytes: %#x, want %#x", size, got, want)
		}
	}
}

// plainReceive is section 1.2 on a whole input, with no care for speed.
func plainReceive(input []byte) (frames [][]byte) {
	for {
		start := bytes.Index(input, []byte{0xA5, 0x5A})
		if start < 0 || len(input) < start+4 {
			return frames
		}
		input = input[start:]
		size := int(binary.LittleEndian.Uint16(input[2:])) + 8
		switch {
		case size > 1032:
			input = input[2:]
		case size > len(input):
			return frames
		default:
			frames, input = append(frames, input[:size]), input[size:]
		}
	}
}

func checkDecoder(t *testing.T, input []byte, readSize int) {
	var decoder protocol.Decoder
	var got [][]byte
	for read := range slices.Chunk(input, readSize) {
		for frame, rest := decoder.Next(read); frame != nil; frame, rest = decoder.Next(rest) {
			got = append(got, bytes.Clone(frame))
		}
	}
	if want := plainReceive(input); !slices.EqualFunc(got, want, bytes.Equal) {
		t.Fatalf("%x in reads of %d gave %x, want %x", input, readSize, got, want)
	}
}

func TestDecoderAgreesWithThePlainRules(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []byte{0xA5, 0xA5, 0x5A, 0x5A, 0, 0, 1, 4}
	for range 5000 {
		input := make([]byte, 200)
		for i := range input {
			input[i] = alphabet[random.IntN(len(alphabet))]
		}
		checkDecoder(t, input, 1+random.IntN(40))
	}
}

func FuzzDecoder(f *testing.F) {
	for _, c := range vectors[streamCase](f, "streams.json") {
		f.Add([]byte(c.Input), byte(3))
	}
	f.Fuzz(func(t *testing.T, input []byte, readSize byte) { checkDecoder(t, input, 1+int(readSize)) })
}

func FuzzParser(f *testing.F) {
	for _, c := range vectors[frameCase](f, "frames.json") {
		f.Add(protocol.Frame(c.Frame).ID(), protocol.Frame(c.Frame).Payload())
	}
	profiles := []*protocol.Profile{protocol.DefaultProfile(), scrambled(f)}
	f.Fuzz(func(t *testing.T, id byte, payload []byte) {
		frame := protocol.AppendFrame(nil, id, 0, payload[:min(len(payload), protocol.MaxPayload)])
		for _, p := range profiles {
			if line := frametext.Describe(p, frame, frametext.PartNames{}); strings.ContainsAny(line, "\x1b\r\n") {
				t.Errorf("control characters in %q", line)
			}
			if m, err := p.NewParser().Parse(frame); err == nil {
				encode(t, p, 0, m)
			}
		}
	})
}

func TestPartialFrameTimesOut(t *testing.T) {
	ping := encode(t, protocol.DefaultProfile(), 0, &protocol.Ping{})
	for gap, survives := range map[time.Duration]bool{199 * time.Millisecond: true, 200 * time.Millisecond: false} {
		var decoder protocol.Decoder
		decoder.Arrived(time.Second)
		decoder.Next(ping[:5])
		discarded := decoder.Arrived(time.Second + gap)
		if frame, _ := decoder.Next(ping[5:]); (frame != nil) != survives || (discarded == 0) != survives {
			t.Errorf("after %v: frame %x, %d bytes discarded", gap, frame, discarded)
		}
	}
}

func TestAccept(t *testing.T) {
	p := protocol.DefaultProfile()
	for name, c := range map[string]struct {
		id      byte
		payload string
		code    int // 0: accepted
	}{
		"unknown type":       {0x66, "", 1},
		"wrong direction":    {0x70, "00", 1},
		"short":              {0x03, "000000", 2},
		"count overruns":     {0x10, "0200e803", 2},
		"short challenge":    {0x50, strings.Repeat("00", 113), 2},
		"trailing bytes":     {0x03, "00000000ffff", 0},
		"trailing entry":     {0x10, "0100e80301e803", 0},
		"the most actuators": {0x10, "ff" + strings.Repeat("00e803", 255), 0},
	} {
		payload, _ := hex.DecodeString(c.payload)
		m, answer := p.NewParser().Accept(protocol.AppendFrame(nil, c.id, 0, payload), protocol.ToBoard)
		refusal, _ := answer.(*protocol.Err)
		if (m != nil) != (c.code == 0) || c.code != 0 && (refusal == nil || refusal.Code != c.code) {
			t.Errorf("%s: message %v, answer %v", name, m, answer)
		}
	}
}

func TestTooLongLeavesTheBufferAlone(t *testing.T) {
	for _, m := range []protocol.Message{
		&protocol.SkillLoad{Data: make([]byte, 1021)},
		&protocol.CmdActuator{Entries: make([]protocol.Entry, 256)},
	} {
		if got, err := protocol.DefaultProfile().Append([]byte("kept"), 0, m); string(got) != "kept" || !errors.Is(err, protocol.ErrTooLong) {
			t.Errorf("%s: %q, %v", protocol.TypeOf(m), got, err)
		}
	}
}

func streaming() []protocol.Message {
	return []protocol.Message{
		&protocol.Sense{Readings: []protocol.Reading{{Kind: 3}, {Index: 1, Kind: 2}, {Index: 7, Kind: 4}}},
		&protocol.Enc{Entries: make([]protocol.Entry, 2)},
		&protocol.CmdActuator{Entries: make([]protocol.Entry, 2)},
		&protocol.Ping{}, &protocol.Pong{},
		&protocol.AudioIn{PCM: make([]int16, 256)},
		&protocol.CmdAudioPlay{PCM: make([]int16, 256)},
	}
}

func TestStreamingAllocatesNothing(t *testing.T) {
	for _, p := range []*protocol.Profile{protocol.DefaultProfile(), scrambled(t)} {
		var decoder protocol.Decoder
		var buffer []byte
		parser := p.NewParser()
		for _, m := range streaming() {
			allocations := testing.AllocsPerRun(10, func() {
				buffer, _ = p.Append(buffer[:0], 0, m)
				decoder.Next(buffer[:5])
				frame, _ := decoder.Next(buffer[5:])
				if got, answer := parser.Accept(frame, protocol.Both); got == nil {
					t.Fatal(answer)
				}
			})
			if allocations > 0 {
				t.Errorf("%s: %v allocations", protocol.TypeOf(m), allocations)
			}
		}
	}
}

func BenchmarkRoundTrip(b *testing.B) {
	p := protocol.DefaultProfile()
	for _, m := range streaming() {
		b.Run(protocol.TypeOf(m).String(), func(b *testing.B) {
			var buffer []byte
			parser := p.NewParser()
			for b.Loop() {
				buffer, _ = p.Append(buffer[:0], 0, m)
				parser.Accept(buffer, protocol.Both)
			}
		})
	}
}

func TestRecording(t *testing.T) {
	ping := protocol.Record{HostTimeMs: 9, Frame: encode(t, protocol.DefaultProfile(), 0, &protocol.Ping{})}
	valid := ping.Append(ping.Append(nil))
	damaged := bytes.Clone(valid)
	damaged[len(damaged)-1]++
	for want, data := range map[string][]byte{
		"EOF":                         valid,
		"offset 16 has a bad CRC":     damaged,
		"offset 16 runs past the end": valid[:len(valid)-1],
		"offset 32 runs past the end": append(bytes.Clone(valid), 0),
		"offset 32 does not start":    append(bytes.Clone(valid), "12345678"...),
	} {
		reader := protocol.NewRecordingReader(bytes.NewReader(data))
		record, err := reader.Next()
		if err != nil || !cmp.Equal(record, ping) {
			t.Fatalf("%s: first record %v, %v", want, record, err)
		}
		for err == nil {
			_, err = reader.Next()
		}
		if !strings.Contains(err.Error(), want) || errors.Is(err, io.EOF) != (want == "EOF") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFramesStopsAtOneThatIsCut(t *testing.T) {
	frame := protocol.AppendFrame(nil, 1, 2, []byte("payload"))
	if got := slices.Collect(protocol.Frames(slices.Concat(frame, frame[:9]))); len(got) != 1 || !bytes.Equal(got[0], frame) {
		t.Errorf("got %x", got)
	}
}
