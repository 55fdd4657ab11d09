package userfiles

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/files/audio"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// errorOf turns a function that reads a file into one that gives only its error.
func errorOf[T any](read func(path string) (T, error)) func(string) error {
	return func(path string) error {
		_, err := read(path)
		return err
	}
}

func TestAMissingFileIsNamedOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	for kind, read := range map[string]func(string) error{
		"profile": errorOf(Profile), "ids": errorOf(RobotIDs), "sound": errorOf(Sound),
		"calibration": errorOf(Calibration), "provisioning": errorOf(Provisioning), "skill": errorOf(Skill),
	} {
		if err := read("absent"); !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), "absent: ") || strings.Count(err.Error(), "absent") != 1 {
			t.Errorf("%s: the error is %v", kind, err)
		}
	}
}

func TestABadFileGivesItsLineAndCause(t *testing.T) {
	t.Chdir(t.TempDir())
	id := strings.Repeat("ab", 32)
	for _, test := range []struct {
		read       func(string) error
		text, want string
	}{
		{errorOf(RobotIDs), "# ids\r\r" + id + " # first\n0x" + id, "f:4: this id is already on line 3"},
		{errorOf(RobotIDs), id + "\nabc", "f:2: "},
		{errorOf(Provisioning), "ssid: home\npsk: [1]", "f:2: psk must be text"},
		{errorOf(Provisioning), "hunter2", "f:1: expected a map"},
		{errorOf(Skill), "{\n\"rules\": [,]}", "f:2: "},
		{errorOf(Skill), strings.Repeat(" ", 1<<20+1), "f: the file is larger than the limit of 1 MiB"},
		{errorOf(Sound), "not a sound", "f: "},
	} {
		if err := test.read(writeFile(t, "f", test.text)); err == nil || !strings.HasPrefix(err.Error(), test.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.80q gives the error %v, want %s", test.text, err, test.want)
		}
	}
}

func TestAPasswordOfDigitsStaysText(t *testing.T) {
	path := writeFile(t, filepath.Join(t.TempDir(), "wifi.yaml"), "ssid: true\npsk: 01234567\nhidden: true")
	want := protocol.Tree{"ssid": "true", "psk": "01234567", "hidden": true}
	if got, err := Provisioning(path); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, error %v", got, err)
	}
}

func TestCalibrationMayBeASectionOfABody(t *testing.T) {
	t.Chdir(t.TempDir())
	const tree = "{imu: {gyro_offset: [1, 2, 3]}}"
	alone := transporttest.Must(Calibration(writeFile(t, "alone.yaml", tree)))(t)
	section := transporttest.Must(Calibration(writeFile(t, "body.yaml", "name: mine\ncalibration: "+tree)))(t)
	if !bytes.Contains(alone.CBOR, []byte("gyro_offset")) || !bytes.Equal(alone.CBOR, section.CBOR) {
		t.Errorf("alone it is %x, and as a section %x", alone.CBOR, section.CBOR)
	}
}

func TestASkillFileComesBeforeTheBuiltIn(t *testing.T) {
	t.Chdir(t.TempDir())
	if got, err := Skill("wander.json"); err != nil || !bytes.Contains(got, []byte(`"rules"`)) {
		t.Errorf("the built-in is %q, error %v", got, err)
	}
	if got, err := Skill(writeFile(t, "wander.json", "{}")); err != nil || string(got) != "{}" {
		t.Errorf("the file is %q, error %v", got, err)
	}
}

func TestAGrowingWAVReplacesAnEarlierOneOnlyWithSound(t *testing.T) {
	path := filepath.Join(t.TempDir(), "speaker.wav")
	record := func(chunks ...[]int16) {
		wav := transporttest.Must(ClaimWAV(path, audio.Format{Rate: protocol.SampleRate, Channels: 1, Encoding: audio.PCM16}))(t)
		for _, chunk := range chunks {
			if err := errors.Join(wav.WritePCM16(chunk), wav.Sync()); err != nil {
				t.Fatal(err)
			}
		}
		if err := wav.Close(); err != nil {
			t.Fatal(err)
		}
	}
	wantSound := func(want ...int16) {
		t.Helper()
		if got, err := Sound(path); err != nil || !slices.Equal(got, want) {
			t.Errorf("the sound is %v, error %v; want %v", got, err, want)
		}
	}
	record([]int16{1, 2}, []int16{3})
	wantSound(1, 2, 3)
	record()
	wantSound(1, 2, 3)
	record([]int16{4})
	wantSound(4)
}

func TestAWAVInAFormatThatWeNeverWriteIsKept(t *testing.T) {
	format := audio.Format{Rate: 48000, Channels: 2, Encoding: audio.Float32}
	path := writeFile(t, filepath.Join(t.TempDir(), "song.wav"), string(audio.AppendWAV(nil, []int16{1}, 44100)))
	if _, err := ClaimWAV(path, format); err == nil || !strings.Contains(err.Error(), "is not a WAV file that isaac-sim wrote") {
		t.Errorf("the error is %v", err)
	}
}
