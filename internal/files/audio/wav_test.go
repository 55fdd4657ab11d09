package audio_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/isaac-tools/isaac-sim/internal/files/audio"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

func words(values ...uint16) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return string(data)
}

func long(value uint32) string { return words(uint16(value), uint16(value>>16)) }

func chunk(id, body string) string {
	return id + long(uint32(len(body))) + body + "\x00"[:len(body)%2]
}

func riff(chunks ...string) string { return chunk("RIFF", "WAVE"+strings.Join(chunks, "")) }

func formatFields(tag, channels, bits uint16, rate uint32) string {
	frame := channels * ((bits + 7) / 8)
	return words(tag, channels) + long(rate) + long(rate*uint32(frame)) + words(frame, bits)
}

func format(tag, channels, bits uint16) string {
	return chunk("fmt ", formatFields(tag, channels, bits, 16000))
}

func extensible(tag, bits uint16) string {
	return chunk("fmt ", formatFields(0xFFFE, 1, bits, 16000)+words(22, bits, 4, 0, tag)+"\x00\x00\x00\x00\x10\x00\x80\x00\x00\xAA\x00\x38\x9B\x71")
}

func floats[F float32 | float64](values ...F) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return string(data)
}

var (
	mono16 = format(1, 1, 16)
	pcm16  = words(0x4000, 0x8000, 0)
	data16 = chunk("data", pcm16)
)

// Each holds half of full scale, the lowest value, and silence.
var sameSound = map[string]string{
	"8-bit":             riff(format(1, 1, 8), chunk("data", "\xC0\x00\x80")),
	"16-bit":            riff(mono16, data16),
	"20-bit":            riff(format(1, 1, 20), chunk("data", "\x00\x00\x40\x00\x00\x80\x00\x00\x00")),
	"24-bit extensible": riff(extensible(1, 24), chunk("data", "\x10\x00\x40\x00\x00\x80\xFF\xFF\xFF")),
	"32-bit":            riff(format(1, 1, 32), chunk("data", words(0, 0x4000, 0, 0x8000, 0, 0))),
	"float32":           riff(extensible(3, 32), chunk("data", floats[float32](0.5, -3, float32(math.NaN())))),
	"float64":           riff(format(3, 1, 64), chunk("data", floats(0.5, math.Inf(-1), 0))),
	"stereo":            riff(format(1, 2, 16), chunk("data", words(0x6000, 0x2000, 0x8000, 0x8000, 1, 0xFFFF))),
	"other chunks":      riff(chunk("JUNK", "odd"), mono16, chunk("LIST", "x"), data16, chunk("id3 ", "tags")),
	"sox to a pipe":     "RIFF" + long(0x7FFFF024) + "WAVE" + mono16 + "data" + long(0x7FFFF000) + pcm16,
	"ffmpeg to a pipe":  "RIFF" + long(0xFFFFFFFF) + "WAVE" + mono16 + "data" + long(0xFFFFFFFF) + pcm16 + "\x01",
	"no lengths":        "RIFF" + long(0) + "WAVE" + mono16 + "data" + long(0) + pcm16,
}

var refusals = map[string]string{
	"":                           "empty",
	"ID3\x04 and so on":          "MP3, not WAV; convert it with",
	"some text of a fair length": "no RIFF WAVE header",
	riff(mono16):                 "ends before its data",
	riff(data16, mono16):         "no fmt chunk",
	riff(mono16, data16)[:48]:    "claims 6 bytes of sound and has 4",
	riff(mono16)[:30]:            "fmt chunk is cut short",
	riff(format(0xFFFE, 1, 16)):  "fmt chunk is cut short",
	riff(format(0x11, 1, 4)):     "IMA ADPCM",
	riff(extensible(0x99, 16)):   "encoding 0x0099",
	riff(format(1, 0, 16)):       "0 channels",
	riff(format(1, 9, 16)):       "9 channels",
	riff(format(3, 1, 16)):       "16-bit samples",
	riff(chunk("fmt ", formatFields(1, 1, 16, 7999))):                 "7999 Hz",
	riff(chunk("fmt ", formatFields(1, 1, 32, 16000)[:14]+words(24))): "frames of 4 bytes",
}

