package cpv1

import (
	"bytes"
	"errors"
	"io"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
)

// These bytes are laid out from the protocol page's tables, not by the codec.
const (
	audioHead = "CPV1\x01\x00\x02\x00\x18\x00\x00\x00"
	stereo48k = "\x80\xbb\x00\x00\x02\x00"
	oneSample = "\x01\x00\x01\x00\x00\x00\x00\x00\x80\x3f\x00\x00\x00\xbf"
	sequence  = "\x04\x03\x02\x01"
	audioWire = audioHead + sequence + stereo48k + oneSample
)

func jsonWire(t byte, payload string) string {
	return "CPV1\x01\x00" + string([]byte{t, 0, byte(len(payload)), 0, 0, 0}) + payload
}

var sound = map[string]Frame{
	audioWire:                       {Type: TypeAudio, Audio: Audio{0x01020304, Format{48000, 2}, []byte(oneSample[6:])}},
	jsonWire(1, `{"type":"ready"}`): {Type: TypeReady, Message: Message{"type": "ready"}},
	jsonWire(3, `{"code":"x","type":"error"}`): {Type: TypeError, Message: Message{"type": "error", "code": "x"}},
	jsonWire(4, `{"count":2,"type":"status"}`): {Type: TypeStatus, Message: Message{"type": "status", "count": 2.0}},
}

var broken = map[string]Violation{
	"X" + audioWire[1:]:                     ErrMagic,
	"CPV1\x02" + audioWire[5:]:              ErrVersion,
	jsonWire(0, "{}"):                       ErrType,
	jsonWire(5, "{}"):                       ErrType,
	"CPV1\x01\x00\x02\x00\x01\x00\x00\x01":  ErrOversized,
	audioWire[:5]:                           ErrTruncated,
	audioHead:                               ErrTruncated,
	audioWire[:30]:                          ErrTruncated,
	jsonWire(1, ""):                         ErrJSON,
	jsonWire(1, "null"):                     ErrJSON,
	jsonWire(1, "[]"):                       ErrJSON,
	jsonWire(1, "{\"type\":\"ready\xff\"}"): ErrJSON,
	jsonWire(1, `{"type":"ready"}x`):        ErrJSON,
	jsonWire(1, `{"type":"status"}`):        ErrTypeMismatch,
	jsonWire(1, `{"Type":"ready"}`):         ErrTypeMismatch,
	jsonWire(1, `{"type":1}`):               ErrTypeMismatch,
	jsonWire(2, "short"):                    ErrAudio,
	jsonWire(2, sequence+stereo48k+"\x01\x00\x00\x00\x00\x00"):    ErrAudio,
	audioHead + sequence + "\x3f\x1f\x00\x00\x02\x00" + oneSample: ErrAudio, // 7,999 Hz
	audioHead + sequence + "\x01\xee\x02\x00\x02\x00" + oneSample: ErrAudio, // 192,001 Hz
	audioHead + sequence + "\x80\xbb\x00\x00\x00\x00" + oneSample: ErrAudio,
	audioHead + sequence + "\x80\xbb\x00\x00\x03\x00" + oneSample: ErrAudio,
	audioHead + sequence + "\x80\xbb\x00\x00\x01\x00" + oneSample: ErrAudio,
	audioHead + sequence + stereo48k + "\x02" + oneSample[1:]:     ErrAudio,
	audioWire[:27] + "\x20" + audioWire[28:]:                      ErrAudio, // a size that wraps 32 bits to the true one
}

func encode(frame Frame) ([]byte, error) {
	if frame.Type == TypeAudio {
		return AppendAudio(nil, frame.Audio)
	}
	return AppendMessage(nil, frame.Type, frame.Message)
}

func TestFramesAreExactOnTheWire(t *testing.T) {
	for wire, want := range sound {
		reader := NewReader(iotest.OneByteReader(strings.NewReader(wire)))
		if got, err := reader.Next(); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %+v, %v", wire, got, err)
		}
		if _, err := reader.Next(); !errors.Is(err, io.EOF) {
			t.Errorf("%q ends with %v", wire, err)
		}
		if got, err := encode(want); string(got) != wire {
			t.Errorf("encoded %q, %v; want %q", got, err, wire)
		}
	}
}

