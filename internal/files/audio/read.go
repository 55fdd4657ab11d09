package audio

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// maxFileSize is the largest file that ReadWAV takes, in bytes: 23 minutes of
// 48 kHz stereo pcm16.
const maxFileSize = 256 << 20

const (
	riffHeaderSize  = 12
	chunkHeaderSize = 8
	plainFormatSize = 16
	subFormatOffset = 24 // of the real tag, in an extensible fmt chunk
	// A program that writes to a pipe cannot know the length, and claims about
	// 2 GiB (sox, arecord), 4 GiB (ffmpeg) or nothing.
	leastUnknownLength = 0x7FF00000

	conversionAdvice = "convert it with `ffmpeg -i FILE -ac 1 -ar 16000 new.wav`"
)

// otherFiles names what users mistake for a WAV file, by its first bytes.
var otherFiles = map[string]string{
	"ID3": "MP3", "\xFF\xFB": "MP3", "\xFF\xF3": "MP3", "\xFF\xF2": "MP3", "\xFF\xE3": "MP3",
	"OggS": "Ogg", "fLaC": "FLAC", "FORM": "AIFF", "caff": "CAF", "\x1A\x45\xDF\xA3": "WebM",
	"\x00\x00\x00": "MP4 or M4A", "RIFX": "big-endian RIFX", "RF64": "RF64",
}

var otherEncodings = map[uint16]string{2: "ADPCM", 6: "A-law", 7: "µ-law", 0x11: "IMA ADPCM", 0x31: "GSM", 0x55: "MP3"}

// ReadWAV reads a file of 8, 16, 24 or 32-bit PCM, or of 32 or 64-bit floats.
// Its errors quote no text from the file.
func ReadWAV(r io.Reader) (*Clip, error) {
	file, err := io.ReadAll(io.LimitReader(r, maxFileSize+1))
	switch {
	case err != nil:
		return nil, err
	case len(file) > maxFileSize:
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB; shorten it, or %s", maxFileSize>>20, conversionAdvice)
	case len(file) == 0:
		return nil, errors.New("the file is empty")
	}
	clip, err := parseWAV(file)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, conversionAdvice)
	}
	return clip, nil
}

func parseWAV(file []byte) (*Clip, error) {
	if len(file) < riffHeaderSize || string(file[:4]) != "RIFF" || string(file[8:12]) != "WAVE" {
		for start, name := range otherFiles {
			if bytes.HasPrefix(file, []byte(start)) {
				return nil, fmt.Errorf("the file is %s, not WAV", name)
			}
		}
		return nil, errors.New("the file is not WAV: it has no RIFF WAVE header")
	}
	claimedEnd := chunkHeaderSize + int64(binary.LittleEndian.Uint32(file[4:]))
	clip := &Clip{}
	for rest := file[riffHeaderSize:]; len(rest) >= chunkHeaderSize; {
		id, size := string(rest[:4]), int64(binary.LittleEndian.Uint32(rest[4:]))
		rest = rest[chunkHeaderSize:]
		left := int64(len(rest))
		switch id {
		case "fmt ":
			var err error
			if clip.Format, err = parseFormat(rest[:min(size, left)]); err != nil {
				return nil, err
			}
		case "data":
			// A data chunk that is truly empty may have other chunks after it.
			claimsMore := claimedEnd > int64(len(file))-left && claimedEnd < leastUnknownLength
			if size >= leastUnknownLength || size == 0 && !claimsMore {
				size = left
			}
			return clip, clip.setData(rest, size)
		}
		rest = rest[min(size+size%2, left):]
	}
	return nil, errors.New("the WAV file ends before its data chunk")
}

// setData keeps the whole frames among the first size bytes of rest.
func (c *Clip) setData(rest []byte, size int64) error {
	switch {
	case c.Channels == 0:
		return errors.New("the WAV file has no fmt chunk before its data")
	case size > int64(len(rest)):
		return fmt.Errorf("the WAV file is cut short: it claims %d bytes of sound and has %d", size, len(rest))
	}
	c.data = rest[:size-size%int64(c.frameSize())]
	return nil
}

func parseFormat(chunk []byte) (Format, error) {
	word := func(at int) uint16 { return binary.LittleEndian.Uint16(chunk[at:]) }
	if len(chunk) < plainFormatSize || word(0) == tagExtensible && len(chunk) < subFormatOffset+2 {
		return Format{}, errors.New("the WAV file's fmt chunk is cut short")
	}
	tag, frameSize, bits := word(0), int(word(12)), int(word(14))
	if tag == tagExtensible {
		tag = word(subFormatOffset)
	}
	// A depth such as 20 bits fills the top of whole bytes.
	format := Format{int(binary.LittleEndian.Uint32(chunk[4:])), int(word(2)), Encoding{tag, (bits + 7) / 8 * 8}}
	switch err := format.checkRange(); {
	case tag != tagPCM && tag != tagFloat:
		return format, fmt.Errorf("the WAV file holds %s, not PCM or floats", cmp.Or(otherEncodings[tag], fmt.Sprintf("encoding 0x%04X", tag)))
	case err != nil:
		return format, err
	case sampleReaders[format.Encoding] == nil:
		return format, fmt.Errorf("the WAV file has %d-bit samples; PCM can have 8 to 32 bits, and floats 32 or 64", bits)
	case frameSize != format.frameSize():
		return format, fmt.Errorf("the WAV file's frames of %d bytes do not fit %d channels of %d bits", frameSize, format.Channels, bits)
	}
	return format, nil
}