func read(t *testing.T, file string) *audio.Clip {
	t.Helper()
	return transporttest.Must(audio.ReadWAV(strings.NewReader(file)))(t)
}

func TestEveryKindOfFileGivesTheSameSound(t *testing.T) {
	for name, file := range sameSound {
		t.Run(name, func(t *testing.T) {
			if got := read(t, file).Mono16(16000); !slices.Equal(got, []int16{16384, -32768, 0}) {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestTagsAfterAnEmptyDataChunkAreNotSound(t *testing.T) {
	if got := read(t, riff(mono16, chunk("data", ""), chunk("LIST", "tags"))).Mono16(8000); len(got) != 0 {
		t.Errorf("got %v", got)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for file, want := range refusals {
		if _, err := audio.ReadWAV(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
	if _, err := audio.ReadWAV(iotest.ErrReader(os.ErrClosed)); !errors.Is(err, os.ErrClosed) {
		t.Errorf("a failed read gave %v", err)
	}
}

func TestALongClipKeepsItsPitchLevelAndLength(t *testing.T) {
	clip := read(t, riff(chunk("fmt ", formatFields(3, 1, 32, 44100)), chunk("data", floats(tone(1000, 44100, 22050)...))))
	var got []float32
	for _, sample := range clip.Mono16(16000) {
		got = append(got, audio.FromPCM16(sample))
	}
	if len(got) != 8000 || worstError(got, tone(1000, 16000, 8000)) > -75 {
		t.Errorf("%d samples, or another tone", len(got))
	}
}

func TestAppendWAVWritesThePlainLayout(t *testing.T) {
	if got := audio.AppendWAV([]byte("kept"), []int16{16384, -32768, 0}, 16000); string(got) != "kept"+sameSound["16-bit"] {
		t.Errorf("got %q", got)
	}
}

func TestAWrittenFileIsValidAfterEverySync(t *testing.T) {
	for _, encoding := range []audio.Encoding{audio.PCM16, audio.Float32} {
		format := audio.Format{Rate: 48000, Channels: 3, Encoding: encoding}
		file := transporttest.Must(os.Create(filepath.Join(t.TempDir(), "out.wav")))(t)
		w := transporttest.Must(audio.NewWriter(file, format))(t)
		check := func(err error, want []int16) {
			t.Helper()
			data := transporttest.Must(os.ReadFile(file.Name()))(t)
			clip := read(t, string(data))
			if err != nil || clip.Format != format || string(data[4:8]) != long(uint32(len(data)-8)) || !slices.Equal(clip.Mono16(48000), want) {
				t.Fatalf("%+v in %d bytes (error %v), want %d frames of %+v", clip.Format, len(data), err, len(want), format)
			}
		}
		if err := w.Sync(); err != nil || transporttest.Must(file.Stat())(t).Size() != 0 {
			t.Fatalf("the file is not empty before its first sample (error %v)", err)
		}
		check(errors.Join(w.WritePCM16([]int16{7, 8, 9, 8192}), w.Sync()), []int16{8})
		long := slices.Repeat([]float32{0.25}, 2+3*20000)
		check(errors.Join(w.WriteFloat32(long), w.Sync()), append([]int16{8}, slices.Repeat([]int16{8192}, 20001)...))
		file.Close()
		if !errors.Is(w.WriteFloat32(long), os.ErrClosed) || !errors.Is(w.Sync(), os.ErrClosed) {
			t.Error("a failed write was not reported")
		}
	}
}

func FuzzReadWAV(f *testing.F) {
	for _, file := range sameSound {
		f.Add([]byte(file))
	}
	for file := range refusals {
		f.Add([]byte(file))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		clip, err := audio.ReadWAV(bytes.NewReader(file))
		if err != nil {
			return
		}
		samples := clip.Mono16(16000)
		if again := read(t, string(audio.AppendWAV(nil, samples, 16000))); !slices.Equal(again.Mono16(16000), samples) {
			t.Error("the samples changed on being written and read")
		}
	})
}
