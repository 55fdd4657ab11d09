package decode

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"
	"unicode/utf16"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

// CPV1Summary counts a CPV1 stream.
type CPV1Summary struct {
	Counts [cpv1.TypeStatus + 1]int
	Audio  time.Duration
}

func (s CPV1Summary) String() string {
	return fmt.Sprintf("a valid CPV1 stream: %d ready, %d status, %d error and %d audio frames, with %.3f s of sound",
		s.Counts[cpv1.TypeReady], s.Counts[cpv1.TypeStatus], s.Counts[cpv1.TypeError], s.Counts[cpv1.TypeAudio], s.Audio.Seconds())
}

// PrintCPV1 writes a CPV1 stream as Text or JSONL, up to any error, and never
// its samples. types, if not nil, are the only ones printed.
func PrintCPV1(out io.Writer, source io.Reader, format Format, types []cpv1.Type) (summary CPV1Summary, err error) {
	output := &flushingReader{source: source, out: out}
	reader := cpv1.NewReader(output)
	var stream cpv1.Continuity
	var samples []float32
	for {
		offset := reader.Offset()
		frame, err := reader.Next()
		if frame.Type == cpv1.TypeAudio {
			err = stream.Accept(frame.Audio)
			summary.Audio += frame.Audio.Duration()
		} else if frame.Message.Text("state") == "armed" {
			stream.Restart()
		}
		if err != nil {
			return summary, endCPV1(cmp.Or(output.flush(), err), offset)
		}
		summary.Counts[frame.Type]++
		if types == nil || slices.Contains(types, frame.Type) {
			samples = cpv1.AppendSamples(samples[:0], frame.Audio.PCM)
			output.waiting = appendCPV1(output.waiting, format, offset, frame, peak(samples))
		}
	}
}

func endCPV1(err error, offset int64) error {
	if errors.Is(err, io.EOF) || errors.Is(err, errReaderExited) {
		return nil
	}
	if _, broken := errors.AsType[cpv1.Violation](err); broken {
		return fmt.Errorf("at byte %d: %w", offset, err)
	}
	return err
}

// peak is the largest finite magnitude.
func peak(samples []float32) (largest float32) {
	for _, sample := range samples {
		if size := max(sample, -sample); size > largest && size <= math.MaxFloat32 {
			largest = size
		}
	}
	return largest
}

func appendCPV1(dst []byte, format Format, offset int64, frame cpv1.Frame, peak float32) []byte {
	audio := frame.Audio
	if frame.Type == cpv1.TypeAudio && format == JSONL {
		return fmt.Appendf(dst, `{"offset":%d,"type":"audio","sequence":%d,"sample_rate":%d,"channels":%d,"samples":%d,"peak":%g}`+"\n",
			offset, audio.Sequence, audio.Rate, audio.Channels, audio.Samples(), peak)
	} else if frame.Type == cpv1.TypeAudio {
		return fmt.Appendf(dst, "%9d  audio  #%d %v, %d samples, peak %.3f\n", offset, audio.Sequence, audio.Format, audio.Samples(), peak)
	}
	payload, _ := json.Marshal(frame.Message) // it came from JSON
	if format == JSONL {
		return fmt.Appendf(dst, `{"offset":%d,"type":"%v","payload":%s}`+"\n", offset, frame.Type, escapeBeyondASCII(payload))
	}
	return fmt.Appendf(dst, "%9d  %-6v %s\n", offset, frame.Type, plaintext.Line(string(payload)))
}

// escapeBeyondASCII keeps JSON valid, and free of anything that a terminal would act on.
func escapeBeyondASCII(text []byte) (escaped []byte) {
	for _, unit := range utf16.Encode([]rune(string(text))) {
		if unit < 0x7F {
			escaped = append(escaped, byte(unit))
		} else {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}
