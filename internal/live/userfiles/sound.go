package userfiles

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/isaac-tools/isaac-sim/internal/audio"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Sound reads a WAV file as the protocol's audio: mono, at 16 kHz.
func Sound(path string) ([]int16, error) { return SoundAt(path, protocol.SampleRate) }

// SoundAt is Sound at any rate.
func SoundAt(path string, rate int) ([]int16, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, Explain(path, err)
	}
	defer file.Close()
	clip, err := audio.ReadWAV(file)
	if err != nil {
		return nil, Explain(path, err)
	}
	return clip.Mono16(rate), nil
}

// CheckWAVPath fails if writing a sound to path would replace anything but an
// earlier WAV file.
func CheckWAVPath(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return nil // there is nothing to lose, or writing will say what is wrong
	}
	defer file.Close()
	head := make([]byte, len("RIFF....WAVE"))
	if n, _ := file.ReadAt(head, 0); n > 0 && string(head[8:]) != "WAVE" {
		return fmt.Errorf("%s exists and is not a WAV file; remove it, or give another path", path)
	}
	return nil
}

// WriteWAV saves the protocol's audio, as CreateWAV would.
func WriteWAV(path string, samples []int16) error {
	file, writer, err := CreateWAV(path)
	if err != nil {
		return err
	}
	return Explain(path, cmp.Or(writer.WritePCM16(samples), writer.Sync(), file.Close()))
}

// CreateWAV starts a file of the protocol's audio, if CheckWAVPath allows it.
// The caller closes the file.
func CreateWAV(path string) (*os.File, *audio.Writer, error) {
	return CreateWAVOf(path, audio.Format{Rate: protocol.SampleRate, Channels: 1, Encoding: audio.PCM16})
}

// CreateWAVOf is CreateWAV for any format.
func CreateWAVOf(path string, format audio.Format) (*os.File, *audio.Writer, error) {
	if err := CheckWAVPath(path); err != nil {
		return nil, nil, err
	}
	_ = os.MkdirAll(filepath.Dir(path), 0o755) // opening says what is wrong
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, nil, Explain(path, err)
	}
	writer, err := audio.NewWriter(file, format)
	if err != nil {
		file.Close()
	}
	return file, writer, Explain(path, err)
}