func TestViolationsAreTerminal(t *testing.T) {
	for wire, want := range broken {
		if want != ErrTruncated {
			wire += audioWire
		}
		reader := NewReader(strings.NewReader(wire))
		for range 2 {
			if _, err := reader.Next(); !errors.Is(err, want) {
				t.Errorf("%q: %v, want %v", wire, err, want)
			}
		}
	}
}

func TestTheBoundsAreInclusive(t *testing.T) {
	for _, audio := range []Audio{{0, Format{8000, 1}, make([]byte, 4)}, {0, Format{192000, 2}, make([]byte, 16<<20-16)}} {
		wire, _ := AppendAudio(nil, audio)
		if got, err := NewReader(bytes.NewReader(wire)).Next(); err != nil || len(got.Audio.PCM) != len(audio.PCM) {
			t.Errorf("%v: %v", audio.Format, err)
		}
	}
	if _, err := AppendAudio(nil, Audio{0, Format{8000, 1}, make([]byte, 16<<20-12)}); !errors.Is(err, ErrOversized) {
		t.Errorf("one sample too many: %v", err)
	}
}

func TestAnOversizedLengthAllocatesNoPayload(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := NewReader(bytes.NewReader(AppendHeader(nil, TypeAudio, MaxPayload+1))).Next()
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, ErrOversized) || used > 64<<10 {
		t.Errorf("%v, after %d bytes", err, used)
	}
}

func TestContinuity(t *testing.T) {
	format := Format{48000, 2}
	var stream Continuity
	for _, step := range []struct {
		audio Audio
		want  error
	}{
		{Audio{Sequence: math.MaxUint32, Format: format}, nil},
		{Audio{Sequence: 0, Format: format}, nil},
		{Audio{Sequence: 0, Format: format}, ErrGap},
		{Audio{Sequence: 2, Format: format}, ErrGap},
		{Audio{Sequence: 1, Format: Format{44100, 2}}, ErrFormatChange},
	} {
		if err := stream.Accept(step.audio); !errors.Is(err, step.want) {
			t.Errorf("%+v: %v, want %v", step.audio, err, step.want)
		}
	}
}

// roundTrip returns a function that encodes and decodes 10 ms of 48 kHz stereo.
func roundTrip(t testing.TB) func() {
	audio := Audio{0, Format{48000, 2}, make([]byte, 3840)}
	var wire []byte
	var source bytes.Reader
	reader := NewReader(&source)
	return func() {
		wire, _ = AppendAudio(wire[:0], audio)
		source.Reset(wire)
		if _, err := reader.Next(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAudioAllocatesNothing(t *testing.T) {
	if count := testing.AllocsPerRun(100, roundTrip(t)); count != 0 {
		t.Errorf("%v allocations a frame", count)
	}
}

func BenchmarkAudioRoundTrip(b *testing.B) {
	b.ReportAllocs()
	for once := roundTrip(b); b.Loop(); {
		once()
	}
}

func FuzzReader(f *testing.F) {
	for wire := range sound {
		f.Add([]byte(wire + wire))
	}
	for wire := range broken {
		f.Add([]byte(wire))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for reader := NewReader(bytes.NewReader(data)); ; {
			start := reader.Offset()
			frame, err := reader.Next()
			if err != nil {
				if _, named := errors.AsType[Violation](err); named == (start == int64(len(data))) {
					t.Fatalf("%v at %d of %d", err, start, len(data))
				}
				return
			}
			wire, err := encode(frame)
			again, _ := NewReader(bytes.NewReader(wire)).Next()
			if err != nil || !reflect.DeepEqual(frame, again) || frame.Type == TypeAudio && !bytes.Equal(wire, data[start:reader.Offset()]) {
				t.Fatalf("%+v came back as %+v, %v", frame, again, err)
			}
		}
	})
}
