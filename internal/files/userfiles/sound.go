package userfiles

import (
	"cmp"
	"fmt"

	"github.com/isaac-tools/isaac-sim/internal/files/audio"
	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Sound reads a WAV file as the protocol's audio: mono, at 16 kHz.
func Sound(path string) ([]int16, error) { return SoundAt(path, protocol.SampleRate) }

// SoundAt is Sound at any rate.
func SoundAt(path string, rate int) ([]int16, error) {
	file, err := FS.Open(path)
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

// WAVFile is the output kind of our sounds. It is private, since a sound may come
// from a microphone.
var WAVFile = &outputs.Kind{Name: "a WAV file", Private: true, Marked: true, Matches: audio.IsMarked}

// GrowingWAV is a WAV file that is written as its samples arrive. It replaces an
// earlier file only once it has some, and is valid from then on.
type GrowingWAV struct {
	*audio.Writer
	file *outputs.File
}

// ClaimWAV reserves path for a sound. The caller closes the result.
func ClaimWAV(path string, format audio.Format) (*GrowingWAV, error) {
	file, err := outputs.Claim(path, WAVFile)
	if err != nil {
		return nil, err
	}
	writer, err := audio.NewWriter(file, format)
	if !file.CanSeek() {
		err = fmt.Errorf("%s is a pipe, and the header of a WAV file changes as it grows; give a file", path)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return &GrowingWAV{writer, file}, nil
}

// HasEarlier reports whether the path still holds an earlier sound.
func (w *GrowingWAV) HasEarlier() bool { return w.file.HasEarlier() }

// Sync puts all the samples so far at the path.
func (w *GrowingWAV) Sync() error { return cmp.Or(w.Writer.Sync(), w.file.Publish()) }

// Close calls Sync and releases the path.
func (w *GrowingWAV) Close() error {
	defer w.file.Close()
	return w.Sync()
}
